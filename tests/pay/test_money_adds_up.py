"""Random lives of a campaign's money, checked after every step against the test's own books."""

import csv
import io
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from random import Random

import pytest

from marketplace import dues, payees
from marketplace.amounts import MILLION, to_decimal
from marketplace.errors import Refused
from marketplace.models import Channel, Outcome, Role
from tests.pay.helpers import Participant, earn, file_of, make_study
from tests.world import Worker, make_campaign
from workflow.assignments import Assignment
from workflow.audit import faults
from workflow.pay import batches, erasure, payable, statements, studies


def amounts_in_file(batch):
    """By pseudonym or Prolific id, read from the bytes that would be sent."""
    rows = list(csv.reader(io.StringIO(file_of(batch).decode("utf-8-sig"))))
    who, amount, header = {"paypal": (3, 1, 0), "bank": (6, 4, 1), "prolific": (0, 1, 0)}[batch.channel]
    return Counter({row[who].split("-")[-1]: int(Decimal(row[amount]) * MILLION) for row in rows[header:]})


class Life:
    def __init__(self, currency, unit, chance):
        self.unit, self.chance = unit, chance
        self.campaign = make_campaign(60, budget="1000000", currency=currency, translation_price=unit * 7 // 3)
        self.workers = {}
        for _ in range(4):
            worker = Worker(self.campaign, Role.TRANSLATOR)
            self.workers[worker.member.pseudonym] = worker
        if currency == "USD":
            study = make_study(self.campaign, tasks=3, reward=3 * unit, screened_out_reward=unit)
            self.workers |= {pid: Participant(study, pid) for pid in ("p1", "p2")}
        self.earned, self.paid, self.open, self.erased = Counter(), Counter(), {}, set()

    def step(self):
        name = self.chance.choice(sorted(self.workers.keys() - self.erased))
        moves = [self.answer, self.bonus, self.give_details, self.make, self.close, self.end_study, self.erase]
        with suppress(Refused):
            self.chance.choices(moves, [12, 8, 6, 14, 10, 4, 1])[0](name, self.workers[name])

    def answer(self, name, worker):
        if isinstance(task := worker.next(), Assignment):
            self.earned[name] += worker.submit(task, text="Hola", confirmed=True).paid

    def bonus(self, name, worker):
        amount = self.chance.randint(1, 3 * self.unit)
        earn(worker, to_decimal(amount))
        self.earned[name] += amount

    def give_details(self, name, worker):
        method, account = self.chance.choice([("paypal", "a@example.org"), ("mobile", "+254712345678")])
        payees.save(worker.user, method, account, "Ana", "M-Pesa")

    def make(self, name, worker):
        batch = batches.make(self.campaign, self.chance.choice(Channel.values))
        self.open[batch] = amounts_in_file(batch)
        for payee, amount in self.open[batch].items():
            assert amount % self.unit == 0
            assert dues.of(self.workers[payee].member).owed < self.unit

    def close(self, name, worker):
        if self.open:
            batch = self.chance.choice(list(self.open))
            amounts = self.open.pop(batch)
            assert amounts_in_file(batch) == amounts
            if self.chance.random() < 0.6:
                batches.mark_paid(batch)
                self.paid += amounts
            else:
                batches.cancel(batch)

    def end_study(self, name, worker):
        if isinstance(worker, Participant):
            studies.settle(worker.participation, self.chance.choice(Outcome.values))

    def erase(self, name, worker):
        if len(self.erased) < 2:
            erasure.erase(worker.user, waive=True)
            self.erased.add(name)

    def check(self):
        in_open = sum(self.open.values(), Counter())
        everyone = dues.of_members(self.campaign.members.all())
        for name, worker in self.workers.items():
            own = everyone[worker.member.pk]
            assert (own.earned, own.paid, own.in_open_batches) == (self.earned[name], self.paid[name], in_open[name])
            assert own.prolific_rewards + own.waived + own.owed == self.earned[name] - self.paid[name] - in_open[name]
            assert own.owed == 0 if name in self.erased else own.owed >= 0 == own.waived


@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("currency", "unit"), [("JPY", 1_000_000), ("USD", 10_000), ("KWD", 1_000)])
def test_earned_is_paid_plus_batched_plus_rewards_plus_waived_plus_owed(currency, unit, seed):
    life = Life(currency, unit, Random(f"{currency}{seed}"))
    for _ in range(100):
        life.step()
        life.check()
    assert life.paid
    assert faults() == []

    summary = payable.summary(payable.creditors(life.campaign))
    waiting = summary.without_details + summary.in_studies + summary.behind_open_batches + summary.fractions
    assert sum(ready.amount for ready in summary.ready) + waiting == summary.dues.owed
    for name in life.workers.keys() - life.erased:
        [statement] = statements.statements(life.workers[name].user)
        assert sum(line.amount for line in statement.lines) == statement.dues.owed
        assert sum(line.amount for line in statement.lines if line.amount > 0) == life.earned[name]
