"""A late joiner's first k translations: paid ones of settled segments with references, beyond the usual cap."""

from django.db.models import Exists, OuterRef

from marketplace import clock, leases, segments
from marketplace.models import (
    UNSTARTED,
    Lease,
    LeaseKind,
    Role,
    SegmentStatus,
    Standing,
    Task,
    TaskState,
)
from ranking.models import TranslatorRank
from translation.models import Translation
from workflow.quality import calibration

# No cycle or round has this number.
SUBJECT = -1


def lease(standing: Standing, keep: int) -> Lease | None:
    """A trial, if they need one and the budget has its price beyond `keep`. It looks like any other task."""
    segment_id = _segment_for(standing)
    if not segment_id:
        return None
    campaign = standing.member.campaign
    task = Task.objects.create(
        campaign=campaign, segment_id=segment_id, role=Role.TRANSLATOR, subject=SUBJECT, queued_at=clock.now()
    )
    taken = leases.take(standing, LeaseKind.TASK, campaign.translation_price, task=task, keep=keep)
    if not taken:
        task.delete()
        return None
    # Its holder may answer and is paid; if they do not, nobody else is asked.
    Task.objects.filter(pk=task.pk).update(state=TaskState.CANCELLED)
    return taken


def applies_to(standing: Standing) -> bool:
    """A rank is worth paying for only where it can filter."""
    return standing.role == Role.TRANSLATOR and standing.member.campaign.keep_top_percent < 100


def _segment_for(standing: Standing) -> int | None:
    campaign = standing.member.campaign
    if TranslatorRank.objects.filter(pk=standing.pk, reference_count__gte=campaign.first_k).exists():
        return None
    referenced = calibration.segments_of(campaign).filter(calibration.HAS_REFERENCE)
    # While some have yet to start, ordinary work ranks them. With nothing left to start, a rank is of no use.
    if referenced.filter(status=SegmentStatus.WAITING).exists() or not segments.any_in(campaign, *UNSTARTED):
        return None
    lacking = campaign.first_k - Translation.objects.filter(member=standing.member_id, segment__in=referenced).count()
    own = Lease.objects.filter(member=standing.member_id)
    # Whoever has voted on a segment, ranked it or had it as gold has seen how others translate it.
    unmet = referenced.filter(
        ~Exists(own.filter(segment=OuterRef("pk"))),
        ~Exists(own.filter(gold__segment=OuterRef("pk"))),
        status=SegmentStatus.ACCEPTED,
    )
    # Everyone gets the same segments, so that their scores can be compared.
    ids = list(unmet.order_by("pk").values_list("pk", flat=True)[: max(lacking, 0)])
    return ids[0] if ids and len(ids) == lacking else None
