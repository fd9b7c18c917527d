"""Storing votes."""

from marketplace import compiled
from marketplace.models import Lease, Standing
from marketplace.typed import MAX_REASON, storable
from validation.models import Vote

YES, NO = "yes", "no"


def as_gold_answer(is_yes: bool) -> str:
    return YES if is_yes else NO


def record(lease: Lease, standing: Standing, is_yes: bool, reason: str) -> None:
    reason = "" if is_yes else storable(reason, MAX_REASON)
    compiled.add(
        Vote, translation_id=lease.subject, standing_id=standing.pk, lease_id=lease.pk, is_yes=is_yes, reason=reason
    )
