"""Storing votes, and reading those that count."""

from collections import defaultdict
from collections.abc import Collection

from marketplace.models import Lease, Standing, StandingStatus
from marketplace.typed import MAX_REASON, storable
from validation.confidence import WeightedVote, trust
from validation.models import Vote

YES, NO = "yes", "no"


def as_gold_answer(is_yes: bool) -> str:
    return YES if is_yes else NO


def record(lease: Lease, standing: Standing, is_yes: bool, reason: str) -> Vote:
    return Vote.objects.create(
        translation_id=lease.subject,
        standing=standing,
        lease=lease,
        is_yes=is_yes,
        reason="" if is_yes else storable(reason, MAX_REASON),
    )


def counted(translation_ids: Collection[int]) -> dict[int, list[WeightedVote]]:
    """Each translation's votes from validators who are trusted now, at the trust that they have now."""
    rows = Vote.objects.filter(translation__in=translation_ids, standing__status=StandingStatus.TRUSTED).values_list(
        "translation", "is_yes", "standing__gold_right", "standing__gold_answered"
    )
    votes = defaultdict(list)
    for translation_id, is_yes, right, answered in rows:
        votes[translation_id].append(WeightedVote(is_yes, trust(right, answered)))
    return votes
