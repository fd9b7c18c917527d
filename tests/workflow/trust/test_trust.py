from datetime import timedelta
from random import Random

import pytest

from marketplace import clock
from marketplace.errors import Refused
from marketplace.gold import active as active_gold
from marketplace.models import Role
from tests.world import Worker, make_campaign, validators
from translation.models import MachineTranslation, Reference
from validation import spoiling, statistics, suspicion
from workflow import gold, jobs, work
from workflow.generated_gold import Material
from workflow.trust import audits, fraud, gold_health, proposals
from workflow.trust.agreement import agreement
from workflow.trust.concerns import concerns


def accepted_campaign(size):
    campaign = make_campaign(size, votes_wanted=2)
    translator, panel = Worker(campaign), validators(campaign, 2)
    for _ in range(size):
        translator.translate()
        for validator in panel:
            validator.vote()
    return campaign


def test_wilson_matches_newcombes_worked_examples():
    assert statistics.wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert statistics.wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def test_alpha_matches_krippendorffs_binary_example():
    observed, alpha = statistics.agreement([(0, 2)] * 5 + [(1, 1)] * 4 + [(2, 0)])
    assert (observed, alpha) == pytest.approx((0.6, 0.095), abs=1e-3)


def test_an_audit_measures_precision_through_the_reviewers_link(db, client):
    campaign = accepted_campaign(6)
    sample = audits.draw(campaign, "Reviewer", 4)
    assert audits.precision(campaign) is None
    for position, verdict in enumerate(["yes", "no", "yes", "yes"], 1):
        client.post(f"/audit/{sample.token}/{position}/", {"verdict": verdict, "note": "Wrong gate"})
    measured = audits.precision(campaign)
    assert (measured.right, measured.judged, measured.population) == (3, 4, 6)
    assert measured.low < 0.75 < measured.high
    assert audits.found_wrong(campaign).get().note == "Wrong gate"
    assert agreement(campaign).observed == 1

    audits.judge(audits.draw(campaign, "Another", 6).items.first(), True)
    assert audits.precision(campaign) == measured
    audits.close(sample)
    assert client.get(f"/audit/{sample.token}/").status_code == 404


def test_upholding_a_contest_restores_the_worker(db, monkeypatch):
    # A quiz of the admin's gold alone.
    monkeypatch.setattr(Material, "unit", lambda *_: None)
    campaign = make_campaign(gold_units=10)
    worker = Worker(campaign)
    worker.sit_quiz(misses=3)
    miss = worker.member.gold_answers.earliest("pk")
    work.contest(worker.user, campaign.pk, miss.lease.token, "It is fine.")
    assert [concern.code for concern in concerns(campaign)] == ["contests"]
    gold_health.decide_contest(miss, "correct")
    assert worker.standing().status == "quiz"
    assert not gold_health.open_contests(campaign).exists()
    assert len(gold_health.unit_health(campaign)) == 2
    with pytest.raises(Refused, match="already"):
        gold_health.decide_contest(miss, "retire")


@pytest.mark.parametrize(
    ("source", "text", "language", "fault", "spoilt"),
    [
        ("It is not open.", "La tienda no está abierta.", "es", "negation", {"La tienda está abierta."}),
        ("Nobody came.", "Ayer no vino nadie.", "es", "negation", set()),
        ("Take 40 mg.", "Tome 40 mg.", "es-MX", "number", {f"Tome {n} mg." for n in (10, 20, 30)}),
        ("It has 3 doors.", "اس کے ۳ دروازے ہیں۔", "ur", "number", {"اس کے ۲ دروازے ہیں۔"}),
        ("COVID-19 rose 3.5%.", "La COVID-19 subió un 3,5 %.", "es", "number", set()),
        (
            "…",
            "El puente abre mañana temprano, pero solo para peatones.",
            "es",
            "clause",
            {"El puente abre mañana temprano."},
        ),
    ],
)
def test_wrong_versions_stay_fluent(source, text, language, fault, spoilt):
    made = {
        version.text
        for seed in range(20)
        for version in spoiling.versions(source, text, language, [], Random(seed))
        if version.fault == fault
    }
    assert made == spoilt


def test_proposed_gold_is_balanced_unseen_until_approved_and_leaks_no_reference(db):
    campaign = make_campaign(14, launch=False, quiz_size=4)
    for segment in campaign.segments.all():
        Reference.objects.create(segment=segment, text=f"El autobús sale de la puerta {segment.external_id}.")
    assert proposals.propose(campaign, 8) == 8
    units = list(proposals.proposed(campaign))
    assert sorted(unit.answer for unit in units) == ["no"] * 4 + ["yes"] * 4
    assert all((unit.candidates[0] == unit.segment.references.get().text) == (unit.answer == "yes") for unit in units)
    assert not active_gold(campaign, Role.VALIDATOR).exists()
    proposals.approve(campaign, [unit.pk for unit in units])
    assert active_gold(campaign, Role.VALIDATOR).count() == 8
    assert not campaign.segments.filter(gold_units__isnull=False).exclude(status="accepted").exists()


