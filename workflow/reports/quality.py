"""Translators' quality: their ranks, and figures 4.1 and 4.2 of Gao (2015).

A translation's quality is its score under best-of, and under cycles 1 if accepted and 0 if rejected.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean, median
from typing import Any

from django.db.models import Avg, Case, Count, F, QuerySet, When, Window
from django.db.models.functions import RowNumber

from marketplace.models import Campaign, Method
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


def _judged(campaign: Campaign) -> QuerySet[Any]:
    if campaign.method == Method.BEST_OF:
        return translations_of(campaign).filter(score__isnull=False).annotate(quality=F("score"))
    verdict = Case(When(status=TranslationStatus.ACCEPTED, then=1.0), default=0.0)
    return translations_of(campaign).exclude(status=TranslationStatus.PENDING).annotate(quality=verdict)


def _records(campaign: Campaign) -> dict[int, tuple[float, int]]:
    rows = _judged(campaign).values_list("member").annotate(mean=Avg("quality"), count=Count("pk"))
    return {member: (mean, count) for member, mean, count in rows if count >= LEAST_TO_RANK}


def _places(records: dict[int, tuple[float, int]]) -> dict[int, int]:
    """From 1, the best."""
    if not records:
        return {}
    average = fmean(mean for mean, _ in records.values())
    merit = {
        member: (mean * count + average * PRIOR_TRANSLATIONS) / (count + PRIOR_TRANSLATIONS)
        for member, (mean, count) in records.items()
    }
    best_first = sorted(merit, key=lambda member: (-merit[member], member))
    return {member: place for place, member in enumerate(best_first, 1)}


def ranks(campaign: Campaign) -> dict[int, int]:
    """The places by which translators are filtered, where there are any; otherwise places by quality."""
    ranked = TranslatorRank.objects.filter(standing__campaign=campaign).values_list("standing__member", "place")
    return {member: place for member, place in ranked if place} or _places(_records(campaign))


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


def bubbles(campaign: Campaign) -> list[Bubble]:
    """Each translator's rank on their first `first_k` translations, against their rank on all.

    At most half of a record counts as early, or a short one would agree with itself.
    """
    records = _records(campaign)
    numbered = _judged(campaign).annotate(nth=Window(RowNumber(), partition_by="member", order_by="pk"))
    firsts = defaultdict(list)
    for member, nth, quality in numbered.filter(nth__lte=campaign.first_k).values_list("member", "nth", "quality"):
        if member in records and nth <= records[member][1] / 2:
            firsts[member].append(quality)
    early = _places({member: (fmean(qualities), len(qualities)) for member, qualities in firsts.items()})
    overall = _places(records)
    return [Bubble(member, early[member], overall[member], records[member][1]) for member in early]
