"""What workers have earned, and how much of it is settled."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from django.db import connection
from django.db.models import QuerySet, Sum
from django.db.models.functions import Coalesce

from marketplace.models import BatchStatus, LedgerEntry, Member, Participation, Payout, Waiver
from marketplace.totals import per


@dataclass(frozen=True)
class Dues:
    """In millionths. Earned is the sum of the other figures and `owed`."""

    earned: int = 0
    paid: int = 0
    in_open_batches: int = 0
    prolific_rewards: int = 0
    waived: int = 0

    @property
    def owed(self) -> int:
        return self.earned - self.paid - self.in_open_batches - self.prolific_rewards - self.waived


FIGURES = [field.name for field in fields(Dues)]


def _per_member(rows: QuerySet[Any], field: str = "amount") -> Coalesce:
    return per("member", rows, Sum(field))


def annotated(members: QuerySet[Member]) -> QuerySet[Any]:
    """One statement, so that the figures belong to one moment."""
    return members.annotate(
        earned=_per_member(LedgerEntry.objects.all()),
        paid=_per_member(Payout.objects.filter(batch__status=BatchStatus.PAID)),
        in_open_batches=_per_member(Payout.objects.filter(batch__status=BatchStatus.OPEN)),
        prolific_rewards=_per_member(Participation.objects.all(), "credited"),
        waived=_per_member(Waiver.objects.all()),
    )


def of_members(members: QuerySet[Member], earned: Mapping[int, int] | None = None) -> dict[int, Dues]:
    """`earned` stands in for summing the ledger, which is the slow part."""
    settled = list(annotated(members).values_list("pk", *FIGURES[1:]))
    if earned is None:
        # In one pass, and afterwards, so that nothing counts as settled that does not count as earned.
        earned = dict(LedgerEntry.objects.filter(member__in=members).values_list("member").annotate(Sum("amount")))
    return {pk: Dues(earned.get(pk, 0), *figures) for pk, *figures in settled}


def lock(campaign_id: int) -> None:
    """Held until the transaction ends by whatever settles dues: a batch, a study's reward, a waiver.

    It is on no row, so that no answer waits for it. SQLite has one writer at a time anyway.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [-campaign_id])


def of(member: Member) -> Dues:
    return of_members(Member.objects.filter(pk=member.pk))[member.pk]


def total(all_dues: list[Dues]) -> Dues:
    return Dues(*(sum(getattr(dues, figure) for dues in all_dues) for figure in FIGURES))
