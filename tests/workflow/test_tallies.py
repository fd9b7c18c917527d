from datetime import timedelta
from random import Random

import pytest

from marketplace import clock, dues, funding
from marketplace.models import Role
from tests.world import Worker, knows, make_campaign
from workflow import sweep
from workflow.assignments import Assignment
from workflow.reports import pay, tallies
from workflow.reports.models import Subtotal, Tally
from workflow.reports.overview import overview
from workflow.reports.workers import workers

pytestmark = pytest.mark.django_db


def hourly_rates(campaign):
    return pay.hourly_rates(tallies.of(campaign.members.all()))


def translate(worker, time, held, active=None):
    task = worker.next()
    time.advance(timedelta(seconds=held))
    worker.submit(task, text="Sale el autobús.", confirmed=True, active_seconds=active)


def test_the_rate_is_pay_over_time_on_screen_or_else_time_held():
    with clock.virtual() as time:
        campaign = make_campaign(segments=9)
        timed, untimed, overnight, new = (Worker(campaign, Role.TRANSLATOR) for _ in range(4))
        translate(timed, time, held=600, active=30)
        translate(timed, time, held=42)
        translate(untimed, time, held=120)
        translate(new, time, held=5)
        funding.pay_bonus(timed.member, 5_000_000, "Thanks", "a")
        translate(overnight, time, held=10 * 3600)
    rates = {timed.member.pk: 1_000_000, untimed.member.pk: 300_000, overnight.member.pk: 30_000}
    assert hourly_rates(campaign) == rates


def test_the_quiz_counts_once():
    with clock.virtual() as time:
        worker = Worker(make_campaign(gold_units=4, quiz_size=2), Role.VALIDATOR)
        for _ in range(2):
            question = worker.next()
            time.advance(timedelta(seconds=36))
            worker.submit(question, is_yes=knows(question.candidates[0]))
    assert hourly_rates(worker.campaign) == {worker.member.pk: 200_000}


def figures(campaign):
    shown = overview(campaign)
    rows = [workers(campaign, campaign.members.filter(pk=one.pk), {}) for one in campaign.members.order_by("pk")]
    assert [row for (row,) in rows] == workers(campaign, campaign.members.all(), {})
    assert sum(row.earned for (row,) in rows) == shown.balance.spent == shown.burn_down[-1].spent
    earned = dict(tallies.with_earned(campaign.members.all()).values_list("pk", "earned"))
    assert earned == {member.pk: dues.of(member).earned for member in campaign.members.all()}
    assert {type(amount) for amount in earned.values()} == {int}
    return shown, rows


def test_summing_the_ledger_changes_no_figure(monkeypatch):
    monkeypatch.setattr(tallies, "BATCH", 7)
    chance = Random(1)
    with clock.virtual() as time:
        campaigns = [make_campaign(40, gold_units=20, quiz_size=2, votes_wanted=2) for _ in range(2)]
        crowd = [Worker(campaign) for campaign in campaigns for _ in range(3)]
        for turn in range(100):
            worker = chance.choice(crowd)
            if isinstance(task := worker.next(chance.choice(worker.roles)), Assignment):
                time.advance(timedelta(seconds=chance.randint(60, 200)))
                judged = task.pair.translation if task.pair else "".join(task.candidates)
                answer = {"text": "Sale el autobús.", "is_yes": knows(judged), "confirmed": True}
                worker.submit(task, **answer, active_seconds=chance.choice([None, 30]))
            if turn % 33 == 32:
                time.advance(timedelta(minutes=1))
                funding.pay_bonus(worker.member, 1_000, "Thanks", str(turn))
                before = list(map(figures, campaigns))
                tallies.catch_up()
                assert list(map(figures, campaigns)) == before
    assert sum(Tally.objects.values_list("count", flat=True)) >= 6 * tallies.BATCH


def test_the_sweep_sums_only_payments_that_are_surely_committed(monkeypatch):
    monkeypatch.setattr(tallies, "BATCH", 1)
    with clock.virtual() as time:
        translate(Worker(make_campaign(), Role.TRANSLATOR), time, held=1)
        sweep.sweep()
        assert not Subtotal.objects.exists()
        time.advance(tallies.SETTLED_AFTER)
        sweep.sweep()
        assert Subtotal.objects.get().amount == Tally.objects.get().paid == 10_000
