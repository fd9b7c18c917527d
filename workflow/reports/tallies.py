"""Workers' answers, pay and time, without reading every answer.

The ledger only grows, so the sweep sums its older entries once. A report adds the few that came later.
"""

import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Count, F, FloatField, Func, Max, OuterRef, Q, QuerySet, Sum, Value
from django.db.models.functions import Coalesce, Least, TruncMinute

from marketplace import clock
from marketplace.models import Campaign, Lease, LeaseKind, LeaseState, LedgerEntry, Member
from marketplace.totals import per
from workflow.jobs import TURN_SECONDS
from workflow.reports.models import Subtotal, Tally

BATCH = 5_000
# On PostgreSQL a lower id may be committed after a higher one, but not this much later.
SETTLED_AFTER = timedelta(minutes=5)
SUMS = ("count", "gold", "paid", "seconds")


class SecondsBetween(Func):
    """Given the end, then the start. Django's own subtraction calls Python for every row on SQLite."""

    template = "EXTRACT(EPOCH FROM %(expressions)s)::float"
    arg_joiner = " - "
    output_field = FloatField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "ROUND((julianday(%(expressions)s)) * 86400, 3)"
        return self.as_sql(compiler, connection, template=template, arg_joiner=") - julianday(", **context)


def _seconds(lease: str = "") -> Coalesce:
    # Without a browser's timing there is only the time that the lease was held, which may span a night.
    held_for = Least(SecondsBetween(f"{lease}ended_at", f"{lease}taken_at"), F("campaign__lease_minutes") * 60.0)
    return Coalesce(f"{lease}active_seconds", held_for)


def _summed(entries: QuerySet[LedgerEntry]) -> list[Tally]:
    # A quiz's time is in its questions.
    timed = Q(lease__kind__in=[LeaseKind.TASK, LeaseKind.GOLD])
    rows = entries.values_list("member", "lease__role", "lease__kind").annotate(
        count=Count("pk"),
        gold=Count("lease__gold"),
        paid=Sum("amount"),
        seconds=Sum(_seconds("lease__"), filter=timed, default=0.0),
    )
    return [
        Tally(member_id=member, role=role or "", kind=kind or "", count=count, gold=gold, paid=paid, seconds=seconds)
        for member, role, kind, count, gold, paid, seconds in rows
    ]


def _quiz_questions(members: QuerySet[Member]) -> list[Tally]:
    """They are not paid one by one, so the ledger lacks them. Asking for their gold finds them by an index."""
    asked = Lease.objects.filter(
        member__in=members, gold__isnull=False, kind=LeaseKind.QUESTION, state=LeaseState.ANSWERED
    )
    rows = asked.values("member_id", "role", "kind").annotate(count=Count("pk"), seconds=Sum(_seconds()), paid=Value(0))
    return [Tally(**row, gold=row["count"]) for row in rows]


def of(members: QuerySet[Member]) -> list[Tally]:
    """All that they have answered and earned. Several may be for one worker, role and kind."""
    # The bound comes from the rows themselves, so a sweep in between can make nothing count twice.
    stored = list(Tally.objects.filter(member__in=members))
    later = LedgerEntry.objects.filter(member__in=members, pk__gt=max((row.last_entry for row in stored), default=0))
    return stored + _summed(later) + _quiz_questions(members)


def with_earned(members: QuerySet[Member]) -> QuerySet[Any]:
    """Each with what it has `earned`, in one statement."""
    stored, later = Tally.objects.all(), LedgerEntry.objects.filter(pk__gt=OuterRef("summed_until"))
    members = members.alias(summed_until=per("member", stored, Max("last_entry")))
    return members.annotate(earned=per("member", stored, Sum("paid")) + per("member", later, Sum("amount")))


def payments(campaign: Campaign) -> tuple[QuerySet[Subtotal], QuerySet[LedgerEntry]]:
    """The campaign's ledger in two parts. Both have `amount` and `created_at`."""
    last = campaign.subtotals.aggregate(last=Max("last_entry", default=0))["last"]
    later = LedgerEntry.objects.filter(member__in=campaign.members.all(), pk__gt=last)
    return campaign.subtotals.filter(last_entry__lte=last), later


def latest_leases(campaign: Campaign, count: int) -> QuerySet[Any]:
    """Of the last answers that were paid. The ledger's index finds them without reading the rest."""
    return campaign.ledger.order_by("-pk").values("lease")[:count]


def catch_up() -> None:
    """Sum whole batches of the site's ledger, for one turn at most."""
    end = time.monotonic() + TURN_SECONDS
    # Two sweeps at once take the same batch, and the database lets only one store it.
    with suppress(IntegrityError):
        while time.monotonic() < end and sum_batch():
            pass


def sum_batch() -> bool:
    """False if no whole batch is old enough."""
    later = LedgerEntry.objects.filter(pk__gt=Subtotal.objects.aggregate(last=Max("last_entry", default=0))["last"])
    last = later.order_by("pk")[BATCH - 1 :].first()
    if not last or last.created_at > clock.now() - SETTLED_AFTER:
        return False
    batch = later.filter(pk__lte=last.pk)
    by_minute = batch.values_list("campaign", TruncMinute("created_at"))
    subtotals = [
        Subtotal(campaign_id=campaign, last_entry=pk, created_at=at, amount=amount)
        for campaign, _minute, pk, at, amount in by_minute.annotate(Max("pk"), Max("created_at"), Sum("amount"))
    ]
    tallies = {(row.member_id, row.role, row.kind): row for row in _summed(batch)}
    with transaction.atomic():
        Subtotal.objects.bulk_create(subtotals)
        for earlier in Tally.objects.filter(member__in={member for member, _role, _kind in tallies}):
            if tally := tallies.get((earlier.member_id, earlier.role, earlier.kind)):
                for name in SUMS:
                    setattr(tally, name, getattr(tally, name) + getattr(earlier, name))
        for tally in tallies.values():
            tally.last_entry = last.pk
        Tally.objects.bulk_create(
            tallies.values(),
            update_conflicts=True,
            unique_fields=["member", "role", "kind"],
            update_fields=[*SUMS, "last_entry"],
        )
    return True
