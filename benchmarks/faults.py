"""Kill processes, crash PostgreSQL and fill SQLite's disk under load, then check that nothing was lost.

    python benchmarks/faults.py --faults 52 --segments-a-fault 22 [--sqlite]

Every fault strikes while answers are flowing. Then the campaign must finish, with each acknowledged answer stored
once and paid once, and `audit` must pass. The full disk is a small tmpfs, which takes root to mount.
"""

import argparse
import os
import random
import signal
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from decimal import Decimal
from pathlib import Path

import psutil

from benchmarks.loads import site
from benchmarks.loads.driver import UnavailableError
from benchmarks.loads.workers import ApiWorker
from tests.postgres import scratch_postgres
from tests.processes import free_port, wait_until
from tests.site import command, serving

USERS, TRANSLATORS = 12, 3
ANSWERS_BETWEEN_FAULTS = 40
# Generous, because a job that died with its process waits for a sweep.
PATIENCE_SECONDS = 240


class Trial:
    def __init__(self, env: dict[str, str], folder: Path, seed: int) -> None:
        # A node that is killed leaves its scratch folder behind.
        self.env, self.folder, self.port = {**env, "TMPDIR": str(folder)}, folder, free_port()
        self.chance = random.Random(seed)
        self.running = ExitStack()
        self.workers: list[ApiWorker] = []
        self.retries: Counter[str] = Counter()
        self.stopping = threading.Event()

    def start_node(self) -> None:
        self.node = self.running.enter_context(serving(self.env, self.folder, "--workers", "2", port=self.port))

    def kill_one(self, name: str) -> None:
        service = wait_until(lambda: self.node.service(name))
        with suppress(psutil.NoSuchProcess):
            self.chance.choice([service, *service.children(recursive=True)]).kill()

    def kill_node(self) -> None:
        """Every process at once, as in a power cut."""
        services = psutil.Process(self.node.process.pid).children()
        self.node.process.send_signal(signal.SIGSTOP)
        for service in services:
            with suppress(ProcessLookupError):
                os.killpg(service.pid, signal.SIGKILL)
        self.node.process.kill()
        self.running.close()
        self.start_node()

    def fill_disk(self) -> None:
        """Keep the disk full until workers are turned away for it."""
        filler, refused = Path(self.env["CROWDPLATFORM_HOME"]) / "filler", self.retries["503"]
        with filler.open("wb", buffering=0) as file:

            def top_up() -> bool:
                with suppress(OSError):
                    while True:
                        file.write(bytes(4096))
                return self.retries["503"] >= refused + USERS

            wait_until(top_up, PATIENCE_SECONDS)
        filler.unlink()

    def work(self, worker: ApiWorker) -> None:
        while not self.stopping.is_set():
            try:
                if not worker.step():
                    time.sleep(0.2)
            except UnavailableError as error:
                self.retries[str(error)] += 1
                time.sleep(0.2)

    def answers(self) -> int:
        return sum(len(worker.acknowledged) for worker in self.workers)

    def run(self, faults: list[Callable[[], None]], segments: int) -> dict:
        # With a head start, the last segments would wait half an hour for the best workers.
        plan = {"segments": segments, "users": USERS, "translators": TRANSLATORS, "head_start_minutes": 0}
        crowd = site.call(self.env, "population", plan)
        self.workers = [ApiWorker(self.port, crowd["campaign"], *user) for user in enumerate(crowd["users"])]
        self.start_node()
        with self.running, ThreadPoolExecutor(USERS) as pool:
            threads = [pool.submit(self.work, worker) for worker in self.workers]

            def wait_for(condition: Callable[[], object]) -> None:
                # A thread ends early only on a reply that is neither a success nor a "try again".
                wait_until(lambda: any(one.done() and one.result() for one in threads) or condition(), PATIENCE_SECONDS)

            def wait_for_more_answers(how_many: int) -> None:
                goal = self.answers() + how_many
                wait_for(lambda: self.answers() >= goal or self.is_idle())

            try:
                wait_for_more_answers(15 * USERS)
                # Their suspension gives the job runner segments to decide again.
                self.workers[-1].says_only_yes = True
                for fault in faults:
                    wait_for_more_answers(ANSWERS_BETWEEN_FAULTS)
                    assert not self.is_idle(), "the campaign ended before the faults did"
                    fault()
                while not self.is_idle():
                    wait_for_more_answers(ANSWERS_BETWEEN_FAULTS)
                wait_for(lambda: self.is_idle() and self.is_settled())
            except AssertionError as error:
                error.add_note(self.describe())
                raise
            finally:
                self.stopping.set()
        return self.check()

    def describe(self) -> str:
        idle = [worker.idle_because for worker in self.workers]
        errors = [line[-600:] for line in self.node.output().splitlines() if '"level": "info"' not in line]
        return "\n".join([f"{self.answers()} answers; idle: {idle}; retries: {dict(self.retries)}", *errors[-8:]])

    def is_idle(self) -> bool:
        """With a segment stuck for the admin, workers are not told that the campaign is finished."""
        return all(worker.idle_because in ("finished", "nothing_left", "suspended") for worker in self.workers)

    def is_settled(self) -> bool:
        records = site.call(self.env, "records", None)
        return not records["pending"] and records["segments"].keys() <= {"accepted", "stuck"}

    def check(self) -> dict:
        records = site.call(self.env, "records", None)
        acknowledged = {
            lease: {"text": answer.get("text"), "is_yes": answer.get("is_yes")}
            for worker in self.workers
            for lease, answer in worker.acknowledged.items()
        }
        assert records["answers"] == acknowledged, "the stored answers differ from the acknowledged ones"
        promised = sum(Decimal(amount) for worker in self.workers for amount in worker.paid.values())
        assert records["ledger"] == promised * 10**6, "the ledger differs from the receipts"
        command(self.env, "audit")
        return {"answers": len(acknowledged), "segments": records["segments"], "retries": dict(self.retries)}


@contextmanager
def small_disk(folder: Path) -> Iterator[None]:
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=128m", "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def run_faults(how_many: int, sqlite: bool, seed: int = 0, *, segments_a_fault: int) -> dict:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="crowdplatform-faults-")))
        (home := folder / "home").mkdir()
        server = None if sqlite else stack.enter_context(scratch_postgres())
        trial = Trial(site.environment(home, server.url if server else ""), folder, seed)
        kinds = {
            "web process killed": lambda: trial.kill_one("web"),
            "job process killed": lambda: trial.kill_one("jobs"),
            "node killed": trial.kill_node,
        }
        if server:
            kinds["PostgreSQL crashed"] = server.crash_and_restart
        else:
            stack.enter_context(small_disk(home))
            kinds["disk full"] = trial.fill_disk
        names = (list(kinds) * how_many)[:how_many]
        trial.chance.shuffle(names)
        return {
            "faults": dict(Counter(names)),
            **trial.run([kinds[name] for name in names], segments_a_fault * how_many),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--faults", type=int, default=60)
    parser.add_argument("--sqlite", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--segments-a-fault", type=int, default=50, help="enough that the work outlasts the faults")
    options = parser.parse_args()
    started = time.monotonic()
    for name, figure in run_faults(
        options.faults, options.sqlite, options.seed, segments_a_fault=options.segments_a_fault
    ).items():
        print(f"{name}: {figure}")
    print(f"Nothing lost or doubled, and the audit passed, in {time.monotonic() - started:.0f} s.")
