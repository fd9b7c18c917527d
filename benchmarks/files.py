"""Time importing segments and exporting the corpus and answers, through the `campaign` command.

    python benchmarks/files.py [--rows 100000] [--answers 50000] [--formats csv,xlsx]

It works in a scratch data folder, or on the empty PostgreSQL database that DATABASE_URL names. CPU time and peak memory
are the command's own, start-up included; PostgreSQL's server shows only in the wall time. The ratio compares the CPU
time with that of reading the same rows with `csv` and inserting them into a bare SQLite table.
"""

import argparse
import csv
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import django
import xlsxwriter

PROGRAM = [sys.executable, str(Path(__file__).parent.parent / "manage.py"), "campaign"]
WORDS = "the a clinic opens at six, bridge café water price of rice fell and “people” walked to market in rain"
VOTES = 4


def sentences(count: int) -> Iterator[tuple[str, str, str]]:
    """About 100 characters each. One in twenty repeats the sentence before it."""
    chance, text = random.Random(1), ""
    for number in range(count):
        if number % 20 != 19:
            text = f"{' '.join(chance.choices(WORDS.split(), k=18))} {number}."
        yield f"s{number}", text, chance.choice(["health", "news", "trade"])


def write_input(path: Path, count: int) -> None:
    from formats.corpus import Corpus, Language, Pair
    from formats.jsonl import json_line
    from formats.safe_csv import write_csv
    from formats.streams import encoded
    from formats.tmx import write_tmx

    header, rows = ("id", "source", "topic"), sentences(count)
    if path.suffix == ".xlsx":
        # With shared texts, as Excel saves it and our own export does not.
        with xlsxwriter.Workbook(path) as workbook:
            sheet = workbook.add_worksheet()
            for at, row in enumerate([header, *rows]):
                sheet.write_row(at, 0, row)
        return
    corpus = Corpus("", Language("en"), Language("es"), extra_columns=["topic"])
    chunks = {
        ".txt": encoded(f"{text}\n" for _, text, _ in rows),
        ".csv": write_csv(header, rows),
        ".jsonl": encoded(json_line(dict(zip(header, row, strict=True))) for row in rows),
        ".tmx": write_tmx(corpus, (Pair(key, text, None, "", extra={"topic": topic}) for key, text, topic in rows)),
    }
    with path.open("wb") as file:
        file.writelines(chunks[path.suffix])


def add_answers(name: str, count: int) -> None:
    """A translation and its votes for each of the first segments, written straight into the tables."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "crowdplatform.settings"
    django.setup()
    from formats.streams import batches
    from marketplace.models import Campaign, Lease, Segment, Standing, Task
    from translation.models import Translation
    from validation.models import Vote
    from workflow.importing import bulk

    campaign = Campaign.objects.get(name=name)
    members = [campaign.members.create() for _ in range(VOTES + 1)]
    standings = [campaign.standings.create(member=member, role="validator", status="trusted") for member in members]

    def answered(segments: list[Segment], standing: Standing, role: str) -> list[Lease]:
        common = {"campaign": campaign, "role": role}
        tasks = Task.objects.bulk_create(Task(segment=one, queued_at=campaign.created_at, **common) for one in segments)
        common |= {"member": standing.member, "kind": "task", "state": "answered"}
        return Lease.objects.bulk_create(
            Lease(task=task, segment=task.segment, price=2_000, **common) for task in tasks
        )

    for segments in batches(campaign.segments.filter(original=None).order_by("pk")[: count // (VOTES + 1)], 2_000):
        translations = Translation.objects.bulk_create(
            Translation(segment=one, member=members[0], lease=lease, text=one.source[::-1], cycle=1, chosen=True)
            for one, lease in zip(segments, answered(segments, standings[0], "translator"), strict=True)
        )
        for standing in standings[1:]:
            Vote.objects.bulk_create(
                Vote(translation=one, standing=standing, lease=lease, is_yes=True)
                for one, lease in zip(translations, answered(segments, standing, "validator"), strict=True)
            )
        Segment.objects.filter(pk__in=[one.pk for one in segments]).update(status="accepted")
    for model in (Lease, Translation, Vote, Standing):
        bulk.refresh_statistics(model)


def floor_seconds(path: Path) -> float:
    start = time.process_time()
    with path.open(encoding="utf-8", newline="") as file, sqlite3.connect(path.with_suffix(".db")) as database:
        database.execute("CREATE TABLE rows (id TEXT UNIQUE, source TEXT, topic TEXT)")
        database.executemany("INSERT INTO rows VALUES (?, ?, ?)", csv.reader(file))
    return time.process_time() - start


def apart(function: Any, *arguments: Any) -> Any:
    """Run in another process, because a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def run(*arguments: object) -> tuple[float, float, float]:
    """Seconds of CPU, seconds on the clock, and peak megabytes."""
    start = time.monotonic()
    process = subprocess.Popen([*PROGRAM, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"campaign {arguments[0]} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, time.monotonic() - start, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--answers", type=int, default=50_000)
    parser.add_argument("--formats", default="txt,jsonl,tmx,xlsx", help="to import besides CSV")
    parser.add_argument("--exports", default="jsonl,csv,text,tmx,huggingface,xlsx", help="of the corpus")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        # An installed program does not compile its source at every start.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(CROWDPLATFORM_HOME=f"{scratch}/home", PYTHONPYCACHEPREFIX=f"{scratch}/compiled")
        paths = {format: Path(scratch, f"in.{format}") for format in ["csv", *filter(None, options.formats.split(","))]}
        for format, path in paths.items():
            apart(write_input, path, options.rows)
            run("create", format, "--source", "en", "--target", "es", "--budget", 1)
        floor = apart(floor_seconds, paths["csv"])

        def measure(label: str, *arguments: object) -> None:
            cpu, wall, megabytes = run(*arguments)
            print(f"{label:<52}{cpu:7.2f}{cpu / floor:7.1f}{wall:8.2f}{megabytes:6.0f}", flush=True)

        print(f"{'':<52}{'CPU s':>7}{'ratio':>7}{'wall s':>8}{'MB':>6}")
        measure("start-up", "list")
        for format, path in paths.items():
            measure(f"import {options.rows:,} segments, {format}", "import", format, path)
        measure(f"import {options.rows:,} segments again, csv", "import", "csv", paths["csv"])
        apart(add_answers, "csv", options.answers)
        for format in ("mturk", "crowdflower-full", "crowdflower-aggregated"):
            measure(f"export {options.answers:,} answers, {format}", "export", "csv", "--format", format)
        for format in filter(None, options.exports.split(",")):
            measure(f"export {options.rows:,} rows, {format}", "export", "csv", "--all", "--format", format)


if __name__ == "__main__":
    main()
