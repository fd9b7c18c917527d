"""What the prices come to by the hour."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import DurationField, F, Q, Sum, Value
from django.db.models.functions import Least

from marketplace.models import Campaign, LeaseKind, LeaseState

# Less work than this says nothing about an hour.
MIN_SECONDS = 60


def time_spent(campaign: Campaign) -> dict[str, Sum]:
    """Two sums over answered leases, which `total_seconds` adds up."""
    # Without a browser's timing there is only the time that the lease was held, which may span a night.
    held_for = Least(F("ended_at") - F("taken_at"), Value(timedelta(minutes=campaign.lease_minutes)))
    untimed = Q(active_seconds=None) & ~Q(kind=LeaseKind.QUIZ)
    return {
        "timed": Sum("active_seconds", default=0.0),
        "untimed": Sum(held_for, filter=untimed, output_field=DurationField()),
    }


def total_seconds(timed: float, untimed: timedelta | None) -> float:
    return timed + (untimed.total_seconds() if untimed else 0)


def hourly_rates(campaign: Campaign, member_ids: Collection[int] | None = None) -> dict[int, int]:
    """Each member's pay for answers over their time on them, in millionths an hour. Bonuses are left out."""
    answered = campaign.leases.filter(state=LeaseState.ANSWERED)
    if member_ids is not None:
        answered = answered.filter(member__in=member_ids)
    rows = answered.values_list("member").annotate(paid=Sum("price"), **time_spent(campaign))
    rates = {}
    for member_id, paid, timed, untimed in rows:
        seconds = total_seconds(timed, untimed)
        if seconds >= MIN_SECONDS:
            rates[member_id] = round(int(paid) * 3600 / seconds)
    return rates
