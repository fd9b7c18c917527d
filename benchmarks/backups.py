"""Time and memory of `backup` and `restore` at two sizes, on SQLite and on the way to PostgreSQL and back.

    python -m benchmarks.backups [--segments 10000 100000]

Nine tenths of the campaign are finished. Times are on the clock, and memory is the command's peak.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.loads import site
from tests.postgres import Postgres, scratch_postgres
from tests.processes import CROWDPLATFORM


def measure(name: str, env: dict[str, str], *arguments: str | Path) -> None:
    started = time.monotonic()
    with subprocess.Popen([*CROWDPLATFORM, *arguments], env=env, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, output
    seconds, cpu, rows = time.monotonic() - started, usage.ru_utime + usage.ru_stime, re.search(r"[\d,]+", output)[0]
    print(f"{name:24} {rows:>11} rows {seconds:7.1f} s {cpu:7.1f} s of its CPU {usage.ru_maxrss / 1024:5.0f} MB")


def run(segments: int, server: Postgres, folder: Path) -> None:
    old, on_sqlite = (site.environment(folder / name, "") for name in ("old", "new"))
    on_postgres = site.environment(folder / "new", site.new_database(server))
    site.call(old, "population", {"segments": segments, "users": 4, "translators": 1, "finished": 0.9})
    print(f"{segments:,} segments, in {(folder / 'old/db.sqlite3').stat().st_size / 2**20:,.0f} MB of SQLite")
    measure("backup of SQLite", old, "backup", folder / "first.zip")
    measure("restore to PostgreSQL", on_postgres, "restore", folder / "first.zip")
    measure("backup of PostgreSQL", on_postgres, "backup", folder / "second.zip")
    measure("restore to SQLite", on_sqlite, "restore", folder / "second.zip")
    print(f"The backup has {(folder / 'second.zip').stat().st_size / 2**20:,.0f} MB.\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--segments", type=int, nargs="+", default=[10_000, 100_000])
    sizes = parser.parse_args().segments
    with scratch_postgres() as server:
        for segments in sizes:
            with tempfile.TemporaryDirectory(prefix="crowdplatform-backups-") as folder:
                run(segments, server, Path(folder))
