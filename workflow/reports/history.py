"""The burn-down: segments and money left, from the start of work until now."""

from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate

from django.db.models import Aggregate, Case, Count, Expression, QuerySet, Sum, Value, When

from marketplace import clock
from marketplace.models import Campaign, SegmentStatus
from workflow.reports import tallies
from workflow.reports.progress import Progress

STEPS = 48


@dataclass(frozen=True)
class Moment:
    at: datetime
    # Not yet accepted.
    segments_left: int
    spent: int


def burn_down(campaign: Campaign, progress: Progress) -> list[Moment]:
    """Empty until somebody has been paid. Once nothing is open, it ends with the last payment."""
    paid_at = campaign.ledger.order_by("pk").values_list("created_at", flat=True)
    start = paid_at.first()
    if not start:
        return []
    accepted = campaign.segments.filter(status=SegmentStatus.ACCEPTED)
    end = clock.now() if progress.open else paid_at.reverse()[0]
    if end <= start:
        return []
    times = [start + (end - start) * step / STEPS for step in range(STEPS + 1)]
    done = _running_totals(accepted, "settled_at", Count("pk"), times)
    parts = [_running_totals(part, "created_at", Sum("amount"), times) for part in tallies.payments(campaign)]
    spent = map(sum, zip(*parts, strict=True))
    return [Moment(at, progress.total - count, paid) for at, count, paid in zip(times, done, spent, strict=True)]


def _running_totals(rows: QuerySet, field: str, total: Aggregate, times: list[datetime]) -> list[int]:
    """The total up to each time; the last takes in all that is later."""
    by_step = dict(rows.annotate(step=_step(field, times, 0, len(times) - 1)).values_list("step").annotate(sum=total))
    return list(accumulate(int(by_step.get(step, 0)) for step in range(len(times))))


def _step(field: str, times: list[datetime], first: int, last: int) -> Expression:
    """A binary search in SQL. On SQLite, truncating dates would call Python for every row."""
    if first == last:
        return Value(first)
    middle = (first + last) // 2
    earlier = When(**{f"{field}__lt": times[middle]}, then=_step(field, times, first, middle))
    return Case(earlier, default=_step(field, times, middle + 1, last))
