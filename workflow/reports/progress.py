"""How far along a campaign is."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from marketplace.models import UNDER_WAY, UNSTARTED, Campaign, Segment, SegmentStatus
from translation.models import Translation, TranslationStatus
from workflow import deciding


@dataclass(frozen=True)
class Progress:
    """Counts of segments. Copies take their originals' results, so they are no part of the total."""

    waiting: int
    in_progress: int
    accepted: int
    stuck: int
    dropped: int
    copies: int
    # Some are being decided again, and may need more work.
    is_unsettled: bool = False

    @property
    def open(self) -> int:
        return self.waiting + self.in_progress

    @property
    def is_done(self) -> bool:
        return not (self.open or self.stuck or self.is_unsettled)

    @property
    def total(self) -> int:
        return self.open + self.accepted + self.stuck

    @property
    def accepted_share(self) -> float:
        return self.accepted / self.total if self.total else 0

    @classmethod
    def of(cls, by_status: Counter[str], is_unsettled: bool = False) -> "Progress":
        return cls(
            waiting=sum(by_status[status] for status in UNSTARTED),
            in_progress=sum(by_status[status] for status in UNDER_WAY),
            accepted=by_status[SegmentStatus.ACCEPTED],
            stuck=by_status[SegmentStatus.STUCK],
            dropped=by_status[SegmentStatus.DROPPED],
            copies=by_status[SegmentStatus.COPY],
            is_unsettled=is_unsettled,
        )


@dataclass(frozen=True)
class Cycle:
    """What became of the segments' first translations, or their second, and so on."""

    number: int
    translations: int
    kept: int
    rejected: int
    decided_by_votes: int

    @property
    def other(self) -> int:
        """Undecided, or under best-of not the best."""
        return self.translations - self.kept - self.rejected


def progress(campaign: Campaign) -> Progress:
    return progress_of_each([campaign])[campaign]


def progress_of_each(campaigns: list[Campaign]) -> dict[Campaign, Progress]:
    counts: dict[int, Counter[str]] = {campaign.pk: Counter() for campaign in campaigns}
    unsettled = set(deciding.unsettled_campaigns().filter(pk__in=counts).values_list("pk", flat=True))
    rows = Segment.objects.filter(campaign__in=campaigns).values_list("campaign", "status").annotate(count=Count("*"))
    for campaign_id, status, count in rows:
        counts[campaign_id][status] = count
    return {campaign: Progress.of(counts[campaign.pk], campaign.pk in unsettled) for campaign in campaigns}


def translations_of(campaign: Campaign) -> QuerySet[Translation]:
    """The workers' translations. Going by their authors passes over the segments that have none."""
    return Translation.objects.filter(member__campaign=campaign)


def funnel(campaign: Campaign) -> list[Cycle]:
    rows = (
        translations_of(campaign)
        .values_list("cycle")
        .annotate(
            all=Count("pk"),
            kept=Count("pk", filter=Q(chosen=True)),
            rejected=Count("pk", filter=Q(status=TranslationStatus.REJECTED)),
            decided_by_votes=Count("confidence", filter=~Q(status=TranslationStatus.PENDING)),
        )
        .order_by("cycle")
    )
    return [Cycle(*row) for row in rows]
