from datetime import timedelta

import pytest
from django.db import connection

from marketplace import clock
from marketplace.models import Action, Lease, Role
from ranking.models import Decision, ModelParameters, TargetSentence
from tests.best_of.crowd import TRUTH, Ranker, Translator, best_of, likeness, team, tend, work_until
from tests.world import Worker
from translation.models import Translation
from workflow import campaigns, jobs
from workflow.assignments import Assignment, Reason
from workflow.importing.running import import_file
from workflow.quality import evidence, filtering, learning, ranks, status, trials, versions

pytestmark = [pytest.mark.sqlite, pytest.mark.usefixtures("audited")]


def calibrated(segments=40, slips=(0.05, 0.1, 0.1, 0.15, 0.7), **settings):
    campaign = best_of(segments, references=20, calibration_size=20, head_start_minutes=0, **settings)
    crowd = team(campaign, slips)
    work_until(campaign, crowd, campaign.quality_models.exists)
    return campaign, crowd


def test_threshold_stops_exactly_above_theta_and_records_why():
    campaign, crowd = calibrated(policy="threshold", delta=0.9)
    assert status.describe(campaign) == "Model 1 is in use. It learnt from the references of 20 segments."
    work_until(campaign, crowd)
    assert campaigns.is_finished(campaign)
    decisions = Decision.objects.filter(segment__calibration=False, candidates__lt=4)
    assert {decision.buys_more for decision in decisions} == {True, False}
    for decision in decisions:
        (theta,) = (row["threshold"] for row in decision.model.curve if row["delta"] == 0.9)
        assert decision.buys_more == (decision.score <= theta)
        assert f"{theta:.3f}" in decision.explanation


@pytest.mark.parametrize(("budget", "most"), [("100", 1.6), ("1.52", 1.2)])
def test_adaptive_spends_what_is_aimed_at_or_what_is_left(budget, most):
    campaign, crowd = calibrated(80, policy="adaptive", budget=budget)
    work_until(campaign, crowd)
    assert campaigns.is_finished(campaign)
    priced = campaign.segments.filter(calibration=False, decisions__candidates=1)
    assert 1 < Translation.objects.filter(segment__in=priced).count() / priced.count() <= most + 0.1
    means = [worker.standing().rating.mean for worker in crowd]
    assert min(means) == means[-1]


def test_new_settings_and_text_bring_a_new_version_and_old_ones_shrink():
    campaign, _ = calibrated(policy="threshold")
    tend(campaign)
    assert campaign.quality_models.count() == 1
    campaigns.change(campaign, estimator="tree")
    tend(campaign)
    TargetSentence.objects.create(campaign=campaign, text="mi hermana vende arroz.")
    tend(campaign)
    # As another release might have stored it.
    ModelParameters.objects.update(json='{"quality": {}, "sweep": null, "gains": null}')
    versions._parameters.cache_clear()
    tend(campaign)
    models = list(campaign.quality_models.order_by("version"))
    assert [(model.estimator, bool(model.tree)) for model in models] == [("linear", False), *[("tree", True)] * 3]
    assert [hasattr(model, "parameters") for model in models] == [False, True, True, True]


@pytest.mark.django_db(transaction=True)
def test_no_transaction_is_open_while_a_job_computes(monkeypatch):
    from policies.translations import deciding

    seen = {}

    def watched(function):
        def call(*args):
            seen.setdefault(function.__name__, set()).add(connection.in_atomic_block)
            return function(*args)

        return call

    monkeypatch.setattr(learning, "fit", watched(learning.fit))
    monkeypatch.setattr(deciding, "decide", watched(deciding.decide))
    calibrated()
    assert seen == {"fit": {False}, "decide": {False}}


def test_a_poor_translator_is_filtered_and_told_until_the_admin_or_the_need_says_otherwise():
    with clock.virtual() as time:
        campaign, (*good, poor) = calibrated(keep_top_percent=50, first_k=10)
        tend(campaign)
        assert poor.next().reason == Reason.FILTERED
        assert poor.standing().rank.explanation == "Ranked 5 of 5: outside the top 50%."
        assert poor.member.events.filter(action=Action.FILTERED).count() == 1
        assert not any(worker.standing().filtered for worker in good)
        assert campaign.quality_state.rank_correlation > 0.8

        filtering.override(poor.standing(), "keep")
        filtering.override(good[0].standing(), "filter")
        tend(campaign)
        assert (poor.standing().filtered, good[0].standing().filtered) == (False, True)
        for worker in (poor, good[0]):
            filtering.override(worker.standing(), "")
        jobs.run_waiting()
        assert (poor.standing().filtered, good[0].standing().filtered) == (True, False)

        time.advance(timedelta(days=2))
        tend(campaign)
        assert "could not finish with fewer" in poor.standing().rank.explanation
        assert isinstance(poor.next(), Assignment)


