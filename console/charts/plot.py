"""The shapes that console/parts/plot.html draws, and the axes that place them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import ceil, floor, log10

from django.utils.timezone import localtime


@dataclass(frozen=True)
class Tick:
    at: float
    label: str


@dataclass(frozen=True)
class Axis:
    """`low` is at the left, or at the bottom of an upright axis."""

    low: float
    high: float
    marks: dict[float, str]
    is_upright: bool = False

    def place(self, value: float) -> float:
        share = (value - self.low) / ((self.high - self.low) or 1)
        return round(100 * (1 - share if self.is_upright else share), 2)

    @property
    def ticks(self) -> list[Tick]:
        return [Tick(self.place(value), label) for value, label in self.marks.items()]


@dataclass(frozen=True)
class Path:
    style: str
    outline: str


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    radius: float
    title: str
    style: str = ""


@dataclass(frozen=True)
class Plot:
    """`summary` says in words what the picture shows."""

    summary: str
    x: Axis
    y: Axis
    paths: list[Path] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)
    x_title: str = ""
    y_title: str = ""


def line(style: str, x: Axis, y: Axis, points: Iterable[tuple[float, float]]) -> Path:
    return Path(style, "M" + "L".join(f"{x.place(across):g} {y.place(up):g}" for across, up in points))


def number_axis(
    low: float, high: float, label: Callable[[float], str], *, least_step: float = 1, is_upright: bool = False
) -> Axis:
    """From one round number to another, in about four steps."""
    rough = max((high - low) / 4, least_step)
    unit = 10 ** floor(log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough * 0.9)
    first = floor(low / step)
    values = [step * n for n in range(first, max(ceil(high / step), first + 1) + 1)]
    return Axis(values[0], values[-1], {value: label(value) for value in values}, is_upright)


def time_axis(start: datetime, end: datetime) -> Axis:
    span = end - start

    def label(moment: datetime) -> str:
        if span < timedelta(days=1):
            return f"{moment:%H:%M %Z}"
        day = f"{moment.day} {moment:%b}"
        return f"{day} {moment:%H:%M}" if span < timedelta(days=3) else f"{day} {moment:%Y}" if span.days > 300 else day

    moments = map(localtime, (start, start + span / 2, end))
    return Axis(start.timestamp(), end.timestamp(), {moment.timestamp(): label(moment) for moment in moments})


@dataclass(frozen=True)
class Slice:
    label: str
    value: float
    style: str
    start: float
    width: float


def slices(whole: float, *parts: tuple[str, float, str]) -> list[Slice]:
    """The parts of one bar, side by side, each given as label, value and style."""
    found, start = [], 0.0
    for label, value, style in parts:
        width = 100 * value / whole if whole else 0
        found.append(Slice(label, value, style, round(start, 2), round(width, 2)))
        start += width
    return found
