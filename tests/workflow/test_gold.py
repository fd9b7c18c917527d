from dataclasses import fields
from datetime import timedelta

import pytest

from marketplace import budget, clock, people, regions
from marketplace.errors import Refused
from marketplace.models import Lease, Role
from tests.world import Worker, add_gold, knows, make_campaign, validators
from workflow import campaigns, gold, readiness, rulings, work
from workflow.assignments import Assignment, Reason
from workflow.audit import faults

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _audited(db):
    yield
    assert faults() == []


def test_passing_the_quiz_pays_it_and_opens_both_roles():
    campaign = make_campaign(gold_units=20)
    worker = Worker(campaign)
    worker.next()
    assert budget.balance(campaign).reserved == 20_000
    receipt = worker.sit_quiz(misses=2)
    assert (receipt.paid, receipt.standing) == (20_000, "trusted")
    assert [standing.status for standing in worker.member.standings.all()] == ["trusted"] * 2
    assert worker.member.gold_answers.filter(gold__answer="yes").count() == 5


def test_a_third_miss_fails_the_quiz_and_frees_its_money():
    campaign = make_campaign(gold_units=20)
    worker = Worker(campaign, Role.VALIDATOR)
    receipt = worker.sit_quiz(misses=3)
    assert (receipt.paid, receipt.standing) == (0, "suspended")
    assert receipt.miss.reason == worker.member.gold_answers.latest("pk").gold.reason != ""
    assert budget.balance(campaign).left == 100_000_000
    people.join(people.invite(campaign, [Role.TRANSLATOR]), worker.user, people.Survey())
    assert worker.next(Role.TRANSLATOR).reason == Reason.SUSPENDED


def test_leaving_the_quiz_frees_its_money_and_dodges_no_question():
    with clock.virtual() as time:
        campaign = make_campaign(gold_units=10)
        worker = Worker(campaign)
        question = worker.next()
        with pytest.raises(Refused, match="cannot be skipped"):
            worker.skip(question)
        time.advance(timedelta(days=1))
        assert budget.balance(campaign).reserved == 0
        assert worker.next(Role.VALIDATOR).lease == question.lease
        assert worker.sit_quiz().paid == 20_000


def trusted_validator(**settings):
    campaign = make_campaign(60, gold_units=60, translation_gold_percent=0, **settings)
    translator, validator = Worker(campaign, Role.TRANSLATOR), Worker(campaign, Role.VALIDATOR)
    translator.sit_quiz()
    validator.sit_quiz()
    translator.translate()
    return campaign, validator


def test_hidden_gold_looks_like_real_work():
    campaign, validator = trusted_validator(vote_gold_percent=100)
    Worker(campaign, Role.TRANSLATOR, team=True).translate()
    hidden = validator.next()
    assert Lease.objects.get(token=hidden.lease).gold
    gold_receipt = validator.submit(hidden, is_yes=knows(hidden.candidates[0]))
    campaigns.change(campaign, vote_gold_percent=0)
    real = validator.next()
    differing = {field.name for field in fields(real) if getattr(real, field.name) != getattr(hidden, field.name)}
    assert differing == {"lease", "expires_at", "source", "candidates"}
    assert validator.submit(real, is_yes=True) == gold_receipt


def test_always_yes_is_suspended_and_keeps_the_pay():
    _, validator = trusted_validator(vote_gold_percent=100)
    answered = 0
    while isinstance(validator.next(), Assignment):
        validator.vote(True)
        answered += 1
    assert validator.next().detail == "gold"
    assert sum(validator.member.earnings.values_list("amount", flat=True)) == 20_000 + answered * 2_000


def test_work_goes_on_when_the_gold_runs_out():
    _, validator = trusted_validator(vote_gold_percent=100)
    for _ in range(60):
        validator.submit(task := validator.next(), is_yes=knows(task.candidates[0]))
        if not Lease.objects.get(token=task.lease).gold:
            break
    assert validator.member.leases.filter(kind="task").exists()
    assert not validator.standing().out_of_gold


def test_a_translators_pair_is_required_and_paid():
    campaign = make_campaign(gold_units=20, translation_gold_percent=100)
    worker = Worker(campaign)
    worker.sit_quiz()
    task = worker.next()
    with pytest.raises(Refused, match="Say whether"):
        worker.submit(task, text="El autobús sale de la puerta 1.")
    receipt = worker.submit(task, text="El autobús sale de la puerta 1.", is_yes=not knows(task.pair.translation))
    assert (receipt.paid, receipt.miss.source) == (12_000, task.pair.source)


def test_retiring_a_contested_unit_undoes_a_failed_quiz():
    campaign = make_campaign(gold_units=20)
    worker = Worker(campaign)
    worker.sit_quiz(misses=3)
    miss = worker.member.gold_answers.earliest("pk")
    work.contest(worker.user, campaign.pk, miss.lease.token, "It is right.")
    gold.retire(miss.gold)
    miss.refresh_from_db()
    assert miss.contest_closed_at
    assert worker.sit_quiz().standing == "trusted"


def test_gold_never_shows_the_answer_to_a_segment_that_is_still_open():
    campaign = make_campaign(1)
    gold.add(campaign, [gold.pair("The bus leaves from gate 1.", "El autobús sale de la puerta 1.", True)])
    assert campaign.segments.get().translations.get(chosen=True).text == "El autobús sale de la puerta 1."
    assert Worker(campaign).next().reason == Reason.FINISHED


def test_adding_gold_makes_no_query_for_each_unit(django_assert_max_num_queries):
    campaign = make_campaign(gold_units=100)
    with django_assert_max_num_queries(25):
        add_gold(campaign, 1)


