from datetime import timedelta

import pytest

from marketplace import clock, people
from marketplace.models import Role, SegmentStatus
from tests.best_of.crowd import TRUTH, Translator, best_of, chosen, team, tend, work_until, write
from tests.world import Worker
from translation import recording
from translation.models import Origin
from workflow import campaigns, jobs, readiness, rulings, workers
from workflow.assignments import Reason
from workflow.quality import status

pytestmark = pytest.mark.usefixtures("audited")
TEXTS = ("la casa roja", "la casa es roja", "la casa es muy roja", "un perro")


def only(campaign):
    jobs.run_waiting()
    return campaign.segments.get()


@pytest.mark.parametrize("policy", ["fixed", "threshold", "adaptive"])
def test_without_a_model_every_policy_buys_four_and_says_so(policy):
    campaign = best_of(policy=policy)
    write(campaign, *TEXTS[:3])
    assert only(campaign).explanation.startswith("Buying 4 translations, as the fixed policy")
    assert "import references, or invite rankers" in status.describe(campaign)
    write(campaign, TEXTS[3])
    assert campaign.segments.get().status == "scoring"
    segment = only(campaign)
    assert (segment.status, chosen(segment).text) == ("accepted", "la casa es roja")
    assert segment.decisions.get().explanation == "Kept the one of 4 that is most like the others."
    assert Worker(campaign, Role.TRANSLATOR).next().reason == Reason.FINISHED


def test_the_admin_is_warned_only_when_no_model_can_come():
    for references, codes in ((19, ["no_model"]), (20, [])):
        assert [concern.code for concern in status.concerns(best_of(30, references))] == codes


def test_four_translators_work_at_once_and_none_writes_two():
    campaign = best_of()
    first, *others = [Worker(campaign, Role.TRANSLATOR) for _ in range(5)]
    first.translate()
    assert first.next().reason == Reason.ALL_TAKEN
    assert [hasattr(worker.next(), "lease") for worker in others] == [True, True, True, False]


def test_calibration_comes_first_and_the_reference_chooses():
    campaign = best_of(segments=3, references=1, policy="threshold")
    segment = campaign.segments.get(calibration=True)
    written = write(campaign, "nada", TRUTH[segment.source], "nada más", "nada de nada")
    jobs.run_waiting()
    assert {translation.segment for translation in written} == {segment}
    assert (chosen(segment), chosen(segment).score) == (written[1], pytest.approx(1))


def test_two_translators_finish_once_patience_runs_out():
    with clock.virtual() as time:
        campaign = best_of()
        write(campaign, *TEXTS[:2])
        time.advance(timedelta(hours=23))
        tend(campaign)
        assert only(campaign).status == "translating"
        time.advance(timedelta(hours=2))
        tend(campaign)
        segment = only(campaign)
        assert segment.status == "accepted"
        assert segment.explanation.endswith("No other translator came.")


def test_a_weekend_is_waited_out_but_not_for_ever():
    with clock.virtual() as time:
        campaign = best_of()
        workers.restore(Worker(campaign, Role.TRANSLATOR).standing())
        write(campaign, "uno")
        time.advance(timedelta(days=3))
        tend(campaign)
        assert only(campaign).status == "translating"
        time.advance(timedelta(days=5))
        tend(campaign)
        assert only(campaign).status == "accepted"


def test_a_pause_uses_up_no_patience_and_a_segment_that_all_skipped_goes_to_the_admin():
    with clock.virtual() as time:
        campaign = best_of(segments=2)
        worker = Worker(campaign, Role.TRANSLATOR)
        worker.translate()
        worker.skip(worker.next())
        campaigns.pause(campaign)
        time.advance(timedelta(days=30))
        campaigns.launch(campaign)
        jobs.run_waiting()
        assert not campaign.segments.filter(status="accepted").exists()
        time.advance(timedelta(days=2))
        tend(campaign)
        assert list(campaign.segments.order_by("pk").values_list("status", flat=True)) == ["accepted", "stuck"]


