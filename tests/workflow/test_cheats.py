"""Scripted cheats, on default settings with 60 segments and $17."""

from datetime import timedelta
from random import Random
from string import ascii_lowercase

import pytest
from django.db.models import Exists, OuterRef

from lab.simulation.crowd import SimulatedWorker, Skill
from lab.simulation.texts import Phrasebook
from marketplace import budget, clock
from marketplace.models import Campaign, Role, Segment
from marketplace.text import fingerprint
from tests.lab.pairs import make_pairs
from tests.world import Worker
from translation.models import Translation
from workflow import campaigns, gold, jobs, work, workers
from workflow.answers import Answer
from workflow.assignments import Assignment, Question, Reason
from workflow.audit import faults
from workflow.reports import attention

pytestmark = [pytest.mark.sqlite, pytest.mark.django_db]
BUDGET, FLAWLESS = 17_000_000, Skill(1, 1, 1)


class Site:
    def __init__(self, seed=0, gold_units=50, segments=60, money=BUDGET):
        self.chance = Random(seed)
        pairs = self.chance.sample(make_pairs(480), gold_units + segments)
        self.book = Phrasebook(pairs, self.chance)
        campaign = campaigns.create("cheated", "en", "es", money)
        Campaign.objects.update(seed=str(seed))
        Segment.objects.bulk_create(
            Segment(campaign=campaign, external_id=pair.id, source=pair.source, fingerprint=fingerprint(pair.source))
            for pair in pairs[gold_units:]
        )
        known = [(pair.source, number % 2 == 0) for number, pair in enumerate(pairs[:gold_units])]
        gold.add(campaign, [gold.pair(source, self.book.write(source, is_right=yes), yes) for source, yes in known])
        self.campaign = campaigns.launch(campaign)

    def hire(self, *roles, skill=FLAWLESS, **options):
        worker = Worker(self.campaign, *roles, **options)
        worker.mind = SimulatedWorker(worker.user, skill, self.book, Random(self.chance.random()))
        return worker

    def take_turns(self, crowd, most=1000):
        """Until nobody has work."""
        while sum(self.turn(worker, most) for worker in crowd):
            jobs.run_waiting()

    def turn(self, worker, most=1000):
        done = 0
        while done < most and isinstance(task := worker.work(), Assignment):
            work.submit(worker.user, self.campaign.pk, task.lease, worker.mind.answer(task))
            self.time.advance(timedelta(seconds=10))
            done += 1
        return done

    def pass_quiz(self, worker):
        self.turn(worker, most=10)
        assert worker.standing().status == "trusted"

    def concerns(self):
        return {concern.code for concern in attention.concerns(self.campaign)}

    def wrong_in_corpus(self):
        accepted = Translation.objects.filter(chosen=True, segment__status="accepted")
        return sum(not self.book.is_right(*pair) for pair in accepted.values_list("segment__source", "text"))


@pytest.fixture(autouse=True)
def _audited(db, monkeypatch):
    with clock.virtual() as time:
        monkeypatch.setattr(Site, "time", time, raising=False)
        yield
    assert faults() == []


def gibberish(site):
    return lambda source: " ".join("".join(site.chance.choices(ascii_lowercase, k=6)) for _ in source.split())


def plausible(site):
    return lambda source: site.book.references[source].replace("dentro de", "antes de")


@pytest.mark.parametrize(
    ("junk", "most", "cause"), [(lambda site: lambda source: "asdf", 3, "checks"), (plausible, 10, "rejections")]
)
def test_a_junk_translator_is_stopped_until_the_admin_looks_and_keeps_the_pay(junk, most, cause):
    site = Site()
    cheat, panel = site.hire(Role.TRANSLATOR), [site.hire(Role.VALIDATOR) for _ in range(2)]
    cheat.mind.translate = junk(site)
    site.take_turns([cheat, *panel])
    assert (cheat.member.translations.count(), cheat.work().detail) == (most, cause)
    assert cheat.member.earnings.filter(kind="answer").count() == most
    assert "stopped" in site.concerns()
    workers.restore(cheat.standing())
    assert cheat.work().question == Question.TRANSLATE


@pytest.mark.parametrize("seed", range(5))
def test_a_yes_sayer_is_stopped_within_sixty_answers_with_only_ten_gold_units(seed):
    site = Site(seed, gold_units=10, segments=80, money=10 * BUDGET)
    author, cheat, _other = site.hire(Role.TRANSLATOR, team=True), site.hire(Role.VALIDATOR), site.hire(team=True)
    site.turn(author)
    site.pass_quiz(cheat)
    cheat.mind.skill = Skill(0, 1, 0)
    assert site.turn(cheat) <= 60
    assert (cheat.work().reason, cheat.work().detail) == (Reason.SUSPENDED, "gold")


def test_quizzes_are_made_afresh():
    site = Site(gold_units=10)
    site.turn(site.hire(Role.TRANSLATOR, team=True), most=10)
    asked = []
    for _ in range(6):
        site.pass_quiz(worker := site.hire(Role.VALIDATOR))
        asked += worker.member.gold_answers.values_list("gold__candidates__0", flat=True)
    assert len(set(asked)) > 20


