"""The time, as the platform sees it. Simulations and tests move it; a live site never does."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta


@dataclass
class VirtualClock:
    time: datetime

    def advance(self, by: timedelta) -> None:
        self.time += by


_virtual: ContextVar[VirtualClock | None] = ContextVar("virtual_clock", default=None)


def now() -> datetime:
    clock = _virtual.get()
    return clock.time if clock else datetime.now(UTC)


@contextmanager
def virtual(start: datetime | None = None) -> Iterator[VirtualClock]:
    """Stop the time in this thread, so that it moves only by `advance`."""
    clock = VirtualClock(start or now())
    token = _virtual.set(clock)
    try:
        yield clock
    finally:
        _virtual.reset(token)