def test_nobody_is_filtered_on_fewer_than_k_translations():
    campaign, crowd = calibrated(keep_top_percent=10, first_k=50)
    tend(campaign)
    assert [worker.standing().rank.place for worker in crowd] == [None] * 5
    assert not campaign.standings.filter(filtered=True).exists()


def test_a_late_joiner_gets_k_paid_reference_segments_beyond_the_cap(monkeypatch):
    campaign, crowd = calibrated(keep_top_percent=50, first_k=5)
    before = list(Translation.objects.filter(chosen=True, segment__calibration=True).order_by("pk"))
    late = Translator(campaign, slips=0.9)
    late.skip(late.next())
    for _ in range(6):
        late.work()
    answered = Lease.objects.filter(member=late.member, state="answered").order_by("pk")
    assert [lease.subject == trials.SUBJECT for lease in answered] == [True] * 5 + [False]
    assert {lease.segment.translations.count() for lease in answered[:5]} == {5}
    assert late.member.earnings.count() == 6
    assert not campaign.tasks.filter(subject=trials.SUBJECT, state="open").exists()
    # However many came before, a job reads the newcomer's work and a bounded part of the rest.
    monkeypatch.setattr(ranks, "MOST_SCORED", 5)
    monkeypatch.setattr(evidence, "FIRST_TRANSLATIONS", 3)
    monkeypatch.setattr(evidence, "LATEST_TRANSLATIONS", 1)
    assert max(len(segment.candidates) for segment in evidence.load(campaign).segments) == 4
    tend(campaign)
    assert all(worker.standing().rank.reference_count == 5 for worker in crowd)
    assert list(Translation.objects.filter(chosen=True, segment__calibration=True).order_by("pk")) == before
    assert (late.standing().rank.reference_count, late.standing().filtered) == (5, True)


def test_the_authors_of_imported_work_teach_the_model_and_get_no_rank(tmp_path):
    campaign = best_of(21, references=20, launch=False, max_translations=2)
    rows = [f"{source},{TRUTH[source][cut:]},author{cut}\n" for source in list(TRUTH)[:21] for cut in (0, 9)]
    (path := tmp_path / "earlier.csv").write_text("source,translation,worker\n" + "".join(rows), encoding="utf-8")
    import_file(campaign, path, "candidates")
    campaign = campaigns.launch(campaign)
    jobs.run_waiting()
    assert campaign.quality_models.exists() and campaigns.is_finished(campaign)
    assert ranks.of(campaign) == {}


def test_segments_wait_for_the_first_model_but_not_for_ever():
    with clock.virtual() as time:
        campaign = best_of(21, references=20, max_translations=2)
        crowd = team(campaign, [0.1, 0.3])
        # The segment that the others skip waits for this one, who never comes.
        Worker(campaign, Role.TRANSLATOR, team=True)
        for worker in crowd:
            worker.skip(worker.next())
        work_until(campaign, crowd)
        other = campaign.segments.filter(calibration=False)
        assert other.get().status == "scoring"
        assert status.describe(campaign).endswith("The first model needs 20 calibration segments, and 19 are done.")
        time.advance(timedelta(days=8))
        tend(campaign)
        assert other.get().status == "accepted"


def test_with_references_and_ballots_on_everything_the_model_reads_the_ballots():
    campaign = best_of(24, references=22, rank_every_segment=True, ballots_wanted=1, max_translations=2)
    work_until(campaign, [*team(campaign, [0.3, 0.35]), Ranker(campaign)])
    decision = Decision.objects.filter(segment__calibration=False).latest("pk")
    assert decision.model.reads_ballots
    assert decision.segment.slates.get().ballots.count() == 1
    assert any(row["family"] == "ranking" for row in decision.model.weights)
    campaigns.change(campaign, policy="threshold")
    assert learning.is_due(type(campaign).objects.get())


class Validator(Worker):
    def work(self):
        if not isinstance(task := self.next(), Assignment):
            return False
        self.submit(task, is_yes=likeness(task.source, task.candidates[0]) >= len(TRUTH[task.source].split()) - 2)
        return True


def test_in_cycles_the_votes_teach_a_model_that_scores_and_filters():
    campaign = best_of(60, method="cycles", votes_wanted=1, calibration_size=30, keep_top_percent=60, first_k=8)
    good, other, poor = team(campaign, [0.03, 0.05, 0.8])
    # One good translation, or a run of rejections would stop them before the model has a say.
    poor.translate(TRUTH[poor.next().source])
    crowd = [good, other, poor, Validator(campaign, Role.VALIDATOR)]
    work_until(campaign, crowd, lambda: campaign.segments.filter(status="accepted").count() >= 30)
    poor.work()
    good.work()
    tend(campaign)
    assert campaign.quality_models.get().labels == "votes"
    scores = [worker.member.translations.latest("pk").score for worker in (poor, good)]
    assert scores[0] < 0.5 < scores[1]
    assert [worker.standing().filtered for worker in (good, other, poor)] == [False, False, True]
