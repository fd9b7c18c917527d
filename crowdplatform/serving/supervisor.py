"""Keeps the web server and the job runner going, and stops them together.

Each is a process group of its own. Its standard input is a pipe from here, and it stops when that pipe
closes, so that even a supervisor that is killed leaves nothing behind.
"""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

logger = logging.getLogger(__name__)

GRACE_SECONDS = 10
LONGEST_PAUSE_SECONDS = 15
# A service that ran this long was working, so its next start need not wait.
SETTLED_SECONDS = 5


class Service:
    def __init__(self, module: str, arguments: list[str], environment: dict[str, str]) -> None:
        self.name = module.rpartition(".")[2]
        # -P: a folder named like one of our packages in the working directory must not be imported.
        self.command = [sys.executable, "-P", "-m", module, *arguments]
        self.environment = environment
        self.process: subprocess.Popen[bytes] | None = None
        self.started_at = self.start_at = self.pause = 0.0

    def keep_running(self) -> None:
        now = time.monotonic()
        if self.process is None:
            if now >= self.start_at:
                self.started_at = now
                self.process = subprocess.Popen(
                    self.command, env=self.environment, stdin=subprocess.PIPE, start_new_session=True
                )
        elif self.process.poll() is not None:
            settled = now - self.started_at > SETTLED_SECONDS
            self.pause = 0 if settled else min(2 * self.pause + 0.25, LONGEST_PAUSE_SECONDS)
            self.start_at = now + self.pause
            logger.error("The %s process ended with code %s; starting it again.", self.name, self.process.returncode)
            self.ask_to_stop()
            self.finish()

    def ask_to_stop(self) -> None:
        if self.process and self.process.stdin:
            self.process.stdin.close()

    def finish(self) -> None:
        if self.process:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(GRACE_SECONDS + 1)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None


def supervise(services: list[Service], on_tick: Callable[[], None]) -> None:
    """Block until told to stop by Ctrl-C, SIGTERM or a closed terminal."""
    received: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Under nohup, a closed terminal is no reason to stop.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, frame: received.append(number))
    try:
        while not received:
            for service in services:
                service.keep_running()
            on_tick()
            time.sleep(0.2)
    finally:
        for service in services:
            service.ask_to_stop()
        for service in services:
            service.finish()


def stop_with_supervisor(stop: Callable[[], None]) -> None:
    """For a service: call `stop` when the supervisor's pipe closes, and end by force if that takes too long."""

    def watch() -> None:
        os.read(0, 1)
        stop()
        time.sleep(GRACE_SECONDS)
        os.killpg(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
