"""Choosing the segments that the model learns from, and saying how far they have come."""

from dataclasses import dataclass
from math import ceil

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet

from marketplace import clock
from marketplace.models import UNDER_WAY, UNSTARTED, Campaign, Method, Segment, SegmentStatus, StandingStatus
from ranking.limits import MIN_CALIBRATION
from ranking.models import Ballot
from translation.models import Reference, Translation
from workflow import ballots, patience
from workflow.quality import state

MOST_SEGMENTS = 2000
# The first model does not wait for the last few segments.
ENOUGH_SHARE = 0.8

HAS_REFERENCE = Exists(Reference.objects.filter(segment=OuterRef("pk")))


@dataclass(frozen=True)
class Progress:
    referenced: int
    open: int
    labelled: int
    # How many labelled segments the first model waits for.
    enough: int
    is_untried: bool
    # None has been settled for so long that the other segments stop waiting.
    is_stalled: bool

    @property
    def is_ready(self) -> bool:
        """Whether a first fit is worth trying."""
        return self.is_untried and self.labelled >= self.enough

    @property
    def model_is_coming(self) -> bool:
        return self.is_ready or (not self.is_stalled and self.open >= max(self.enough - self.labelled, 1))


def segments_of(campaign: Campaign) -> QuerySet[Segment]:
    return campaign.segments.filter(calibration=True)


def progress(campaign: Campaign) -> Progress:
    has_two = Exists(Translation.objects.filter(segment=OuterRef("pk"), cycle=2))
    has_ballot = Exists(Ballot.objects.filter(slate__segment=OuterRef("pk"), standing__status=StandingStatus.TRUSTED))
    counts = segments_of(campaign).aggregate(
        referenced=Count("pk", filter=Q(HAS_REFERENCE)),
        open=Count("pk", filter=Q(status__in=[*UNSTARTED, *UNDER_WAY])),
        labelled=Count("pk", filter=Q(has_two, HAS_REFERENCE | has_ballot, status=SegmentStatus.ACCEPTED)),
        moved_at=Max("settled_at"),
    )
    moved_at = counts.pop("moved_at") or campaign.launched_at or clock.now()
    planned = counts["open"] + counts["labelled"]
    enough = max(MIN_CALIBRATION, min(campaign.calibration_size, ceil(ENOUGH_SHARE * planned)))
    return Progress(
        **counts,
        enough=enough,
        is_untried=counts["labelled"] != state.of(campaign).tried_with,
        is_stalled=clock.now() - moved_at > patience.LONGEST_ABSENCE * patience.span(campaign),
    )


def plan(campaign: Campaign) -> None:
    """Mark the segments with references and, where those are too few for a model, others for the rankers."""
    marked = segments_of(campaign).count()
    referenced = Reference.objects.filter(segment__campaign=campaign, segment__calibration=False)
    usable = referenced.exclude(segment__status__in=[SegmentStatus.COPY, SegmentStatus.DROPPED])
    _mark(list(usable.values_list("segment", flat=True)[: max(MOST_SEGMENTS - marked, 0)]))
    if campaign.method != Method.BEST_OF or campaign.max_translations < 2:
        return
    done = progress(campaign)
    # Segments that went unranked are replaced only once there really are rankers.
    can_rank = ballots.has_rankers(campaign) if marked else ballots.expects_rankers(campaign)
    if done.referenced >= MIN_CALIBRATION or not can_rank:
        return
    if done.labelled >= max(ENOUGH_SHARE * campaign.calibration_size, MIN_CALIBRATION):
        return
    lacking = min(campaign.calibration_size - done.open - done.labelled, MOST_SEGMENTS - marked)
    for status in (SegmentStatus.SCORING, SegmentStatus.READY, SegmentStatus.TRANSLATING, SegmentStatus.WAITING):
        others = campaign.segments.filter(status=status, calibration=False).order_by("pk")
        lacking -= _mark(list(others.values_list("pk", flat=True)[: max(lacking, 0)]))


def _mark(ids: list[int]) -> int:
    return Segment.objects.filter(pk__in=ids).update(calibration=True) if ids else 0
