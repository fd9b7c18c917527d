"""A campaign's running counts. Counting a million segments once a minute is cheap, and for every decision is not."""

from django.db.models import Count

from marketplace.models import UNDER_WAY, UNSTARTED, Campaign, SegmentStatus
from marketplace.segments import any_in
from ranking.models import QualityState


def of(campaign: Campaign) -> QualityState:
    return QualityState.objects.filter(pk=campaign.pk).first() or QualityState(pk=campaign.pk)


def update(campaign: Campaign, **fields: object) -> None:
    QualityState.objects.update_or_create(pk=campaign.pk, defaults=fields)


def recount(campaign: Campaign) -> bool:
    """False, without counting, for a campaign that was already finished the last time."""
    was_finished = QualityState.objects.filter(pk=campaign.pk, was_finished=True).exists()
    if was_finished and not any_in(campaign, *UNSTARTED, *UNDER_WAY):
        return False
    counts = dict(campaign.segments.values_list("status").annotate(Count("pk")).order_by())
    still_open = sum(counts.get(status, 0) for status in (*UNSTARTED, *UNDER_WAY))
    settled = counts.get(SegmentStatus.ACCEPTED, 0) + counts.get(SegmentStatus.STUCK, 0)
    update(campaign, open_segments=still_open, settled_segments=settled, was_finished=not still_open)
    return True
