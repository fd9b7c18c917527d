"""Random sequences of everything that workers and admins do, checked against a record kept outside the platform."""

from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext

from marketplace import budget, clock, funding
from marketplace.errors import Refused
from marketplace.models import Budget, Lease, LedgerEntry, Role, Task
from tests.world import Worker, knows, make_campaign
from validation.models import Vote
from workflow import campaigns, jobs, work, workers
from workflow.answers import Answer
from workflow.assignments import Assignment
from workflow.audit import faults

pytestmark = pytest.mark.django_db
ROLES = [Role.TRANSLATOR, Role.VALIDATOR, Role.VALIDATOR]


class Run:
    def __init__(self, seed, time):
        self.chance, self.time = Random(seed), time
        settings = {"policy": ["fixed", "adaptive"][seed % 2], "quiz_size": 2, "votes_wanted": 2, "max_cycles": 3}
        self.campaign = make_campaign(12, budget="0.15", gold_units=12, vote_gold_percent=20, **settings)
        type(self.campaign).objects.update(seed=str(seed))
        self.crowd = [Worker(self.campaign) for _ in range(5)]
        self.shown, self.receipts, self.skipped = [], {}, set()

    def lease(self):
        worker = self.chance.choice(self.crowd)
        if isinstance(task := worker.next(self.chance.choice(ROLES)), Assignment):
            assert (worker, task.source) not in self.skipped
            self.shown.append((worker, task))

    def some_task(self):
        """Mostly a recent one; sometimes one that is long answered, skipped or expired."""
        return self.chance.choice(self.shown[-3:] if self.chance.random() < 0.8 else self.shown)

    def answer(self):
        worker, task = self.some_task()
        judged = task.pair.translation if task.pair else "".join(task.candidates)
        is_yes = knows(judged) == (self.chance.random() < (0.97 if task.quiz else 0.8))
        receipt = worker.submit(task, text=f"Puerta {self.chance.random()}", is_yes=is_yes, confirmed=True)
        assert self.receipts.setdefault(task.lease, receipt) == receipt
        assert task.quiz or receipt.paid == task.price

    def skip(self):
        worker, task = self.some_task()
        worker.skip(task)
        if task.lease not in self.receipts:
            self.skipped.add((worker, task.source))

    def expire(self):
        self.time.advance(timedelta(minutes=self.chance.choice([5, 25])))

    def suspend(self):
        standing = self.chance.choice(self.crowd).standing(self.chance.choice(ROLES))
        self.chance.choice([workers.suspend, workers.restore, workers.restore])(standing)

    def change_budget(self):
        funding.set_budget(self.campaign, budget.balance(self.campaign).spent + self.chance.randint(0, 150_000))

    def change_prices(self):
        campaigns.change(self.campaign, vote_price=self.chance.randint(1, 3_000))

    def step(self):
        moves = [self.lease, self.answer, self.skip, self.expire, self.suspend]
        moves += [self.change_budget, self.change_prices, jobs.run_waiting]
        (move,) = self.chance.choices(moves, [30, 36, 2, 3, 2, 3, 1, 3]) if self.shown else [self.lease]
        self.time.advance(timedelta(seconds=1))
        with suppress(Refused):
            move()


@pytest.mark.parametrize("seed", range(6))
def test_random_sequences_keep_the_rules(seed):
    with clock.virtual() as time:
        run = Run(seed, time)
        for number in range(1, 301):
            run.step()
            if number % 25 == 0:
                balance = budget.balance(run.campaign)
                assert balance.left >= 0
                assert balance.spent == sum(receipt.paid for receipt in run.receipts.values())
        assert faults() == []
    assert Lease.objects.filter(receipt__isnull=False).count() == len(run.receipts) > 20


@pytest.mark.parametrize("seed", range(30))
def test_changes_to_the_budget_come_out_the_same_when_written_last(seed):
    chance = Random(seed)
    steps = [(chance.randrange(1, 9), chance.choice([0, 0, 5]), chance.random() < 0.4) for _ in range(5)]

    def spend(campaign):
        campaign.refresh_from_db()
        seen = []
        for amount, keep, gives_back in steps:
            if budget.reserve(campaign, amount, keep) and gives_back:
                budget.release(campaign.pk, amount)
            budget.count_under_way(campaign.pk, 1)
            seen.append((budget.read(campaign.pk).left, budget.read(campaign.pk).under_way))
        return seen

    at_once, put_off = (make_campaign(0, "0.00002", launch=False) for _ in range(2))
    assert budget.written_last(spend)(put_off) == spend(at_once)
    assert Budget.objects.values("committed", "under_way").distinct().count() == 1


def test_an_answer_locks_the_budget_with_its_last_statement_only():
    campaign = make_campaign(2, votes_wanted=1)
    author, judge = Worker(campaign), Worker(campaign, Role.VALIDATOR)
    author.translate()
    author.translate()
    task = judge.next()
    with CaptureQueriesContext(connection) as log:
        work.submit_and_continue(judge.user, campaign.pk, Role.VALIDATOR, task.lease, Answer(is_yes=True))
    writes = [query["sql"].split()[1] for query in log if query["sql"].startswith("UPDATE")]
    assert writes.index('"marketplace_budget"') == len(writes) - 1
    assert (budget.read(campaign.pk).under_way, faults()) == (1, [])


@pytest.fixture
def voted():
    campaign = make_campaign(1)
    author = Worker(campaign)
    author.translate()
    Worker(campaign).vote()
    return author


@pytest.mark.parametrize(
    ("damage", "rule"),
    [
        (lambda author: Budget.objects.update(committed=0), "running total"),
        (lambda author: Lease.objects.update(price=1), "matches no answer"),
        (lambda author: Vote.objects.all().delete(), "vote is lost"),
        (lambda author: Task.objects.update(state="open"), "state differs"),
        (lambda author: Vote.objects.update(standing=author.standing(Role.VALIDATOR)), "own translation"),
    ],
)
def test_the_audit_finds_damage(voted, damage, rule):
    damage(voted)
    assert any(rule in fault.rule and fault.ids for fault in faults())


@pytest.mark.parametrize("change", [lambda entries: entries.update(amount=0), lambda entries: entries.delete()])
def test_the_ledger_is_append_only(voted, change):
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        change(LedgerEntry.objects.all())
