"""Time every page and API route, the audit, the periodic jobs and the admin's largest actions, slowest first.

    python -m benchmarks.pages [--postgres] [--small 1000] [--large 100000] [--top 40]

Each size gets a scratch database with a simulated campaign that is 90% finished. Times are wall time, with nothing
kept from an earlier visit. "Lock" is the longest write transaction, for which workers may have to wait.
"""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.loads import site
from tests.postgres import scratch_postgres


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--postgres", action="store_true", help="instead of SQLite")
    parser.add_argument("--small", type=int, default=1_000, metavar="SEGMENTS")
    parser.add_argument("--large", type=int, default=100_000, metavar="SEGMENTS")
    parser.add_argument("--top", type=int, help="print only so many of the slowest")
    options = parser.parse_args()
    with ExitStack() as stack:
        server = stack.enter_context(scratch_postgres(max_wal_size="8GB")) if options.postgres else None

        def measure(segments: int) -> dict:
            with tempfile.TemporaryDirectory() as home:
                env = site.environment(Path(home), site.new_database(server) if server else "")
                return site.call(env | {"CROWDPLATFORM_JSON_LOGS": "false"}, "tour", segments)

        small, large = measure(options.small), measure(options.large)
    for name, run in (("Small", small), ("Large", large)):
        print(f"{name}: {run['segments']:,} segments and {run['answers']:,} answers")
    print(f"{'small ms':>9}{'large ms':>10}{'ratio':>7}{'lock ms':>9}  {len(large['times'])} timed")
    for name, (took, lock) in sorted(large["times"].items(), key=lambda row: -row[1][0])[: options.top]:
        before = small["times"][name][0]
        print(f"{before:9.0f}{took:10.0f}{took / before:7.1f}{f'{lock:.0f}' if lock else '':>9}  {name}")


if __name__ == "__main__":
    main()
