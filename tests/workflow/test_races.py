"""Real threads on PostgreSQL. SQLite has one writer at a time, and would pass without any locking."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Barrier, Event

import pytest
from django.db import connection, transaction

from marketplace import budget, funding, people
from marketplace.errors import Refused
from marketplace.models import Budget, Role, SegmentStatus, User
from tests.processes import wait_until
from tests.world import Worker, make_campaign, validators
from validation.models import Vote
from workflow import deciding, jobs, work, workers
from workflow.answers import Answer
from workflow.assignments import Assignment, Reason
from workflow.audit import faults

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


def at_once(calls):
    start = Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            start.wait()
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def leases_among(outcomes):
    return [outcome for outcome in outcomes if isinstance(outcome, Assignment)]


def test_reading_the_budget_before_writing_it_would_race():
    """The harness does overlap transactions: without the conditional UPDATE, all twenty take the last cent."""
    campaign, all_have_read = make_campaign(budget="0.002"), Barrier(20)

    def naive_reserve():
        left = Budget.objects.get(pk=campaign.pk).left
        all_have_read.wait()
        return left >= 2_000

    assert sum(at_once([naive_reserve] * 20)) == 20
    assert sum(at_once([lambda: budget.reserve(campaign, 2_000)] * 20)) == 1


@pytest.mark.parametrize("role", [Role.TRANSLATOR, Role.VALIDATOR])
def test_twenty_workers_and_one_task(role):
    campaign = make_campaign(1, votes_wanted=1)
    if role == Role.VALIDATOR:
        Worker(campaign).translate()
    crowd = [Worker(campaign, role) for _ in range(20)]
    assert len(leases_among(at_once([worker.next for worker in crowd]))) == 1
    assert faults() == []


def test_twenty_workers_and_the_last_fifth_of_a_cent():
    campaign = make_campaign(5)
    translator = Worker(campaign)
    for _ in range(5):
        translator.translate()
    funding.set_budget(campaign, 52_000)
    outcomes = at_once([worker.next for worker in validators(campaign, 20)])
    assert len(leases_among(outcomes)) == 1
    assert {outcome.reason for outcome in outcomes if not isinstance(outcome, Assignment)} == {Reason.BUDGET}
    assert faults() == []


def test_answers_are_kept_when_the_money_for_the_next_task_goes_to_others():
    campaign = make_campaign(10)
    translator, crowd = Worker(campaign), validators(campaign, 12)
    for _ in range(10):
        translator.translate()
    held = {worker: worker.next().lease for worker in crowd}
    funding.set_budget(campaign, Budget.objects.get().committed + 5 * campaign.vote_price)

    def answer(worker):
        return work.submit_and_continue(worker.user, campaign.pk, Role.VALIDATOR, held[worker], Answer(is_yes=True))

    receipts, offers = zip(*at_once([partial(answer, worker) for worker in crowd]), strict=True)
    assert ({receipt.paid for receipt in receipts}, Vote.objects.count()) == ({campaign.vote_price}, 12)
    assert (len(leases_among(offers)), Budget.objects.get().left) == (5, 0)
    assert faults() == []


def test_one_worker_in_many_tabs_holds_one_lease():
    worker = Worker(make_campaign(20))
    assert len({task.lease for task in at_once([worker.next] * 8)}) == 1


def test_a_request_that_waited_for_the_worker_sees_what_changed_meanwhile():
    worker, holding = Worker(make_campaign(1), Role.TRANSLATOR), Event()

    @transaction.atomic
    def suspend_slowly():
        workers.suspend(worker.standing(Role.TRANSLATOR))
        holding.set()
        with connection.cursor() as cursor:
            wait_until(lambda: cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())

    def ask():
        holding.wait()
        return worker.next()

    assert at_once([suspend_slowly, ask])[1].reason == Reason.SUSPENDED


def test_the_same_answer_twice_at_once_is_stored_and_paid_once():
    campaign = make_campaign(1)
    worker = Worker(campaign)
    task = worker.next()
    receipts = at_once([lambda: worker.submit(task, text="El autobús sale de la puerta 1.")] * 8)
    assert {receipt.paid for receipt in receipts} == {10_000}
    assert (worker.member.translations.count(), campaign.ledger.count()) == (1, 1)
    assert faults() == []


def test_five_last_votes_settle_a_segment_once():
    campaign = make_campaign(1)
    Worker(campaign).translate()
    held = [(validator, validator.next()) for validator in validators(campaign)]
    at_once([lambda validator=validator, task=task: validator.submit(task, is_yes=True) for validator, task in held])
    assert campaign.segments.get().status == SegmentStatus.ACCEPTED
    assert faults() == []


def test_a_busy_crowd_with_suspensions_and_jobs_keeps_the_rules():
    campaign = make_campaign(40, budget="0.7", votes_wanted=3)
    crowd = [Worker(campaign) for _ in range(10)]

    def labour(worker):
        for turn in range(30):
            role = Role.VALIDATOR if turn % 3 else Role.TRANSLATOR
            if isinstance(task := worker.next(role), Assignment):
                answer = Answer(text=f"Puerta {turn}", is_yes=turn % 7 > 0, confirmed=True)
                work.submit_and_continue(worker.user, campaign.pk, role, task.lease, answer)

    def meddle():
        for worker in crowd * 2:
            workers.suspend(worker.standing(Role.VALIDATOR))
            jobs.run_waiting()
            workers.restore(worker.standing(Role.VALIDATOR))

    at_once([meddle, *(lambda worker=worker: labour(worker) for worker in crowd)])
    assert Vote.objects.count() > 30
    assert faults() == []


def test_a_job_can_be_requested_while_it_is_being_run():
    campaign = make_campaign(1)

    def ask_and_run():
        for _ in range(15):
            jobs.request(deciding.decide_pending, campaign.pk)
            jobs.run_waiting()

    at_once([ask_and_run] * 8)
    assert not campaign.job_requests.exists()


def test_twenty_people_and_two_places():
    invitation = people.invite(make_campaign(), [Role.TRANSLATOR], team=True, places=2)

    def join(user):
        with suppress(Refused):
            return people.join(invitation, user, people.Survey())

    users = [User.objects.create(username=f"guest{number}") for number in range(20)]
    assert sum(map(bool, at_once([partial(join, user) for user in users]))) == invitation.members.count() == 2


@pytest.mark.parametrize("votes", [(True, None), (None, None)])
def test_the_last_two_validators_vote_and_skip_at_once(votes):
    """None is a skip. Whichever comes second must see that nobody is left."""
    for _ in range(5):
        campaign = make_campaign(1, votes_wanted=5)
        Worker(campaign, Role.TRANSLATOR, team=True).translate()
        held = [(worker, worker.next()) for worker in validators(campaign, 2, team=True)]
        at_once(
            [
                partial(worker.submit, task, is_yes=True) if vote else partial(worker.skip, task)
                for (worker, task), vote in zip(held, votes, strict=True)
            ]
        )
        assert campaign.segments.get().status == (SegmentStatus.ACCEPTED if any(votes) else SegmentStatus.STUCK)
    assert faults() == []