def test_the_last_money_leaves_accepted_segments():
    campaign = best_of(segments=5, budget="0.06")
    work_until(campaign, team(campaign))
    tend(campaign)
    short = campaign.segments.filter(status="accepted").order_by("pk").last()
    assert campaign.segments.filter(status="accepted").count() == 2
    assert (short.translations.count(), short.explanation.endswith("The budget allowed no more.")) == (2, True)


def test_lowering_the_cap_settles_open_segments():
    campaign = best_of()
    write(campaign, *TEXTS[:2])
    campaigns.change(campaign, max_translations=2)
    assert only(campaign).status == "accepted"


def test_imported_candidates_count_towards_the_cap_and_need_no_worker():
    campaign = best_of(segments=2, launch=False)
    full, short = campaign.segments.order_by("pk")
    for segment, texts in ((full, [*TEXTS, "el gato"]), (short, TEXTS[:3])):
        for text in texts:
            recording.add(segment, text, origin=Origin.IMPORTED)
    campaign.segments.update(status=SegmentStatus.READY)
    campaign = campaigns.launch(campaign)
    jobs.run_waiting()
    assert chosen(full).text == "la casa es roja"
    work_until(campaign, team(campaign))
    assert (campaigns.is_finished(campaign), campaign.ledger.count()) == (True, 1)


def test_rejecting_the_chosen_text_rejects_its_twin_and_buys_replacements():
    campaign = best_of()
    write(campaign, "mal dicho", "mal dicho", "bien", "otra cosa")
    rulings.reject(chosen(only(campaign)))
    write(campaign, "bien", "bien hecho")
    assert chosen(only(campaign)).text == "bien"


def test_rejecting_a_runner_up_changes_nothing():
    campaign = best_of()
    write(campaign, *TEXTS)
    before = chosen(only(campaign))
    rulings.reject(before.segment.translations.get(text="un perro"))
    assert (campaign.segments.get().status, chosen(only(campaign))) == ("accepted", before)


def test_a_ruling_made_while_a_score_is_computed_stands(monkeypatch):
    from workflow.best_of import scoring

    campaign = best_of()
    *_, last = write(campaign, *TEXTS)
    decide = scoring.deciding.decide

    def decide_slowly(*args):
        rulings.accept(last)
        return decide(*args)

    monkeypatch.setattr(scoring.deciding, "decide", decide_slowly)
    segment = only(campaign)
    assert (chosen(segment), segment.explanation) == (last, "Accepted by the admin.")


def test_reopening_starts_a_new_round_that_the_same_translators_may_join():
    campaign = best_of(max_translations=2)
    crowd = [Translator(campaign, 0.5, seed) for seed in range(2)]
    work_until(campaign, crowd)
    rulings.reopen(only(campaign))
    work_until(campaign, crowd)
    assert chosen(only(campaign)).cycle > 2


def test_gaps_and_estimate_follow_the_source_of_labels():
    def outlook(campaign):
        return {gap.code for gap in readiness.gaps(campaign)} - {"too_few_translators"}, readiness.estimate(campaign)

    settings = {"segments": 100, "policy": "adaptive", "per_item": 1.5, "calibration_size": 20, "launch": False}
    campaign = best_of(**settings)
    gaps, estimate = outlook(campaign)
    assert (gaps, estimate.likely) == ({"no_calibration"}, 100 * 40_000)
    people.invite(campaign, [Role.RANKER])
    gaps, estimate = outlook(campaigns.change(campaign, quiz_size=10))
    assert (gaps, estimate.likely) == ({"too_few_controls", "too_few_rankers"}, 20 * 50_000 + 80 * 15_000)
    gaps, estimate = outlook(best_of(references=30, **settings))
    assert (gaps, estimate.likely) == (set(), 30 * 40_000 + 70 * 15_000)
