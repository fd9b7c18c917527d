"""Deciding segments again in the background, after a change that touches many."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Value

from marketplace.models import UNDER_WAY, Campaign, Role, Segment, SegmentStatus, Standing
from marketplace.transactions import transactional
from workflow import jobs
from workflow.methods import rules_of
from workflow.models import Recount

# Small, because on SQLite workers wait while a batch is written.
BATCH = 50
ANSWERS_A_BATCH = 500
DECIDABLE = (*UNDER_WAY, SegmentStatus.ACCEPTED, SegmentStatus.STUCK)


def decide_again(campaign: Campaign, segments: QuerySet[Segment]) -> None:
    if _mark(segments):
        jobs.request(decide_pending, campaign.pk)


def recount(standing: Standing) -> None:
    """Their answers have stopped or resumed counting. They may have given very many, so the job finds the segments."""
    if standing.role != Role.TRANSLATOR and _judgments(standing).exists():
        Recount.objects.create(campaign_id=standing.campaign_id, standing=standing)
        jobs.request(decide_pending, standing.campaign_id)


def unsettled_campaigns() -> QuerySet[Campaign]:
    """Those with segments to decide again, any of which may need more work."""
    recounts = Recount.objects.filter(campaign=OuterRef("pk"))
    pending = Segment.objects.filter(campaign=OuterRef("pk"), pending=True)
    return Campaign.objects.filter(Exists(recounts) | Exists(pending))


def is_unsettled(campaign: Campaign) -> bool:
    return unsettled_campaigns().filter(pk=campaign.pk).exists()


def doubts_accepted(campaign: Campaign) -> bool:
    """Whether a segment that stands as accepted may yet lose that."""
    return campaign.recounts.exists() or campaign.segments.filter(pending=True, status=SegmentStatus.ACCEPTED).exists()


def decide_pending(campaign_id: int) -> None:
    for _ in jobs.turns(decide_pending, campaign_id):
        if not (_recount_batch(campaign_id) or _decide_batch(campaign_id)):
            return


def _mark(segments: QuerySet[Segment]) -> int:
    return segments.filter(status__in=DECIDABLE).update(pending=True)


def _judgments(standing: Standing) -> QuerySet[Any]:
    return standing.votes.all() if standing.role == Role.VALIDATOR else standing.ballots.all()


@transactional
def _recount_batch(campaign_id: int) -> bool:
    due = Recount.objects.filter(campaign=campaign_id).select_for_update().order_by("pk").first()
    if not due:
        return False
    rest = _judgments(due.standing).filter(pk__gt=due.reached).order_by("pk")
    if due.standing.role == Role.VALIDATOR:
        # An accepted segment rests only on the votes for its own text.
        matters = Q(translation__chosen=True) | ~Q(translation__segment__status=SegmentStatus.ACCEPTED)
        rows = rest.annotate(matters=matters).values_list("pk", "translation__segment", "matters")
    else:
        rows = rest.annotate(matters=Value(True)).values_list("pk", "slate__segment", "matters")
    if batch := list(rows[:ANSWERS_A_BATCH]):
        _mark(Segment.objects.filter(pk__in=[segment for _, segment, matters in batch if matters]))
        Recount.objects.filter(pk=due.pk).update(reached=batch[-1][0])
    else:
        due.delete()
    return True


@transactional
def _decide_batch(campaign_id: int) -> int:
    campaign = Campaign.objects.get(pk=campaign_id)
    batch = list(campaign.segments.filter(pending=True).select_for_update(no_key=True).order_by("pk")[:BATCH])
    Segment.objects.filter(pk__in=[segment.pk for segment in batch]).update(pending=False)
    rules_of(campaign).reconsider(campaign, [segment for segment in batch if segment.status in DECIDABLE])
    return len(batch)
