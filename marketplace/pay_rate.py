"""What the prices come to by the hour."""

from collections.abc import Collection
from typing import Any

from django.db.models import FloatField, Func, Q, Sum, Value
from django.db.models.functions import Coalesce, Least

from marketplace.models import Campaign, Lease, LeaseKind, LeaseState

# Less work than this says nothing about an hour.
MIN_SECONDS = 60


class SecondsHeld(Func):
    """From a lease's start to its end. Django's own subtraction calls Python for every row on SQLite."""

    template = "EXTRACT(EPOCH FROM %(expressions)s)::float"
    arg_joiner = " - "

    def __init__(self) -> None:
        super().__init__("ended_at", "taken_at", output_field=FloatField())

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "ROUND((julianday(%(expressions)s)) * 86400, 3)"
        return self.as_sql(compiler, connection, template=template, arg_joiner=") - julianday(", **context)


def seconds_spent(campaign: Campaign) -> Sum:
    """Over answered leases. A quiz's time is in its questions."""
    # Without a browser's timing there is only the time that the lease was held, which may span a night.
    held_for = Least(SecondsHeld(), Value(60.0 * campaign.lease_minutes))
    return Sum(Coalesce("active_seconds", held_for), filter=~Q(kind=LeaseKind.QUIZ), default=0.0)


def hourly_rates(campaign: Campaign, member_ids: Collection[int] | None = None) -> dict[int, int]:
    """Each member's pay for answers over their time on them, in millionths an hour. Bonuses are left out."""
    answered = Lease.objects.filter(member__in=campaign.members.all(), state=LeaseState.ANSWERED)
    if member_ids is not None:
        answered = answered.filter(member__in=member_ids)
    rows = answered.values_list("member").annotate(paid=Sum("price"), seconds=seconds_spent(campaign))
    return {member_id: round(int(paid) * 3600 / seconds) for member_id, paid, seconds in rows if seconds >= MIN_SECONDS}
