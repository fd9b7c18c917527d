"""Measuring the corpus's precision on a random sample, as the paper did with a native speaker."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from marketplace import clock, events
from marketplace.errors import Refused
from marketplace.models import Action, Campaign, SegmentStatus, User
from marketplace.transactions import transactional
from marketplace.typed import MAX_REASON, storable
from translation.models import Translation
from validation.statistics import wilson
from workflow.trust.models import AuditItem, AuditSample

MAX_SAMPLE = 2_000
# At 97% precision this gives about two points either way, however large the corpus.
ENOUGH = 300
# An audit confirms strangers' work once it has judged so many, or all that there were, and found this share right.
FEWEST_JUDGED, LEAST_RIGHT = 20, 0.9


@dataclass(frozen=True)
class Precision:
    """With its 95% interval, for the `population` of translations that were accepted at the draw."""

    judged: int
    right: int
    share: float
    low: float
    high: float
    population: int
    drawn_at: datetime


@dataclass(frozen=True)
class Progress:
    sample: AuditSample
    size: int
    precision: Precision | None


def advised_size(accepted: int) -> int:
    """The paper's fifth, but no more than is needed, nor so few that the interval says nothing."""
    return min(accepted, max(accepted // 5, 50), ENOUGH)


def accepted(campaign: Campaign) -> QuerySet[Translation]:
    return Translation.objects.filter(chosen=True, segment__campaign=campaign, segment__status=SegmentStatus.ACCEPTED)


def draw(campaign: Campaign, reviewer: str, size: int, actor: User | None = None) -> AuditSample:
    reviewer = storable(reviewer, 100).strip()
    if not reviewer or not 1 <= size <= MAX_SAMPLE:
        raise Refused("bad_sample", f"Name the reviewer, and choose from 1 to {MAX_SAMPLE:,} translations.")
    # Shuffling a large corpus takes a moment, so it stays outside the transaction.
    drawn = list(accepted(campaign).order_by("?").values_list("pk", flat=True)[:size])
    if not drawn:
        raise Refused("nothing_accepted", "No translation has been accepted yet.")
    return _store(campaign, reviewer, drawn, accepted(campaign).count(), actor)


@transactional
def _store(campaign: Campaign, reviewer: str, drawn: list[int], population: int, actor: User | None) -> AuditSample:
    sample = campaign.audit_samples.create(reviewer=reviewer, population=population)
    AuditItem.objects.bulk_create(
        AuditItem(sample=sample, translation_id=pk, position=position) for position, pk in enumerate(drawn, 1)
    )
    events.log(campaign, Action.AUDIT_DRAWN, actor, reviewer=reviewer, size=len(drawn))
    return sample


def judge(item: AuditItem, is_right: bool, note: str = "") -> None:
    """The reviewer may change their mind until the sample is closed. The corpus itself stays as it is."""
    still_open = AuditItem.objects.filter(pk=item.pk, sample__closed_at=None)
    if not still_open.update(is_right=is_right, note="" if is_right else storable(note, MAX_REASON)):
        raise Refused("audit_closed", _("This review has been closed."))


def close(sample: AuditSample) -> None:
    """Stop the reviewer's link from working. What they judged still counts."""
    AuditSample.objects.filter(pk=sample.pk, closed_at=None).update(closed_at=clock.now())


def samples(campaign: Campaign) -> list[Progress]:
    """Newest first."""
    rows = campaign.audit_samples.order_by("-pk").annotate(
        size=Count("items"),
        judged=Count("items", Q(items__is_right__isnull=False)),
        right=Count("items", Q(items__is_right=True)),
    )
    return [Progress(row, row.size, _precision(row, row.right, row.judged) if row.judged else None) for row in rows]


def _precision(sample: AuditSample, right: int, judged: int) -> Precision:
    return Precision(judged, right, right / judged, *wilson(right, judged), sample.population, sample.drawn_at)


def precision(campaign: Campaign) -> Precision | None:
    """From the newest finished sample, or else from the one that has got furthest."""
    begun = [(progress.precision, progress.size) for progress in samples(campaign) if progress.precision]
    finished = [measured for measured, size in begun if measured.judged == size]
    return finished[0] if finished else max((m for m, _size in begun), key=lambda m: m.judged, default=None)


def verdict(campaign: Campaign) -> Precision | None:
    """From the newest sample that has judged enough to confirm or doubt the corpus."""
    begun = (progress.precision for progress in samples(campaign) if progress.precision)
    return next((one for one in begun if one.judged >= min(FEWEST_JUDGED, one.population)), None)


def confirmed_until(campaign: Campaign) -> datetime | None:
    measured = verdict(campaign)
    return measured.drawn_at if measured and measured.share >= LEAST_RIGHT else None


def found_wrong(campaign: Campaign) -> QuerySet[AuditItem]:
    """Translations that a reviewer marked wrong and that are still in the corpus."""
    return AuditItem.objects.filter(
        sample__campaign=campaign,
        is_right=False,
        translation__chosen=True,
        translation__segment__status=SegmentStatus.ACCEPTED,
    )
