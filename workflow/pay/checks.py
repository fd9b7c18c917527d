"""What the audit checks about payouts, and what about them needs the admin."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import F, Max, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from marketplace import clock, dues
from marketplace.models import BatchStatus, Campaign, LedgerEntry, Member, Outcome, Participation, Payout
from workflow.reports.concern import Concern, Level

BATCH_FORGOTTEN_AFTER = timedelta(days=7)
PARTICIPANT_GONE_AFTER = timedelta(days=1)


def rows_at_fault() -> Iterator[tuple[str, QuerySet[Any]]]:
    members = dues.annotated(Member.objects.all()).alias(
        settled=F("paid") + F("in_open_batches") + F("prolific_rewards") + F("waived")
    )
    yield "A worker was paid more than they earned", members.filter(settled__gt=F("earned"))
    yield "An erased worker is still owed", members.filter(user=None, settled__lt=F("earned"))

    cancelled = Payout.objects.filter(batch__status=BatchStatus.CANCELLED)
    yield "An earning is in a cancelled batch", cancelled.exclude(last_entry=0)
    live = Payout.objects.exclude(batch__status=BatchStatus.CANCELLED)
    earlier = live.filter(member=OuterRef("member"), pk__lt=OuterRef("pk")).order_by("-pk")
    joined = live.filter(after_entry=Coalesce(Subquery(earlier.values("last_entry")[:1]), 0))
    yield "An earning is in two batches, or was passed over", live.exclude(pk__in=joined)

    # A payout may hold fractions carried from earlier batches, so it is each worker's total that must agree.
    last = live.filter(member=OuterRef(OuterRef("pk"))).values("member").annotate(last=Max("last_entry"))
    batched = LedgerEntry.objects.filter(member=OuterRef("pk"), pk__lte=Subquery(last.values("last"))).values("member")
    covered = Coalesce(Subquery(batched.annotate(sum=Sum("amount")).values("sum")), 0)
    short = members.alias(covered=covered).filter(covered__lt=F("paid") + F("in_open_batches"))
    yield "A worker's payouts exceed the earnings in their batches", short


def concerns(campaign: Campaign) -> Iterator[Concern]:
    now = clock.now()
    for batch in campaign.batches.filter(status=BatchStatus.OPEN, created_at__lt=now - BATCH_FORGOTTEN_AFTER):
        title = f"Payout batch {batch.number} has been open for over a week"
        remedy = "Send its file and mark it paid, or cancel it."
        yield Concern("batch_open", Level.WARN, title, remedy, "payouts", "See payouts")
    gone = Participation.objects.filter(
        study__campaign=campaign, outcome=Outcome.WORKING, started_at__lt=now - PARTICIPANT_GONE_AFTER
    )
    if gone.exists():
        title = "Some Prolific participants started over a day ago and have not finished"
        remedy = "Set each one's outcome as it stands on Prolific, so that their work can be paid."
        yield Concern("participants_gone", Level.INFO, title, remedy, "studies", "See studies")
