from datetime import UTC, datetime, timedelta

import pytest
from django.template import Context, Template
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from console import recent
from console.charts.plot import number_axis, time_axis
from console.templatetags.console import percent
from marketplace import clock, funding
from marketplace.models import Role
from tests.console.scenes import busy_campaign
from tests.world import Worker, add_segments, make_admin, make_campaign, validators
from workflow import campaigns, jobs, readiness, rulings
from workflow.reports import attention, quality, workers
from workflow.reports.overview import overview
from workflow.reports.pay import task_times

pytestmark = pytest.mark.django_db


def rows_of(campaign):
    return workers.workers(campaign, campaign.members.all(), quality.records(campaign))


def codes(campaign):
    jobs.beat()
    return {concern.code for concern in attention.concerns(campaign)}


def test_the_forecast_follows_the_cost_and_pace_so_far():
    with clock.virtual() as time:
        campaign = make_campaign(segments=60, votes_wanted=1)
        translator, validator = Worker(campaign, Role.TRANSLATOR), Worker(campaign, Role.VALIDATOR)
        for _ in range(30):
            translator.translate()
            time.advance(timedelta(hours=1))
            validator.vote()
        figures = overview(campaign)
        assert figures.forecast.finish_at - time.time == timedelta(hours=30)
        # Thirty at $0.012, and ten at the $0.024 that the settings suggest.
        assert (figures.forecast.per_segment, figures.forecast.final_cost) == (15_000, 360_000 + 30 * 15_000)
        first, *_, last = figures.burn_down
        assert (first.segments_left, first.spent, last.segments_left, last.spent) == (60, 0, 30, 360_000)
        translator.translate()
        assert overview(campaign).forecast.final_cost == figures.forecast.final_cost
        assert overview(campaigns.change(campaign, vote_price=4_000)).forecast.per_segment == 17_500
        assert overview(campaigns.pause(campaign)).forecast.finish_at is None


def test_calibration_does_not_set_the_price_of_the_rest():
    campaign = make_campaign(segments=200, method="best-of", policy="adaptive", head_start_minutes=0)
    first = campaign.segments.order_by("pk")[0]
    campaign.segments.update(calibration=False)
    campaign.segments.filter(pk=first.pk).update(calibration=True)
    for _ in range(4):
        translation = Worker(campaign, Role.TRANSLATOR).translate()
    assert translation.segment == first
    rulings.accept(translation)
    figures = overview(campaign)
    assert figures.forecast.evidence == 0
    assert figures.forecast.final_cost == pytest.approx(40_000 + readiness.estimate(campaign).likely)


def test_a_finished_campaign_costs_what_was_spent_and_counts_its_savings():
    campaign = make_campaign(segments=1, policy="adaptive", head_start_minutes=0)
    segment, judges = Worker(campaign, Role.TRANSLATOR).translate().segment, validators(campaign)
    votes = 0
    while not campaigns.is_finished(campaign):
        judges[votes].vote()
        votes += 1
    figures = overview(campaign)
    assert segment.translations.get().chosen and votes < 5
    assert figures.forecast.final_cost == figures.balance.spent == 10_000 + votes * 2_000
    assert (figures.savings.bought, figures.savings.under_fixed, figures.savings.amount) == (
        votes,
        5,
        (5 - votes) * 2_000,
    )


def test_the_funnel_and_the_workers_rows_add_up():
    campaign = busy_campaign()
    figures, rows = overview(campaign), rows_of(campaign)
    assert [(cycle.translations, cycle.kept, cycle.rejected, cycle.other) for cycle in figures.funnel] == [(7, 4, 2, 1)]
    assert sum(row.earned for row in rows) == figures.balance.spent == 7 * 10_000 + 6 * 2_000
    assert [(row.translations, row.acceptance) for row in rows if row.translations] == [
        (3, 2 / 3),
        (3, 2 / 3),
        (1, None),
    ]


def test_dropping_a_segment_does_not_count_against_its_translator():
    campaign = make_campaign()
    translator = Worker(campaign, Role.TRANSLATOR)
    rulings.accept(translator.translate())
    rulings.drop(translator.translate().segment)
    assert rows_of(campaign)[0].acceptance == 1
    rulings.correct(translator.translate().segment, "Mi propia versión.")
    assert rows_of(campaign)[0].acceptance == 1 / 2


def test_a_translator_who_starts_well_and_slips_leaves_the_diagonal():
    campaign = make_campaign(segments=20, votes_wanted=1, max_cycles=1, first_k=3)
    validator, members = Worker(campaign, Role.VALIDATOR), []
    for verdicts in ("yyynnnnn", "nyyyyyyy"):
        translator = Worker(campaign, Role.TRANSLATOR)
        members.append(translator.member.pk)
        for verdict in verdicts:
            translator.translate()
            validator.vote(verdict == "y")
    bubbles = quality.bubbles(campaign, quality.records(campaign))
    places = {bubble.member_id: (bubble.early_rank, bubble.overall_rank) for bubble in bubbles}
    assert [places[member] for member in members] == [(1, 2), (2, 1)]
    assert [tick.is_good for tick in quality.timeline(campaign)[members[0]]] == [True] * 3 + [False] * 5


