"""Users without think time, and what their work costs the servers."""

import gzip
import statistics
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException

import psutil

# One judgment. False means that there was no work just then.
Step = Callable[[], bool]
# A connection stays with one web process, and those made as the server starts may all reach the same one.
CONNECTION_SECONDS = 3
# Before a user with no work asks again. The work page waits five.
WAIT_SECONDS = 2


class UnavailableError(Exception):
    """The request may or may not have been carried out, and may be sent again."""


class RefusedError(Exception):
    pass


class Connection:
    """A kept-alive connection. `requests` would take a tenth of the cores that the servers need."""

    def __init__(self, port: int, headers: dict[str, str]) -> None:
        self.http = HTTPConnection("127.0.0.1", port, timeout=120)
        self.headers = {"Accept-Encoding": "gzip", **headers}
        self.opened_at = time.monotonic()

    def send(self, method: str, path: str, body: str | None = None) -> str:
        if time.monotonic() - self.opened_at > CONNECTION_SECONDS:
            self.http.close()
            self.opened_at = time.monotonic()
        try:
            self.http.request(method, path, body and body.encode(), self.headers)
            response = self.http.getresponse()
            content = response.read()
        except (OSError, HTTPException) as error:
            self.http.close()
            raise UnavailableError(type(error).__name__) from error
        text = (gzip.decompress(content) if response.getheader("Content-Encoding") else content).decode()
        if response.status in (502, 503, 504):
            raise UnavailableError(response.status)
        if response.status >= 300:
            raise RefusedError(f"{response.status} {text[:200]}")
        return text


@dataclass
class Result:
    judgments: int
    per_second: float
    # CPU for each judgment, by part of the system.
    cpu_ms: dict[str, float]
    median_ms: float
    p99_ms: float
    without_work: int
    errors: Counter[str]


def cpu_seconds(pid: int) -> float:
    """Of a process and all below it, living or ended."""
    total = 0.0
    root = psutil.Process(pid)
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def drive(users: Sequence[Step], seconds: float, warm_up: float, pids: dict[str, int]) -> Result:
    """Errors count from the first request; everything else from the end of the warm-up."""
    stopping = threading.Event()
    steps: list[tuple[float, float, bool]] = []
    errors: list[str] = []

    def work(step: Step) -> None:
        while not stopping.is_set():
            began = time.monotonic()
            try:
                judged = step()
                steps.append((began, time.monotonic(), judged))
            except (UnavailableError, RefusedError) as error:
                errors.append(repr(error))
                judged = False
            if not judged:
                time.sleep(WAIT_SECONDS)

    def reading() -> tuple[float, dict[str, float]]:
        return time.monotonic(), {part: cpu_seconds(pid) for part, pid in pids.items()}

    with ThreadPoolExecutor(len(users)) as pool:
        workers = [pool.submit(work, user) for user in users]
        try:
            time.sleep(warm_up)
            start, before = reading()
            time.sleep(seconds)
            end, after = reading()
        finally:
            stopping.set()
    for worker in workers:
        worker.result()

    measured = [(1000 * (ended - began), judged) for began, ended, judged in steps if start <= ended < end]
    waits = sorted(wait for wait, judged in measured if judged)
    if not waits:
        raise SystemExit(f"No judgment was made in {seconds} s. Errors: {dict(Counter(errors))}")
    return Result(
        judgments=len(waits),
        per_second=len(waits) / (end - start),
        cpu_ms={part: 1000 * (after[part] - before[part]) / len(waits) for part in pids},
        median_ms=statistics.median(waits),
        p99_ms=waits[len(waits) * 99 // 100],
        without_work=len(measured) - len(waits),
        errors=Counter(errors),
    )