def test_a_discarded_proposal_that_is_put_to_use_leaks_no_reference(db):
    campaign = make_campaign(4, launch=False)
    for segment in campaign.segments.all():
        Reference.objects.create(segment=segment, text=f"El autobús sale de la puerta {segment.external_id}.")
    proposals.propose(campaign, 2)
    wrong = proposals.proposed(campaign).get(answer="no")
    proposals.discard(campaign, [wrong.pk])
    gold_health.correct(wrong, "no", "Another gate.")
    assert campaign.segments.get(gold_units=wrong).status == "accepted"


def test_gold_that_shows_no_reference_settles_no_segment_when_it_is_put_to_use_again(db):
    campaign = make_campaign(1)
    wrong = Worker(campaign).translate("Me gustan los gatos negros.")
    Reference.objects.create(segment=wrong.segment, text="El autobús sale de la puerta 1.")
    gold.make_from(wrong, False, "Another sentence.")
    unit = campaign.gold_units.get()
    gold_health.retire(unit)
    gold_health.correct(unit, "no", "Another sentence.")
    assert campaign.segments.get().status == "translating"


def test_pasted_machine_translation_is_brought_to_the_admin_and_still_paid(db):
    with clock.virtual() as time:
        campaign = make_campaign(30)
        for segment in campaign.segments.all():
            text = f"El autobús tiene su salida desde la puerta número {segment.external_id}."
            MachineTranslation.objects.create(segment=segment, text=text)
        cheat, honest = (Worker(campaign, Role.TRANSLATOR, team=True) for _ in range(2))
        validators(campaign, 1, team=True)
        for turn in range(12):
            task = cheat.next()
            time.advance(timedelta(seconds=2))
            cheat.submit(task, text=task.segment.machine_translations.get().text, pasted_share=1, confirmed=True)
            task = honest.next()
            time.advance(timedelta(seconds=25))
            text = "Para tomar el autobús hay que ir a esa puerta de ahí."
            honest.submit(task, text=text, pasted_share=float(turn < 2), confirmed=True)
        fraud.request_due()
        jobs.run_waiting()
        found = list(fraud.open_suspicions(campaign))
        assert {(one.member, one.sign) for one in found} == {
            (cheat.member, sign) for sign in ("pasting", "machine", "fast_translations")
        }
        assert (cheat.member.earnings.count(), cheat.standing().status) == (12, "trusted")
        fraud.dismiss(found[0])
        fraud.examine_everyone(campaign)
        jobs.run_waiting()
        assert fraud.open_suspicions(campaign).count() == 2


def test_one_bad_answer_is_no_sign():
    assert suspicion.in_translations([suspicion.Written(1, "x" * 90, 0.1, 1, ["x" * 90], False)] * 9) == []


@pytest.mark.parametrize("seed", range(5))
def test_only_accomplices_are_named_in_a_noisy_crowd(seed):
    chance = Random(seed)
    tallies = {}
    for translator, quality in enumerate([0.1, 0.55, 0.9] * 5):
        rights = [chance.random() < quality for _ in range(100)]
        for validator in range(20, 40):
            votes = [right == (chance.random() < 0.9) for right in chance.sample(rights, 25)]
            is_accomplice, is_lenient = translator == 0 and validator < 22, validator == 39
            tallies[validator, translator] = (25 if is_accomplice or is_lenient else sum(votes), 25)
    assert {(favour.validator, favour.translator) for favour in suspicion.favours(tallies)} == {(20, 0), (21, 0)}


def test_habitual_skipping_is_a_sign(db):
    campaign = make_campaign(12)
    worker = Worker(campaign)
    for _ in range(12):
        worker.skip(worker.next())
    fraud.examine(campaign.pk)
    assert fraud.open_suspicions(campaign).get().summary.startswith("Skipped 12 of 12")


def test_a_large_crowd_is_examined_over_several_turns_with_those_who_have_left(db, monkeypatch):
    def two_a_turn(job, campaign_id):
        yield from [None] * 2
        jobs.request(job, campaign_id)

    campaign = make_campaign(12)
    for worker in [Worker(campaign) for _ in range(5)][:3]:
        for _ in range(12):
            worker.skip(worker.next())
    # As when a Prolific study ends.
    campaign.standings.update(active_at=None)
    monkeypatch.setattr(jobs, "turns", two_a_turn)
    fraud.examine(campaign.pk)
    assert fraud.open_suspicions(campaign).count() == 2
    jobs.run_waiting()
    assert fraud.open_suspicions(campaign).count() == 3
