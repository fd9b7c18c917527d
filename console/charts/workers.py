"""Figures 4.1 and 4.2 of Gao (2015), on a campaign's own translators."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from math import sqrt

from console.charts.plot import Axis, Dot, Path, Plot, line
from workflow.reports.quality import Bubble, Tick
from workflow.reports.workers import WorkerRow

MOST_STRIPS = 24
MOST_BUBBLES = 200
# Ticks closer than one column are drawn as one, in the colour of their majority.
COLUMNS = 125
SMALLEST_RADIUS, LARGEST_RADIUS = 3, 16


@dataclass(frozen=True)
class Strip:
    worker: WorkerRow
    good: int
    poor: int
    paths: list[Path]


@dataclass(frozen=True)
class Timeline:
    start: datetime
    end: datetime
    strips: list[Strip]
    left_out: int


def timeline(ticks: dict[int, list[Tick]], workers: dict[int, WorkerRow]) -> Timeline | None:
    """The busiest translators, best at the top. Ticks are spaced evenly, or nights would take most of the room."""
    shown = sorted(ticks.keys() & workers.keys(), key=lambda member: -len(ticks[member]))[:MOST_STRIPS]
    if not shown:
        return None
    times = sorted(tick.at for member in shown for tick in ticks[member])
    columns = {at: 100 * (COLUMNS * turn // len(times)) / COLUMNS for turn, at in enumerate(times)}
    strips = [_strip(workers[member], ticks[member], columns) for member in shown]
    strips.sort(key=lambda strip: (strip.worker.rank is None, strip.worker.rank, strip.worker.id))
    return Timeline(times[0], times[-1], strips, len(ticks) - len(shown))


def _strip(worker: WorkerRow, ticks: list[Tick], columns: dict[datetime, float]) -> Strip:
    lead: dict[float, int] = defaultdict(int)
    for tick in ticks:
        lead[columns[tick.at]] += 1 if tick.is_good else -1
    # Good ticks stand above the line and poor ones hang below, so colour is not needed to tell them apart.
    above = "".join(f"M{at:g} 0V1" for at, margin in lead.items() if margin >= 0)
    below = "".join(f"M{at:g} 1V2" for at, margin in lead.items() if margin <= 0)
    good = sum(tick.is_good for tick in ticks)
    return Strip(worker, good, len(ticks) - good, [Path("line done", above), Path("line lost", below)])


def bubbles(found: list[Bubble], workers: dict[int, WorkerRow], first_k: int) -> Plot | None:
    found = [bubble for bubble in found if bubble.member_id in workers]
    if len(found) < 2:
        return None
    last = max(max(bubble.early_rank, bubble.overall_rank) for bubble in found)
    marks: dict[float, str] = {rank: str(rank) for rank in (1, (last + 1) // 2, last)}
    margin = last / 14
    x, y = Axis(last + margin, 1 - margin, marks), Axis(last + margin, 1 - margin, marks, is_upright=True)
    largest_first = sorted(found, key=lambda bubble: -bubble.translations)[:MOST_BUBBLES]
    dots = [
        Dot(
            x.place(bubble.early_rank),
            y.place(bubble.overall_rank),
            round(max(LARGEST_RADIUS * sqrt(bubble.translations / largest_first[0].translations), SMALLEST_RADIUS), 1),
            f"{workers[bubble.member_id].name}: rank {bubble.early_rank} at first, {bubble.overall_rank} overall, "
            f"{bubble.translations:,} translations",
            "bubble",
        )
        for bubble in largest_first
    ]
    moved = sum(abs(bubble.early_rank - bubble.overall_rank) for bubble in found) / len(found)
    return Plot(
        f"{len(found):,} translators. Their early rank is on average {moved:.1f} places from their overall rank.",
        x,
        y,
        [line("line limit", x, y, [(last, last), (1, 1)])],
        dots,
        x_title=f"Rank on their first half, or first {first_k}",
        y_title="Rank on all their translations",
    )
