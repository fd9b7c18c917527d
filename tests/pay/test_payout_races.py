from contextlib import suppress

import pytest
from django.db import OperationalError, connection, transaction

from marketplace import dues
from marketplace.errors import Refused
from marketplace.models import Batch, Participation, Payout
from tests.pay.helpers import Participant, earn, make_study, paid_by_paypal
from tests.workflow.test_races import at_once
from tests.world import Worker, make_campaign
from workflow.audit import faults
from workflow.pay import batches, erasure, studies

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


def tried(change, *arguments, **options):
    def attempt():
        with suppress(Refused):
            change(*arguments, **options)
            return True
        return False

    return attempt


def test_admins_clicking_at_once_make_one_batch_while_work_goes_on():
    campaign = make_campaign(40)
    crowd = [paid_by_paypal(campaign) for _ in range(4)]
    for worker in crowd:
        earn(worker, "1")
    made = at_once([tried(batches.make, campaign, "paypal")] * 8 + [worker.translate for worker in crowd])
    assert made[:8].count(True) == 1
    batch = Batch.objects.get()
    for payout in batch.payouts.all():
        assert payout.amount == sum(entry.amount for entry in batches.earnings(batch).filter(member=payout.member))
    assert faults() == []


def without_waiting(change):
    def attempt():
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = '200ms'")
        return change()

    return at_once([attempt])


def test_a_worker_answers_while_a_batch_holds_its_locks():
    earn(worker := paid_by_paypal(campaign := make_campaign()), "1")
    campaign.segments.update(urgent=True)
    with transaction.atomic():
        batch = batches.make(campaign, "paypal")
        without_waiting(worker.translate)
    assert (batches.earnings(batch).count(), dues.of(worker.member).owed) == (1, campaign.translation_price)


def test_a_reward_waits_for_a_batch_that_is_being_made():
    (participant := Participant(make_study(campaign := make_campaign()))).translate()
    left = studies.settle(participant.participation, "left")
    with transaction.atomic():
        batches.make(campaign, "prolific")
        with pytest.raises(OperationalError, match="lock timeout"):
            without_waiting(lambda: studies.settle(left, "completed"))


def test_each_earning_ends_in_exactly_one_paid_batch():
    campaign = make_campaign(60)
    crowd = [paid_by_paypal(campaign) for _ in range(3)]
    campaign.members.update(team=True)
    Worker(campaign, "validator", team=True)

    def pay_or_cancel(times):
        for turn in range(times):
            with suppress(Refused):
                (batches.cancel if turn % 3 == 1 else batches.mark_paid)(batches.make(campaign, "paypal"))

    answers = [lambda worker=worker: [worker.translate() for _ in range(15)] for worker in crowd]
    bonuses = [lambda worker=worker: [earn(worker, "0.05") for _ in range(15)] for worker in crowd]
    at_once([*answers, *bonuses, *[lambda: pay_or_cancel(12)] * 3])
    pay_or_cancel(1)
    batched = []
    for payout in Payout.objects.filter(batch__status="paid"):
        entries = batches.earnings(payout.batch).filter(member=payout.member)
        assert payout.amount == sum(entry.amount for entry in entries)
        batched += [entry.pk for entry in entries]
    assert sorted(batched) == sorted(campaign.ledger.values_list("pk", flat=True))
    assert Batch.objects.filter(status="paid").count() > 1
    assert faults() == []


def test_paid_and_cancelled_at_once_has_one_winner():
    earn(paid_by_paypal(campaign := make_campaign()), "1")
    batches.make(campaign, "paypal")
    assert sum(at_once([tried(close, Batch.objects.get()) for close in (batches.mark_paid, batches.cancel)])) == 1
    assert faults() == []


def test_money_is_either_waived_or_batched():
    for _ in range(5):
        earn(worker := paid_by_paypal(campaign := make_campaign()), "1")
        assert (
            sum(at_once([tried(batches.make, campaign, "paypal"), tried(erasure.erase, worker.user, waive=True)])) == 1
        )
        assert dues.of(worker.member).owed == 0


def test_one_id_and_the_last_place_each_go_once():
    at_once([tried(Participant, make_study(make_campaign()), "abc")] * 8)
    at_once([tried(Participant, make_study(make_campaign(), places=1))] * 8)
    assert Participation.objects.count() == 2
