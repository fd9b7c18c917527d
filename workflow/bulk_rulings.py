"""One of the admin's decisions, applied to many segments."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from marketplace import flags
from marketplace.errors import Refused
from marketplace.models import UNDER_WAY, UNSTARTED, Flag, Segment, SegmentStatus, User
from translation.models import Translation, TranslationStatus
from workflow import rulings
from workflow.gold import MAX_UNITS

# Each is a transaction of its own, so that workers go on meanwhile, and one request does this many.
LIMIT = 500
# Accepting in bulk never overturns the admin's own rejection.
_ACCEPTABLE = Translation.objects.exclude(ruled=True, status=TranslationStatus.REJECTED)


@dataclass(frozen=True)
class Ruling:
    label: str
    past: str
    # It passes over other segments. Doing it again therefore takes up where the limit stopped it.
    applies_to: Q
    apply: Callable[[Segment, User | None], None]


@dataclass(frozen=True)
class Outcome:
    done: int
    # Left as they were, as a segment is that cannot be reopened while its translation is gold.
    refused: int
    has_more: bool


def _accept_best(segment: Segment, actor: User | None) -> None:
    """The rankers' or the model's favourite, or else the one that validators doubted least."""
    decision = segment.decisions.order_by("pk").last()
    by_merit = (F("confidence").desc(nulls_last=True), F("score").desc(nulls_last=True), "-cycle")
    found = list(_ACCEPTABLE.filter(segment=segment).order_by(*by_merit))
    rulings.accept(decision.best if decision and decision.best in found else found[0], actor)


def _drop(segment: Segment, actor: User | None) -> None:
    """Dropping is also the answer to any flag."""
    rulings.drop(segment, actor)
    flags.close_on_segment(segment, actor)


_UNSETTLED = Q(status__in=[*UNSTARTED, *UNDER_WAY, SegmentStatus.STUCK])
RULINGS = {
    "accept": Ruling(
        "Accept the best translation",
        "Accepted",
        _UNSETTLED & Q(Exists(_ACCEPTABLE.filter(segment=OuterRef("pk")))),
        _accept_best,
    ),
    "reopen": Ruling(
        "Reopen",
        "Reopened",
        Q(status__in=[SegmentStatus.ACCEPTED, SegmentStatus.STUCK, SegmentStatus.DROPPED]),
        rulings.reopen,
    ),
    "drop": Ruling("Drop", "Dropped", _UNSETTLED | Q(status=SegmentStatus.ACCEPTED), _drop),
    "close-flags": Ruling(
        "Close the flags",
        "Closed the flags on",
        Q(pk__in=Flag.objects.filter(closed_at=None).values("lease__segment")),
        flags.close_on_segment,
    ),
}


def apply(name: str, segments: QuerySet[Segment], actor: User | None = None) -> Outcome:
    if name not in RULINGS:
        raise Refused("bad_action", "Choose what to do with the segments.")
    ruling = RULINGS[name]
    # Those that are refused stay due, so they must not use up the limit. Each has a gold unit.
    due = list(segments.filter(ruling.applies_to).order_by("pk").values_list("pk", flat=True)[: MAX_UNITS + LIMIT + 1])
    done, refusals = 0, []
    for pk in due:
        if done == LIMIT:
            break
        try:
            ruling.apply(Segment.objects.select_related("campaign").get(pk=pk), actor)
            done += 1
        except Refused as refusal:
            refusals.append(refusal)
    if refusals and not done:
        raise refusals[0]
    return Outcome(done, len(refusals), len(due) > done + len(refusals))