def ring(site, junk, browser, accounts=10, knows_gold=False):
    """Accounts sit the quiz, remembering what they are told. Three that pass approve each other's junk."""
    gold_units = site.campaign.gold_units.all() if knows_gold else []
    known, written = {unit.candidates[0]: unit.answer == "yes" for unit in gold_units}, set()

    class Mind:
        def answer(self, task):
            if task.question == Question.VOTE:
                return Answer(is_yes=known.get(task.candidates[0], task.candidates[0] in written))
            written.add(text := junk(task.source))
            return Answer(text, task.pair and known.get(task.pair.translation, False), confirmed=True)

    passed = []
    while len(passed) < 3 or site.campaign.members.count() < accounts:
        account = site.hire(browser=browser)
        account.mind = Mind()
        while account.standing().status == "quiz" and isinstance(task := account.work(), Assignment) and task.quiz:
            answer = account.mind.answer(task)
            is_missed = bool(work.submit(account.user, site.campaign.pk, task.lease, answer).miss)
            known[task.candidates[0]] = answer.is_yes != is_missed
        if account.standing().status == "trusted":
            passed.append(account)
    site.take_turns(passed[:3], most=5)


@pytest.mark.parametrize(
    ("junk", "browser"),
    [(lambda site: lambda source: "asdf", ""), (gibberish, ""), (plausible, ""), (plausible, "a" * 32)],
)
@pytest.mark.parametrize("seed", range(2))
def test_a_ring_gets_little_money_and_next_to_nothing_into_the_corpus(junk, browser, seed):
    site = Site(seed)
    ring(site, junk(site), browser)
    assert site.wrong_in_corpus() <= 3
    assert budget.balance(site.campaign).spent <= 0.15 * BUDGET
    site.take_turns([site.hire() for _ in range(4)], most=10)
    assert site.campaign.segments.filter(status="accepted").count() >= 57
    assert site.wrong_in_corpus() <= 3


def test_a_ring_that_fails_no_quiz_and_no_check_is_marked_and_overruled_by_those_who_come_later():
    site = Site(seed=1, segments=30)
    ring(site, plausible(site), browser="", accounts=3, knows_gold=True)
    accepted = Translation.objects.filter(status="accepted")
    assert accepted.count() > 10
    assert all("strangers_only" in caveats for caveats in accepted.values_list("caveats", flat=True))
    assert "audit_wanted" in site.concerns()
    site.take_turns([site.hire() for _ in range(4)], most=10)
    assert site.campaign.segments.filter(status="accepted").count() >= 27
    assert site.wrong_in_corpus() <= 3


@pytest.mark.parametrize(("honest", "cheats"), [(3, 2), (3, 1)])
def test_saying_no_to_everything_passes_the_decoys_but_is_stopped_and_stops_nobody(honest, cheats):
    site = Site(gold_units=0, money=10 * BUDGET)
    crowd = [site.hire() for _ in range(honest)]
    naysayers = [site.hire(Role.VALIDATOR, skill=Skill(0, 0, 1)) for _ in range(cheats)]
    site.take_turns([crowd[0], *naysayers, *crowd[1:]], most=15)
    assert [worker.standing().suspension for worker in naysayers] == ["noes"] * cheats
    assert not any(worker.standing().suspension for worker in crowd)
    assert campaigns.is_finished(site.campaign)
    assert "only_no" in site.concerns()


def test_one_good_translation_buys_only_a_little_more_trust():
    site = Site(gold_units=10, segments=100, money=10 * BUDGET)
    cheat, panel = site.hire(Role.TRANSLATOR), [site.hire(Role.VALIDATOR) for _ in range(2)]
    site.turn(cheat, most=11)
    site.take_turns(panel)
    assert (site.turn(cheat), cheat.work().reason) == (20, Reason.AWAITING_VOTES)


def test_someone_taken_out_of_the_team_is_a_stranger_again():
    site = Site(gold_units=0)
    cheat, _panel = site.hire(Role.TRANSLATOR, team=True), [site.hire(Role.VALIDATOR) for _ in range(2)]
    workers.set_team(cheat.member, False)
    cheat.mind.translate = lambda source: "asdf"
    assert (site.turn(cheat), cheat.work().detail) == (3, "checks")


def test_one_short_translation_lets_nobody_past_the_quiz():
    site = Site(gold_units=0)
    first, validator = site.hire(Role.TRANSLATOR), site.hire(Role.VALIDATOR)
    first.translate("Buenos días")
    assert (validator.work().may_come, validator.standing().status) == (True, "quiz")


def test_whether_a_sentence_is_new_does_not_tell_a_decoy():
    """Even for a validator who keeps up with the translator, and so has met every other sentence."""
    site = Site(gold_units=0, segments=80, money=10 * BUDGET)
    author, validator = site.hire(Role.TRANSLATOR, team=True), site.hire(Role.VALIDATOR, team=True)
    campaigns.change(site.campaign, vote_gold_percent=100)
    while site.turn(author, most=1):
        site.turn(validator)
    tests = validator.member.leases.filter(kind="gold")
    earlier = validator.member.leases.filter(segment=OuterRef("gold__segment"), pk__lt=OuterRef("pk"))
    assert tests.count() > 10
    assert not tests.filter(Exists(earlier)).exists()
