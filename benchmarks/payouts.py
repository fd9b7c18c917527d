"""How paying grows with the ledger: python -m benchmarks.payouts [EARNINGS ...]

Each size gets a campaign of its own, with one worker for every 1,000 earnings. It works in a scratch data folder, or on
the empty PostgreSQL database that DATABASE_URL names. Times are on the clock, so they include the database's work.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import django
from django.db import connection, transaction

EARNINGS_EACH = 1_000


def seconds(action: Callable[[], object]) -> float:
    started = time.monotonic()
    action()
    return time.monotonic() - started


def measure(earnings: int) -> None:
    from marketplace.models import LedgerEntry
    from tests.pay.helpers import file_of, paid_by_paypal
    from tests.world import make_campaign
    from workflow.importing import bulk
    from workflow.pay import batches, payable

    campaign = make_campaign(2_000)
    workers = [paid_by_paypal(campaign) for _ in range(earnings // EARNINGS_EACH)]
    rows = [(one.member.pk, f"{one.member.pk}:{turn}") for turn in range(EARNINGS_EACH) for one in workers]
    with transaction.atomic():
        bulk.insert(LedgerEntry, ["member_id", "key"], rows, campaign=campaign, kind="bonus", amount=3_000)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
    # The first answer loads the text checks.
    workers[0].translate()
    alone = max(seconds(workers[0].translate) for _ in range(10))

    owed = seconds(lambda: payable.creditors(campaign))
    with ThreadPoolExecutor(1) as pool:
        making = pool.submit(seconds, lambda: batches.make(campaign, "paypal"))
        slowest = seconds(workers[0].translate)
        while not making.done():
            time.sleep(0.02)
            slowest = max(slowest, seconds(workers[0].translate))
        pool.submit(lambda: connection.close())
    batch = campaign.batches.get()
    assert batches.earnings(batch).count() >= len(rows)
    file, cancel = seconds(lambda: file_of(batch)), seconds(lambda: batches.cancel(batch))
    print(
        f"{earnings:>9,} earnings: owed {owed:.2f} s, make {making.result():.2f} s, file {file:.2f} s, "
        f"cancel {cancel:.2f} s; slowest answer {slowest:.2f} s meanwhile and {alone:.2f} s before",
        flush=True,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CROWDPLATFORM_HOME=home, DJANGO_SETTINGS_MODULE="crowdplatform.settings")
        django.setup()
        from crowdplatform import schema

        schema.migrate()
        for size in sys.argv[1:] or ["100000", "1000000"]:
            measure(int(size))