def test_a_pilot_is_shared_evenly_and_its_translators_go_on_afterwards():
    campaign = campaigns.start_pilot(make_campaign(30, launch=False, quiz_size=10, pilot_size=12, votes_wanted=2))
    crowd = [Worker(campaign) for _ in range(3)]
    for author in crowd:
        for _ in range(4):
            gold.make_from(author.translate(), True, "")
        assert author.next().reason == Reason.PILOT_FULL
    assert author.next(Role.VALIDATOR).reason == Reason.NOT_LAUNCHED
    assert not any(gap.blocks_launch for gap in readiness.gaps(campaign))
    campaigns.launch(campaign)
    for author in crowd:
        assert author.sit_quiz().standing == "trusted"
        assert author.translate()


def test_a_lone_pilot_translator_goes_on_too():
    campaign = campaigns.start_pilot(make_campaign(9, launch=False, quiz_size=4, pilot_size=4))
    author = Worker(campaign)
    for number in range(4):
        gold.make_from(author.translate(), number % 2 == 0, "")
    campaigns.launch(campaign)
    assert author.translate()
    assert Worker(campaign).next().quiz.size == 4


@pytest.mark.parametrize("change", ["retire", "enlarge"])
def test_no_change_to_the_gold_or_the_quiz_locks_a_newcomer_out(change):
    campaign = make_campaign(20, gold_units=10, votes_wanted=2)
    first = Worker(campaign, team=True)
    for _ in range(8):
        first.translate()
    if change == "retire":
        for unit in campaign.gold_units.all():
            gold.retire(unit)
    else:
        campaigns.change(campaign, quiz_size=25)
    assert Worker(campaign, Role.VALIDATOR).sit_quiz().standing == "trusted"


@pytest.mark.parametrize(
    ("others", "misses", "second"), [(2, (3, 6, 9), True), (2, (1, 2, 3), False), (4, (3, 6, 9), False)]
)
def test_a_narrow_failure_earns_one_more_quiz_where_people_are_few(others, misses, second):
    campaign = make_campaign(gold_units=40, policy="adaptive")
    worker, _others = Worker(campaign), validators(campaign, others)
    numbers = []
    while isinstance(task := worker.next(), Assignment):
        numbers.append((task.quiz.is_second, task.quiz.number))
        worker.submit(task, is_yes=knows(task.candidates[0]) != (task.quiz.number in misses))
    assert numbers == [(is_second, n + 1) for is_second in {False, second} for n in range(misses[-1])]
    assert (task.detail, campaign.ledger.count()) == ("quiz", 0)


@pytest.mark.parametrize(
    ("declared", "address", "problem"),
    [("FR", "8.8.8.8", "declared"), ("US", "193.0.6.139", "address"), ("US", "192.168.1.4", "unknown_address")],
)
def test_both_countries_must_be_allowed_unless_admitted(declared, address, problem):
    campaign = make_campaign(countries={"translator": ["US"]})
    worker = Worker(campaign, country=declared, address=address)
    assert (worker.next().reason, worker.next().detail) == (Reason.REGION, problem)
    assert worker.next(Role.VALIDATOR).reason != Reason.REGION
    people.admit(worker.member)
    assert isinstance(worker.next(), Assignment)


def test_a_mapped_address_has_its_country():
    assert regions.country_of("::ffff:8.8.8.8") == "US"


@pytest.mark.parametrize("answer", [{"reason": "x" * 1001}, {"is_yes": True, "reason": "x" * 1001}, {}])
def test_a_bad_answer_is_refused_alike_on_gold_and_on_real_work(answer):
    campaign, validator = trusted_validator(vote_gold_percent=100)
    Worker(campaign, Role.TRANSLATOR, team=True).translate()
    codes = set()
    for _ in range(2):
        task = validator.next()
        with pytest.raises(Refused) as refusal:
            validator.submit(task, **answer)
        codes.add(refusal.value.code)
        validator.skip(task)
        campaigns.change(campaign, vote_gold_percent=0)
    assert len(codes) == 1


def test_gold_and_the_corpus_agree_on_a_translation():
    campaign = make_campaign(1)
    translation = Worker(campaign).translate()
    gold.make_from(translation, True, "")
    with pytest.raises(Refused, match="is gold"):
        rulings.reject(translation)
    gold.correct(campaign.gold_units.get(), "no", "The gate is wrong.")
    translation.refresh_from_db()
    assert (translation.status, translation.chosen, translation.segment.status) == ("rejected", False, "translating")


def test_quizzes_leave_the_money_that_is_kept_for_finishing():
    campaign = make_campaign(50, budget="0.3", gold_units=20, votes_wanted=2, vote_gold_percent=0)
    translator, panel = Worker(campaign, Role.TRANSLATOR), validators(campaign, 2)
    for worker in (translator, *panel):
        worker.sit_quiz()
    while isinstance(translator.next(), Assignment):
        translator.translate()
    for newcomer in validators(campaign, 12):
        newcomer.sit_quiz()
    for validator in panel:
        while isinstance(validator.next(), Assignment):
            validator.vote()
    assert campaign.segments.filter(status="accepted").count() == translator.member.translations.count() > 3


def test_a_needed_validator_may_sit_the_quiz_on_a_tight_budget():
    campaign = make_campaign(50, budget="0.07", gold_units=20, votes_wanted=2, translation_gold_percent=0)
    translator = Worker(campaign, Role.TRANSLATOR)
    translator.sit_quiz()
    translator.translate()
    first, second = validators(campaign, 2)
    assert first.next().quiz
    assert second.next().reason == Reason.BUDGET