def test_what_needs_attention_comes_and_goes():
    campaign = make_campaign(segments=2, votes_wanted=1, budget="0.02")
    assert attention.concerns(campaign)[0].code == "runner_down"
    assert codes(campaign) == {"too_few_workers", "budget_short"}
    translator, validator = Worker(campaign, Role.TRANSLATOR), Worker(campaign, Role.VALIDATOR, team=True)
    translator.translate()
    validator.vote()
    assert codes(campaign) == {"budget_spent"}
    funding.set_budget(campaign, 1_000_000)
    assert codes(campaign) == set()
    translator.translate()
    validator.skip(validator.next(), "Nonsense")
    assert codes(campaign) == {"flagged", "stuck"}
    add_segments(campaign, 1)
    with clock.virtual(clock.now() + timedelta(hours=1)):
        assert codes(campaign) == {"flagged", "stuck", "nobody_present"}


def test_refusals_say_why_and_workers_out_of_gold_are_counted():
    settings = {"quiz_size": 2, "translation_gold_percent": 100, "countries": {"validator": ["ES"]}}
    campaign = make_campaign(gold_units=2, method="best-of", **settings)
    Worker(campaign, Role.VALIDATOR, country="ES")
    Worker(campaign, Role.VALIDATOR, country="DE")
    translator = Worker(campaign, Role.TRANSLATOR)
    translator.sit_quiz()
    translator.translate()
    found = {concern.code: concern for concern in attention.concerns(campaign)}
    assert found["region"].title == "2 workers refused for region"
    assert "1 declared a country" in found["region"].remedy and "1 connected from an address" in found["region"].remedy
    assert found["out_of_gold"].title == "1 worker out of gold"


def test_nobody_is_out_of_gold_where_there_are_decoys():
    campaign = make_campaign()
    Worker(campaign)
    campaign.standings.update(out_of_gold=True)
    assert "out_of_gold" not in codes(campaign)


def test_a_small_team_is_not_said_to_have_saved_votes_that_nobody_could_give():
    campaign = make_campaign(segments=1, policy="adaptive")
    ana, ben = Worker(campaign, team=True), Worker(campaign, team=True)
    ana.translate()
    ben.vote()
    saved = overview(campaign).savings
    assert (saved.bought, saved.under_fixed, saved.amount) == (1, 1, 0)


def test_low_pay_is_reported_and_prices_are_suggested_from_measured_time():
    with clock.virtual() as time:
        campaign = make_campaign(segments=20, hourly_floor=1_000_000)
        assert not task_times(campaign)[Role.TRANSLATOR].is_measured
        translator, _ = Worker(campaign, Role.TRANSLATOR, team=True), Worker(campaign, Role.VALIDATOR, team=True)
        for _ in range(20):
            task = translator.next()
            time.advance(timedelta(minutes=2))
            translator.submit(task, text="El autobús sale.", confirmed=True, active_seconds=60)
        assert overview(campaign).median_hourly_rate == 600_000 and "low_pay" in codes(campaign)
        assert task_times(campaign)[Role.TRANSLATOR].seconds == rows_of(campaign)[0].seconds_each == 60
        assert "low_pay" not in codes(campaigns.change(campaign, hourly_floor=600_000))


def test_slow_figures_are_reused_until_an_admin_acts(monkeypatch):
    campaign, calls = make_campaign(), []

    def figures(campaign):
        calls.append(campaign)
        return len(calls)

    assert [recent.recent(figures, campaign) for _ in range(2)] == [1, 2]
    monkeypatch.setattr(recent, "SLOW_SECONDS", 0)
    monkeypatch.setattr(recent, "KEEP_TIMES", 10**9)
    assert [recent.recent(figures, campaign) for _ in range(2)] == [3, 3]
    campaigns.pause(campaign, make_admin())
    assert recent.recent(figures, campaign) == 4


def test_a_shortfall_is_rounded_up_so_that_adding_it_is_enough():
    campaign = make_campaign(segments=1, votes_wanted=1, budget="0.023")
    (short,) = (concern for concern in attention.concerns(campaign) if concern.code == "budget_short")
    assert (overview(campaign).shortfall, short.remedy) == (1_000, "Finishing 1 segment needs about $0.01 more.")


def test_times_are_shown_in_the_sites_zone():
    noon = datetime(2030, 1, 1, 12, tzinfo=UTC)
    with timezone.override("Asia/Karachi"):
        assert time_axis(noon, noon + timedelta(hours=2)).ticks[0].label == "17:00 PKT"
        assert "2030-01-01 17:00 PKT" in Template("{% load console %}{{ at|when }}").render(Context({"at": noon}))


def test_only_all_is_a_hundred_percent():
    assert [percent(share) for share in (0, 0.0001, 0.9999, 1)] == ["0%", "1%", "99%", "100%"]


@settings(derandomize=True, max_examples=100)
@given(st.integers(0, 10**18))
def test_an_axis_holds_its_data_in_a_few_steps(highest):
    axis = number_axis(0, highest, str)
    assert 0 <= axis.place(highest) <= 100 and 2 <= len(axis.ticks) <= 6
