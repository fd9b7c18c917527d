"""Translators' quality: their ranks, and figures 4.1 and 4.2 of Gao (2015).

A translation's quality is its score under best-of, and under cycles 1 if accepted and 0 if rejected.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean, median
from typing import Any

from django.db.models import Avg, Case, Count, Exists, F, OuterRef, Q, QuerySet, When, Window
from django.db.models.functions import RowNumber

from marketplace.models import Campaign, Method, Segment, SegmentStatus
from ranking.models import TranslatorRank
from translation.models import TranslationStatus
from workflow.reports.progress import translations_of

LEAST_TO_RANK = 3
# Pulls a short record towards the average, so that three of three does not outrank 95 of 100.
PRIOR_TRANSLATIONS = 5
TIMELINE_TRANSLATIONS = 10_000


@dataclass(frozen=True)
class Tick:
    at: datetime
    is_good: bool


@dataclass(frozen=True)
class Bubble:
    member_id: int
    early_rank: int
    overall_rank: int
    translations: int


@dataclass(frozen=True)
class Record:
    """One worker's translations. Those are `decided` that were judged, or passed over for another."""

    written: int = 0
    accepted: int = 0
    decided: int = 0
    judged: int = 0
    quality: float = 0


Records = dict[int, Record]


def _quality(campaign: Campaign) -> F | Case:
    """Null until the translation is judged."""
    if campaign.method == Method.BEST_OF:
        return F("score")
    return Case(When(status=TranslationStatus.ACCEPTED, then=1.0), When(status=TranslationStatus.REJECTED, then=0.0))


def _judged(campaign: Campaign) -> QuerySet[Any]:
    return translations_of(campaign).annotate(quality=_quality(campaign)).filter(quality__isnull=False)


def records(campaign: Campaign) -> Records:
    """By member id. This reads every translation, so pass the result on."""
    passed_over = Exists(Segment.objects.filter(pk=OuterRef("segment"), status=SegmentStatus.ACCEPTED))
    rows = (
        translations_of(campaign)
        .values_list("member")
        .annotate(
            written=Count("pk"),
            accepted=Count("pk", filter=Q(status=TranslationStatus.ACCEPTED)),
            decided=Count("pk", filter=~Q(status=TranslationStatus.PENDING) | passed_over),
            judged=Count(_quality(campaign)),
            quality=Avg(_quality(campaign), default=0.0),
        )
    )
    return {member: Record(*figures) for member, *figures in rows}


def _rankable(found: Records) -> dict[int, tuple[float, int]]:
    return {member: (one.quality, one.judged) for member, one in found.items() if one.judged >= LEAST_TO_RANK}


def _places(means: dict[int, tuple[float, int]]) -> dict[int, int]:
    """From 1, the best, given each one's mean quality and count."""
    if not means:
        return {}
    average = fmean(mean for mean, _ in means.values())
    merit = {
        member: (mean * count + average * PRIOR_TRANSLATIONS) / (count + PRIOR_TRANSLATIONS)
        for member, (mean, count) in means.items()
    }
    best_first = sorted(merit, key=lambda member: (-merit[member], member))
    return {member: place for place, member in enumerate(best_first, 1)}


def ranks(campaign: Campaign, found: Records) -> dict[int, int]:
    """The places by which translators are filtered, where there are any; otherwise places by quality."""
    ranked = TranslatorRank.objects.filter(standing__campaign=campaign).values_list("standing__member", "place")
    return {member: place for member, place in ranked if place} or _places(_rankable(found))


def timeline(campaign: Campaign) -> dict[int, list[Tick]]:
    """The latest translations by author. Good means accepted, or scored above the median."""
    rows = list(
        _judged(campaign).order_by("-pk").values_list("member", "created_at", "quality")[:TIMELINE_TRANSLATIONS]
    )
    bar = median(quality for *_, quality in rows) if rows and campaign.method == Method.BEST_OF else 0.5
    ticks = defaultdict(list)
    for member, at, quality in reversed(rows):
        ticks[member].append(Tick(at, quality > bar))
    return dict(ticks)


def bubbles(campaign: Campaign, found: Records) -> list[Bubble]:
    """Each translator's rank on their first `first_k` translations, against their rank on all.

    At most half of a record counts as early, or a short one would agree with itself.
    """
    ranked = _rankable(found)
    numbered = _judged(campaign).annotate(nth=Window(RowNumber(), partition_by="member", order_by="pk"))
    firsts = defaultdict(list)
    for member, nth, quality in numbered.filter(nth__lte=campaign.first_k).values_list("member", "nth", "quality"):
        if member in ranked and nth <= ranked[member][1] / 2:
            firsts[member].append(quality)
    early = _places({member: (fmean(qualities), len(qualities)) for member, qualities in firsts.items()})
    overall = _places(ranked)
    return [Bubble(member, early[member], overall[member], ranked[member][1]) for member in early]
