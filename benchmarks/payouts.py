"""How paying grows with the ledger: python -m benchmarks.payouts [EARNINGS ...]

Each size gets a campaign of its own, with one worker for every 1,000 earnings.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable

import django

EARNINGS_EACH = 1_000


def seconds(action: Callable[[], object]) -> str:
    started = time.process_time()
    action()
    return f"{time.process_time() - started:.2f} s"


def measure(earnings: int) -> None:
    from marketplace.models import LedgerEntry
    from tests.pay.helpers import file_of, paid_by_paypal
    from tests.world import make_campaign
    from workflow.pay import batches, payable

    campaign = make_campaign()
    members = [paid_by_paypal(campaign).member for _ in range(earnings // EARNINGS_EACH)]
    for turn in range(EARNINGS_EACH):
        LedgerEntry.objects.bulk_create(
            LedgerEntry(campaign=campaign, member=member, key=f"{member.pk}:{turn}", kind="bonus", amount=3_000)
            for member in members
        )
    owed = seconds(lambda: payable.creditors(campaign))
    make = seconds(lambda: batches.make(campaign, "paypal"))
    batch = campaign.batches.get()
    assert batch.earnings.count() == len(members) * EARNINGS_EACH
    file, cancel = seconds(lambda: file_of(batch)), seconds(lambda: batches.cancel(batch))
    print(f"{earnings:>9,} earnings, CPU: owed {owed}, make {make}, file {file}, cancel {cancel}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CROWDPLATFORM_HOME=home, DATABASE_URL="", DJANGO_SETTINGS_MODULE="crowdplatform.settings")
        django.setup()
        from crowdplatform import schema

        schema.migrate()
        for size in sys.argv[1:] or ["100000", "1000000"]:
            measure(int(size))
