"""Storing votes, and reading those that count."""

from django.db.models import QuerySet

from marketplace import compiled
from marketplace.models import Lease, Standing, StandingStatus
from marketplace.typed import MAX_REASON, storable
from validation.confidence import WeightedVote, trust
from validation.models import Vote

YES, NO = "yes", "no"


def as_gold_answer(is_yes: bool) -> str:
    return YES if is_yes else NO


def record(lease: Lease, standing: Standing, is_yes: bool, reason: str) -> None:
    reason = "" if is_yes else storable(reason, MAX_REASON)
    compiled.add(
        Vote, translation_id=lease.subject, standing_id=standing.pk, lease_id=lease.pk, is_yes=is_yes, reason=reason
    )


def counted(translation_id: int) -> list[WeightedVote]:
    """The votes from validators who are trusted now, at the trust that they have now."""
    return [WeightedVote(is_yes, trust(right, answered)) for is_yes, right, answered in _counted(translation_id)]


@compiled.select
def _counted(translation_id: int) -> QuerySet[Vote, tuple[bool, int, int]]:
    trusted = Vote.objects.filter(translation=translation_id, standing__status=StandingStatus.TRUSTED)
    return trusted.values_list("is_yes", "standing__gold_right", "standing__gold_answered")
