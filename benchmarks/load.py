"""Judgments per second, and CPU per judgment, over HTTP on loopback: our pages, our API and Label Studio.

    python benchmarks/load.py --segments 10000 100000 --label-studio
    python benchmarks/load.py --segments 10000 1000000 1000000 --finished 0.9 --history 10000 --at-once
    python benchmarks/load.py --users 200
    python benchmarks/load.py --users 50 --sqlite --busy

A judgment is one answer sent and the next task received. Ours does its whole job meanwhile: quiz, gold, budget,
ledger, text checks, the default policy, the job runner and the request log. All systems get the same scratch
PostgreSQL with durable commits, the same server with the same processes and threads, and the same client, which
shares the machine's cores with them. "CPU ms" is the sum for each judgment of the web server, the job runner and
PostgreSQL. The pages and the API each get a new site. Its periodic jobs come once a minute, so a shorter run may miss
them, or hold more than its share.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Barrier

from benchmarks.loads import chores, label_studio, site
from benchmarks.loads.driver import Result, drive
from benchmarks.loads.workers import ApiWorker, PageWorker
from tests.postgres import Postgres, scratch_postgres
from tests.site import command, serving

WAYS = {"pages": PageWorker, "api": ApiWorker}
LONGEST_SECONDS = 600
COLUMNS = "{:<13}{:>10}{:>9}{:>8}{:>7}{:>7}{:>7}{:>11}{:>8}{:>9}{:>8}{:>9}"
HEADINGS = [
    "",
    "segments",
    "per s",
    "CPU ms",
    "web",
    "jobs",
    "db",
    "median ms",
    "p99 ms",
    "no work",
    "errors",
    "× peer",
]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--segments", type=int, nargs="+", default=[10_000], help="one run for each size")
    add("--finished", type=float, default=0, help="at the last size: the share that other workers have finished")
    add("--history", type=int, default=0, help="at the last size: answers behind the average user, on more segments")
    add("--at-once", action="store_true", help="run the sizes side by side, so that the host's drift cancels out")
    add("--users", type=int, default=16)
    add("--translators", type=float, default=0.3, help="share of the users who translate; the rest validate")
    add("--policy", help="instead of the default")
    add(
        "--head-start", type=int, help="minutes; by default, users who seem weaker are held back and count as 'no work'"
    )
    add("--through", nargs="+", choices=WAYS, default=list(WAYS))
    add("--seconds", type=float, default=60, help=f"to measure for, at most {LONGEST_SECONDS}")
    add("--warm-up", type=float, default=10, help="seconds, which must cover the users' quizzes")
    add("--workers", type=int, default=2, help="web processes")
    add("--threads", type=int, default=4, help="in each web process")
    add("--sqlite", action="store_true")
    add("--busy", action="store_true", help="keep a large import and a model fit running meanwhile")
    add("--budget-lock", action="store_true", help="afterwards, time how long an answer holds the budget's row")
    add("--audit", action="store_true", help="run `crowdplatform audit` afterwards")
    add("--label-studio", action="store_true", help="measure it too; installs it from PyPI into --peer-folder")
    add("--peer-folder", type=Path, default=Path(tempfile.gettempdir()) / "crowdplatform-label-studio")
    options = parser.parse_args()
    if options.seconds + options.warm_up > LONGEST_SECONDS:
        parser.error(f"a run lasts at most {LONGEST_SECONDS} seconds")
    if options.label_studio and (
        options.sqlite or options.finished or options.history or options.busy or options.at_once
    ):
        parser.error("Label Studio is compared only on a new campaign on PostgreSQL, with the machine to itself")
    if options.budget_lock and options.sqlite:
        parser.error("SQLite has no row locks")
    return options


@dataclass(frozen=True)
class Size:
    segments: int
    finished: float
    history: int
    # Passed once all the sites that run together are built.
    built: Barrier


def measure_ours(options: argparse.Namespace, way: str, size: Size, server: Postgres | None, folder: Path) -> Result:
    env = site.environment(folder / way, site.new_database(server) if server else "")
    plan = {
        "segments": size.segments,
        "users": options.users,
        "translators": max(round(options.users * options.translators), 1),
        # A fit needs finished work to learn from.
        "finished": size.finished or (0.2 if options.busy else 0),
        "history": size.history,
        "policy": options.policy,
    }
    if options.head_start is not None:
        plan["head_start_minutes"] = options.head_start
    crowd = site.call(env, "population", plan)
    size.built.wait()
    with serving(env, folder, "--workers", str(options.workers), "--threads", str(options.threads)) as node:
        pids = {name: node.service(name).pid for name in ("web", "jobs")} | ({"db": server.pid} if server else {})
        users = [WAYS[way](node.port, crowd["campaign"], *user).step for user in enumerate(crowd["users"])]
        with chores.in_background(env, folder) if options.busy else nullcontext():
            result = drive(users, options.seconds, options.warm_up, pids)
    for line in [line for line in node.output().splitlines() if '"level": "error"' in line][:5]:
        print(line, file=sys.stderr)
    if options.budget_lock:
        held = site.call(env, "budget_lock", crowd["campaign"])
        print(f"An answer holds the budget's row for just under {held['ms']:.2f} ms.")
    if options.audit:
        print(command(env, "audit").stdout.strip())
    return result


def measure_label_studio(options: argparse.Namespace, segments: int, server: Postgres, folder: Path) -> Result:
    label_studio.install(options.peer_folder)
    database = site.new_database(server)
    with label_studio.serving(options.peer_folder, database, folder, options.workers, options.threads) as (port, pid):
        users = label_studio.prepare(port, segments, options.users)
        site.execute(database, "VACUUM ANALYZE")
        return drive(users, options.seconds, options.warm_up, {"web": pid, "db": server.pid})


def report(name: str, segments: int, result: Result, peer: Result | None = None) -> None:
    parts = [result.cpu_ms.get(part, 0) for part in ("web", "jobs", "db")]
    figures = [result.per_second, sum(parts), *parts]
    cells = [f"{figure:.1f}" for figure in figures] + [f"{result.median_ms:.0f}", f"{result.p99_ms:.0f}"]
    ratio = f"{result.per_second / peer.per_second:.1f}" if peer else ""
    row = COLUMNS.format(name, f"{segments:,}", *cells, result.without_work, result.errors.total(), ratio)
    errors = [f"  {times} × {error}" for error, times in result.errors.most_common(3)]
    # One write, since sizes that run at once end at once.
    print("".join(f"{line}\n" for line in [row, *errors]), end="", flush=True)


def measure(options: argparse.Namespace, size: Size) -> int:
    """Returns the number of errors."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="crowdplatform-load-")))
        tuning = {"shared_buffers": "2GB", "max_wal_size": "8GB"}
        server = None if options.sqlite else stack.enter_context(scratch_postgres(**tuning))
        peer, errors = None, 0
        if options.label_studio:
            peer = measure_label_studio(options, size.segments, server, folder)
            report("Label Studio", size.segments, peer)
        for way in options.through:
            result = measure_ours(options, way, size, server, folder)
            report(f"{way}, old" if size.finished or size.history else way, size.segments, result, peer)
            errors += result.errors.total()
    return errors


def main() -> int:
    options = parse_options()
    print(COLUMNS.format(*HEADINGS), flush=True)
    built = Barrier(len(options.segments) if options.at_once else 1, timeout=3 * LONGEST_SECONDS)
    *earlier, last = options.segments
    sizes = [
        *(Size(segments, 0, 0, built) for segments in earlier),
        Size(last, options.finished, options.history, built),
    ]
    with ThreadPoolExecutor(built.parties) as pool:
        errors = sum((pool.map if options.at_once else map)(partial(measure, options), sizes))
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
