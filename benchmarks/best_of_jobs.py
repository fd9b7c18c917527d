"""CPU time of a best-of campaign's jobs at two sizes, and the longest that they hold the database's write lock.

    python benchmarks/best_of_jobs.py [--small 10000] [--large 1000000]

Half of each campaign's segments are accepted, 150 await a score, and the rest have not started.
"""

import argparse
import csv
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import django

SENTENCES = Path(__file__).parents[1] / "lab" / "demo" / "sentences.tsv"
CALIBRATION, SCORING, TRANSLATORS = 100, 150, 20


def multiply(model: Any, pattern: int, times: int, **changed: str) -> None:
    """Copy the model's rows in the database itself. `changed` gives columns as SQL, in which `n` numbers the copy."""
    from django.db import connection

    table, columns = model._meta.db_table, [field.column for field in model._meta.fields if not field.primary_key]
    numbers = f"WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {times})"
    values = ", ".join(changed.get(column, column) for column in columns)
    connection.cursor().execute(
        f"INSERT INTO {table} ({', '.join(columns)}) {numbers} "
        f"SELECT {values} FROM copies CROSS JOIN {table} WHERE id <= {pattern} ORDER BY n, id"
    )


def build(size: int) -> Any:
    from marketplace import people
    from marketplace.models import Budget, Segment, User
    from translation.models import Reference, Translation
    from workflow import campaigns

    campaign = campaigns.create("jobs", "en", "es", 10**12, method="best-of", keep_top_percent=50)
    invitation = people.invite(campaign, ["translator", "ranker"])
    members = [people.join(invitation, User.objects.create(username=n), people.Survey()) for n in range(TRANSLATORS)]
    chance = Random(0)
    with SENTENCES.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[:CALIBRATION]
    segments = [
        campaign.segments.create(external_id=n, source=row["source"], fingerprint=n, status="accepted")
        for n, row in enumerate(rows)
    ]
    for cycle in range(1, 5):
        for segment, row in zip(segments, rows, strict=True):
            author = (segment.pk + 5 * cycle) % TRANSLATORS
            text = " ".join(word for word in row["reference"].split() if chance.random() > author / 50) or "?"
            segment.translations.create(text=text, cycle=cycle, member=members[author], chosen=cycle == 1)
    multiply(Segment, CALIBRATION, size // CALIBRATION - 1, external_id="n || '-' || id", fingerprint="n * 1000 + id")
    started = size // 2
    multiply(Translation, CALIBRATION, started // CALIBRATION - 1, segment_id=f"segment_id + n * {CALIBRATION}")
    campaign.segments.filter(pk__gt=started).update(status="waiting")
    campaign.segments.filter(pk__range=(started - SCORING + 1, started)).update(status="scoring")
    Budget.objects.update(under_way=SCORING)
    Reference.objects.bulk_create(
        Reference(segment=segment, text=row["reference"]) for segment, row in zip(segments, rows, strict=True)
    )
    return campaigns.launch(campaign)


def measure(job: Callable[[int], None], campaign_id: int) -> tuple[float, float]:
    """CPU seconds in all, and in the longest transaction."""
    from django.db import connection

    began, longest = 0.0, 0.0

    def watch(execute: Any, sql: str, *rest: Any) -> Any:
        nonlocal began, longest
        if sql.startswith("BEGIN") or not connection.in_atomic_block:
            began = time.process_time()
        result = execute(sql, *rest)
        if connection.in_atomic_block or not sql.startswith("SELECT"):
            longest = max(longest, time.process_time() - began)
        return result

    start = time.process_time()
    with connection.execute_wrapper(watch):
        job(campaign_id)
    return time.process_time() - start, longest


def run(size: int) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CROWDPLATFORM_HOME=home, DATABASE_URL="", DJANGO_SETTINGS_MODULE="crowdplatform.settings")
        django.setup()
        from django.core.management import call_command

        from workflow.quality import background

        call_command("migrate", verbosity=0)
        campaign = build(size)
        background.tend(campaign.pk)
        jobs = (background.learn, background.score, background.tend)
        figures = {job.__name__: measure(job, campaign.pk) for job in jobs}
        assert campaign.quality_models.exists() and not campaign.segments.filter(status="scoring").exists()
        return figures


def main() -> None:
    from concurrent.futures import ProcessPoolExecutor

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=10_000)
    parser.add_argument("--large", type=int, default=1_000_000)
    options = parser.parse_args()
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh_process:
        small, large = fresh_process.map(run, [options.small, options.large])
    print(f"job    {options.small:>10,} {options.large:>10,}  ratio  longest write")
    for name, (seconds, lock) in large.items():
        print(f"{name:6} {small[name][0]:8.2f} s {seconds:8.2f} s {seconds / small[name][0]:6.1f} {lock:12.2f} s")


if __name__ == "__main__":
    main()
