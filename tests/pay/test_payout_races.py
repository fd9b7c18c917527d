from contextlib import suppress

import pytest

from marketplace import dues
from marketplace.errors import Refused
from marketplace.models import Batch, Participation
from tests.pay.helpers import Participant, earn, make_study, paid_by_paypal
from tests.workflow.test_races import at_once
from tests.world import make_campaign
from workflow.audit import faults
from workflow.pay import batches, erasure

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
        assert payout.amount == sum(row.entry.amount for row in batch.earnings.filter(entry__member=payout.member))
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
