"""CPU time of a best-of campaign's jobs at two sizes, and the longest that they hold the database's write lock.

    python benchmarks/best_of_jobs.py [--small 10000] [--large 1000000]

Half of each campaign's segments are accepted, 150 await a score, and the rest have not started. One in a hundred has a
reference. There is a translator for every 200 segments, each with a rating and their first 20 translations behind them.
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
PATTERN, SCORING, FIRST_K = 100, 150, 20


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


def hire(campaign: Any, how_many: int) -> list[Any]:
    from marketplace.models import Member, Standing, User
    from ranking.models import TranslatorRank

    users = User.objects.bulk_create(User(username=n) for n in range(how_many))
    members = Member.objects.bulk_create(Member(campaign=campaign, user=user) for user in users)
    standings = Standing.objects.bulk_create(Standing(campaign=campaign, member=m, role="translator") for m in members)
    TranslatorRank.objects.bulk_create(
        TranslatorRank(standing=standing, rating=n / how_many, rating_error=1, rating_count=FIRST_K)
        for n, standing in enumerate(standings)
    )
    return members


def build(size: int) -> Any:
    from marketplace.models import Budget, Segment
    from translation.models import Reference, Translation
    from workflow import campaigns

    campaign = campaigns.create("jobs", "en", "es", 10**12, method="best-of", keep_top_percent=50)
    members, chance = hire(campaign, size // 200), Random(0)
    with SENTENCES.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[:PATTERN]

    def translation(number: int, author: int, cycle: int) -> Any:
        words = [word for word in rows[number]["reference"].split() if chance.random() > author % 20 / 50]
        text, member = " ".join(words) or "?", members[author % len(members)]
        return Translation(segment_id=number + 1, text=text, cycle=cycle, member=member, chosen=cycle == 1)

    for number, row in enumerate(rows):
        campaign.segments.create(external_id=number, source=row["source"], fingerprint=number, status="accepted")
    Translation.objects.bulk_create(translation(n, n + 5 * c, c) for n in range(PATTERN) for c in range(1, 5))
    started, distinct = size // 2, {"external_id": "n || '-' || id", "fingerprint": "n * 1000 + id"}
    multiply(Segment, PATTERN, size // PATTERN - 1, source="n || ' ' || source", **distinct)
    moved = {"segment_id": f"segment_id + n * {PATTERN}", "text": "n || ' ' || text"}
    multiply(Translation, 4 * PATTERN, started // PATTERN - 1, **moved)
    Translation.objects.bulk_create(
        translation(n, late, 5 + late) for late in range(len(members)) for n in range(FIRST_K)
    )
    campaign.segments.filter(pk__gt=started).update(status="waiting")
    campaign.segments.filter(pk__range=(started - SCORING + 1, started)).update(status="scoring")
    Budget.objects.update(under_way=SCORING)
    Reference.objects.bulk_create(
        Reference(segment_id=number + 1, text=rows[number % PATTERN]["reference"]) for number in range(size // 100)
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
        jobs = {"first tend": background.tend, "learn": background.learn, "score": background.score}
        figures = {name: measure(job, campaign.pk) for name, job in (jobs | {"tend": background.tend}).items()}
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
    print(f"job        {options.small:>10,} {options.large:>10,}  ratio  longest write")
    for name, (seconds, lock) in large.items():
        print(f"{name:10} {small[name][0]:8.2f} s {seconds:8.2f} s {seconds / small[name][0]:6.1f} {lock:12.2f} s")


if __name__ == "__main__":
    main()
