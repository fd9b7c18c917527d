"""Deciding segments again in the background, after a change that touches many."""

from django.db.models import QuerySet

from marketplace.models import UNDER_WAY, Campaign, Segment, SegmentStatus
from marketplace.transactions import transactional
from workflow import jobs, weighing
from workflow.methods import rules_of

# Small, because on SQLite workers wait while a batch is written.
BATCH = 50
DECIDABLE = (*UNDER_WAY, SegmentStatus.ACCEPTED, SegmentStatus.STUCK)


def decide_again(campaign: Campaign, segments: QuerySet[Segment]) -> None:
    if segments.filter(status__in=DECIDABLE).update(pending=True):
        jobs.request(decide_pending, campaign.pk)


def revisit_stalled(campaign: Campaign) -> None:
    if stalled := weighing.stalled(campaign):
        decide_again(campaign, campaign.segments.filter(pk__in=stalled))


def decide_pending(campaign_id: int) -> None:
    for _ in jobs.turns(decide_pending, campaign_id):
        if not _decide_batch(campaign_id):
            return


@transactional
def _decide_batch(campaign_id: int) -> int:
    campaign = Campaign.objects.get(pk=campaign_id)
    batch = list(campaign.segments.filter(pending=True).select_for_update(no_key=True).order_by("pk")[:BATCH])
    Segment.objects.filter(pk__in=[segment.pk for segment in batch]).update(pending=False)
    rules_of(campaign).reconsider(campaign, [segment for segment in batch if segment.status in DECIDABLE])
    return len(batch)
