"""Moving a segment between statuses, which keeps its tasks and the count under way in step."""

from django.db.models import QuerySet

from marketplace import budget, clock, compiled, queue
from marketplace.models import UNDER_WAY, UNSTARTED, Campaign, Segment, SegmentStatus
from marketplace.queue import Wanted


def lock(campaign: Campaign, segment_id: int) -> Segment:
    """Every decision about a segment is taken under this lock, so two last votes settle it once."""
    segment = compiled.get(Segment, segment_id, lock=True)
    segment.campaign = campaign
    return segment


def lock_first(campaign: Campaign, status: SegmentStatus, *, calibration_only: bool = False) -> Segment | None:
    segment = compiled.first(_first_free(campaign.pk, status=status, calibration_only=calibration_only))
    if segment:
        segment.campaign = campaign
    return segment


@compiled.select
def _first_free(campaign_id: int, *, status: SegmentStatus, calibration_only: bool) -> QuerySet[Segment]:
    calibration = Segment.objects.filter(campaign=campaign_id, status=status, calibration=True).order_by("pk")
    segments = calibration if calibration_only else in_order(campaign_id, status)
    return segments.select_for_update(no_key=True, skip_locked=True)[:1]


def in_order(campaign_id: int, status: SegmentStatus) -> QuerySet[Segment]:
    # Given a plain equality, PostgreSQL walks the ids instead of the status index, past every finished segment.
    return Segment.objects.filter(campaign=campaign_id, status__range=(status, status)).order_by("status", "pk")


def any_in(campaign: Campaign, *statuses: SegmentStatus) -> bool:
    return any(_first_id(campaign.pk, status=status) for status in statuses)


@compiled.select
def _first_id(campaign_id: int, *, status: SegmentStatus) -> QuerySet[Segment, int]:
    return in_order(campaign_id, status).values_list("pk", flat=True)[:1]


def move(
    segment: Segment,
    status: SegmentStatus,
    wanted: Wanted | None = None,
    explanation: str = "",
    *,
    wants_people: bool = False,
) -> None:
    """Give a locked segment its status, and the tasks that go with it."""
    queue.want(segment, wanted)
    if (segment.status, segment.explanation, segment.wants_people) == (status, explanation, wants_people):
        return
    is_open = status in UNDER_WAY
    change = is_open - (segment.status in UNDER_WAY)
    segment.status = status
    segment.explanation, segment.wants_people = explanation, wants_people
    segment.urgent = segment.urgent and is_open
    segment.settled_at = None if is_open or status in UNSTARTED else segment.settled_at or clock.now()
    compiled.save(segment, "status", "explanation", "wants_people", "urgent", "settled_at")
    budget.count_under_way(segment.campaign_id, change)
