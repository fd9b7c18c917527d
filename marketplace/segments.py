"""Moving a segment between statuses, which keeps its tasks and the count under way in step."""

from django.db.models import F

from marketplace import clock, queue
from marketplace.models import UNDER_WAY, UNSTARTED, Budget, Campaign, Segment, SegmentStatus
from marketplace.queue import Wanted


def lock(campaign: Campaign, segment_id: int) -> Segment:
    """Every decision about a segment is taken under this lock, so two last votes settle it once."""
    return campaign.segments.select_for_update(no_key=True).get(pk=segment_id)


def lock_first(campaign: Campaign, status: SegmentStatus) -> Segment | None:
    return (
        campaign.segments.filter(status=status).select_for_update(no_key=True, skip_locked=True).order_by("pk").first()
    )


def move(segment: Segment, status: SegmentStatus, wanted: Wanted | None = None, explanation: str = "") -> None:
    """Give a locked segment its status, and the tasks that go with it."""
    queue.want(segment, wanted)
    if (segment.status, segment.explanation) == (status, explanation):
        return
    is_open = status in UNDER_WAY
    change = is_open - (segment.status in UNDER_WAY)
    segment.status = status
    segment.explanation = explanation
    segment.urgent = segment.urgent and is_open
    segment.settled_at = None if is_open or status in UNSTARTED else segment.settled_at or clock.now()
    segment.save(update_fields=["status", "explanation", "urgent", "settled_at"])
    if change:
        Budget.objects.filter(pk=segment.campaign_id).update(under_way=F("under_way") + change)
