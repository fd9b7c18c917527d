"""Time the console's pages on a large campaign.

    CROWDPLATFORM_HOME=$(mktemp -d) python -m benchmarks.console_pages [--segments 1000000] [--answers 300000]

It fills an empty database, and reuses the campaign if it is there. "First" is a visit with nothing kept from an
earlier one, and "again" the next visit. On SQLite the times are CPU time, and on PostgreSQL wall time. The ratio is to
counting the campaign's segments once.
"""

import argparse
import time

from benchmarks.loads import population  # isort: skip (it starts Django)
from django.core.cache import caches
from django.db import connection
from django.test import Client
from django.urls import reverse

from marketplace.models import Campaign

WORKERS, TRANSLATORS = 60, 15
now = time.process_time if connection.vendor == "sqlite" else time.perf_counter


def pages(campaign: Campaign) -> dict[str, str]:
    def url(name: str, *args: int) -> str:
        return reverse(f"console:{name}", args=[campaign.pk, *args])

    first, last = (campaign.segments.order_by(order)[0] for order in ("pk", "-pk"))
    worker = campaign.members.order_by("pk")[0].pk
    return {
        "campaigns": reverse("console:campaigns"),
        **{name: url(name) for name in ("overview", "workers", "gold", "label", "model", "log", "pay", "segments")},
        "segments, last page": f"{url('segments')}?after={last.pk - 50}",
        **{f"segments, {name}": f"{url('segments')}?status={name}" for name in ("accepted", "stuck", "warned")},
        "segments of a worker": f"{url('segments')}?worker={worker}",
        "search for an id": f"{url('segments')}?q={last.external_id}",
        "search, common word": f"{url('segments')}?q=the",
        "search, no match": f"{url('segments')}?q=zebra",
        "one segment": url("segment", first.pk),
        "one worker": url("worker", worker),
    }


def milliseconds(client: Client, address: str) -> float:
    start = now()
    assert client.get(address).status_code == 200, address
    return 1000 * (now() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=1_000_000)
    parser.add_argument("--answers", type=int, default=300_000)
    options = parser.parse_args()
    if not (connection.introspection.table_names() and Campaign.objects.exists()):
        population.build(options.segments, WORKERS, TRANSLATORS, history=options.answers // WORKERS)
    campaign, client = Campaign.objects.get(), Client(SERVER_NAME="localhost")
    client.force_login(campaign.managers.get())
    start = now()
    segments = campaign.segments.count()
    floor = 1000 * (now() - start)
    print(f"{segments:,} segments, counted in {floor:.0f} ms, and {campaign.ledger.count():,} answers")
    print(f"{'':24}{'first ms':>10}{'ratio':>8}{'again ms':>10}")
    for name, address in pages(campaign).items():
        milliseconds(client, address)
        caches["local"].clear()
        first, again = milliseconds(client, address), milliseconds(client, address)
        print(f"{name:24}{first:10.0f}{first / floor:8.1f}{again:10.0f}", flush=True)


if __name__ == "__main__":
    main()
