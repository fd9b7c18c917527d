"""Work that nobody may take is on the admin's list, and its segment's page gives the same cause."""

from datetime import timedelta

import pytest

from marketplace import clock, funding, people
from marketplace.models import Role
from tests.console.scenes import console
from tests.world import Worker, make_campaign, validators
from workflow import campaigns, jobs, rulings, sweep, workers
from workflow.reports import attention, waits

pytestmark = pytest.mark.django_db


def concerns(campaign):
    jobs.beat()
    return {concern.code: concern for concern in attention.concerns(campaign)}


def causes(campaign):
    return [[wait.cause for wait in waits.of(segment)] for segment in campaign.segments.order_by("pk")]


def team(campaign, size):
    return [Worker(campaign, team=True) for _ in range(size)]


def test_a_segment_says_who_may_take_it_and_who_holds_it(client):
    with clock.virtual() as time:
        pages = console(client, segments=2, launch=False, votes_wanted=1)
        ana, ben = team(pages.campaign, 2)
        assert causes(pages.campaign) == [["not_running"]] * 2
        campaign = campaigns.launch(pages.campaign)
        segment = ana.translate().segment
        assert causes(campaign) == [["open"], ["turn"]] and not concerns(campaign)
        ben.next(Role.VALIDATOR)
        page = pages.get("segment", segment.pk).text
        assert "A vote is in the hands of" in page and ben.user.username in page
        time.advance(timedelta(minutes=21))
        assert causes(campaign)[0] == ["open"]
        assert causes(campaigns.pause(campaign)) == [["not_running"]] * 2


def test_too_few_validators_stop_the_buying():
    campaign = make_campaign(11, policy="adaptive")
    translator, _ = Worker(campaign, Role.TRANSLATOR, team=True), Worker(campaign, Role.VALIDATOR)
    for _ in range(10):
        assert concerns(campaign)["too_few_workers"].level == "warn"
        translator.translate()
    assert translator.next().reason == "no_validators"
    assert "buying has stopped" in concerns(campaign)["too_few_workers"].title
    assert causes(campaign)[-1] == ["no_validators"]
    validators(campaign, 1, team=True)
    assert "too_few_workers" not in concerns(campaign) and causes(campaign)[-1] == ["turn"]


def test_moving_the_only_validator_into_the_team_settles_what_they_approved():
    campaign = make_campaign(1, policy="adaptive")
    translator, validator = Worker(campaign, Role.TRANSLATOR, team=True), Worker(campaign, Role.VALIDATOR)
    translator.translate()
    validator.vote()
    assert "too_few_workers" in concerns(campaign) and causes(campaign) == [["nobody"]]
    workers.set_team(validator.member, True)
    sweep.look_for_work_due()
    jobs.run_waiting()
    assert campaigns.is_finished(campaign)


def test_a_task_for_nobody_is_listed_even_while_nobody_is_working():
    campaign = make_campaign(1, method="best-of")
    people.invite(campaign, [Role.TRANSLATOR])
    for translator in [Worker(campaign, Role.TRANSLATOR) for _ in range(2)]:
        translator.translate()
    with clock.virtual(clock.now() + timedelta(hours=1)):
        assert "revoke the link" in concerns(campaign)["unreachable_translator"].remedy
        assert causes(campaign) == [["nobody"]]


def test_a_segment_that_is_stuck_by_skips_says_so_and_the_campaign_is_not_finished(client):
    pages = console(client, segments=1)
    ana, _ = team(pages.campaign, 2)
    ana.skip(ana.next(), "<i>Cut off")
    stuck = concerns(pages.campaign)["stuck"].remedy
    assert "skipped" in stuck and "no translation" not in stuck
    segment = pages.campaign.segments.get()
    page = pages.get("segment", segment.pk).text
    assert f"{ana.user.username}</bdi></a>\n skipped it as a translator" in page and "&lt;i&gt;Cut off" in page
    overview = pages.get("overview").text
    assert "Finished" not in overview + client.get("/console/").text and "1 stuck segment</a> needs you" in overview
    rulings.correct(segment, "El autobús sale.")
    assert "Finished" in pages.get("overview").text and "Finished" in client.get("/console/").text


def test_money_that_cannot_pay_the_next_task_is_named_though_the_forecast_is_met():
    campaign = make_campaign(1, budget="0.012", votes_wanted=1)
    ana, ben = team(campaign, 2)
    ana.translate()
    campaign = campaigns.change(campaign, vote_price=3_000)
    jobs.run_waiting()
    assert ben.next(Role.VALIDATOR).reason == "budget"
    assert "$0.002 that is left cannot pay for the next task" in concerns(campaign)["budget_spent"].remedy
    assert causes(campaign) == [["money"]]


def test_money_that_cannot_pay_a_needed_quiz_is_named():
    campaign = make_campaign(1, budget="0.03", gold_units=20, votes_wanted=1, translation_gold_percent=0)
    Worker(campaign, Role.TRANSLATOR, team=True).translate()
    newcomer = Worker(campaign, Role.VALIDATOR)
    funding.set_budget(campaign, 20_000)
    campaign.refresh_from_db()
    assert newcomer.next().reason == "budget"
    assert "cannot pay for a quiz" in concerns(campaign)["budget_spent"].remedy
    assert causes(campaign) == [["money"]]
    funding.set_budget(campaign, 1_000_000)
    assert newcomer.next().quiz and "budget_spent" not in concerns(campaign)


def test_someone_who_is_away_is_named_after_the_patience(client):
    with clock.virtual() as time:
        pages = console(client, segments=1, policy="adaptive")
        ana, ben, caro = team(pages.campaign, 3)
        ana.translate()
        ben.vote()
        time.advance(timedelta(hours=23))
        assert "absent_validator" not in concerns(pages.campaign)
        time.advance(timedelta(hours=2))
        found = concerns(pages.campaign)["absent_validator"]
        assert f"only to {caro.user.username}," in found.remedy
        assert f'/workers/{caro.member.pk}/">See the worker' in pages.get("overview").text


def test_new_segments_name_the_translator_who_is_away_while_validators_come_by():
    with clock.virtual() as time:
        campaign = make_campaign(1)
        translator, [validator] = Worker(campaign, Role.TRANSLATOR, team=True), validators(campaign, 1, team=True)
        time.advance(timedelta(hours=25))
        validator.next()
        assert concerns(campaign)["absent_translator"].subject == translator.member.pk
