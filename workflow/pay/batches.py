"""Making a payout batch, writing its files, and closing it."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

from django.db.models import Count, F, Max, QuerySet, Sum
from django.utils.text import slugify

from formats.payouts import LAYOUTS, Payment
from formats.streams import batches as in_groups
from marketplace import clock, dues, events
from marketplace.amounts import to_decimal
from marketplace.errors import Refused
from marketplace.models import Action, Batch, BatchStatus, Campaign, Channel, LedgerEntry, Payout, User
from marketplace.transactions import transactional
from workflow.exporting.downloads import CSV, Download
from workflow.pay import payable
from workflow.pay.payable import Creditor


def make(campaign: Campaign, channel: str, actor: User | None = None, minimum: int = 0) -> Batch:
    """Freeze what the channel's workers are owed. Those owed less than `minimum` wait for a later batch."""
    # The ledger is summed with no lock held, so that work goes on. An entry is written under its worker's lock and
    # never changes, so their entries up to the last one seen here will always come to this sum.
    sums = (
        LedgerEntry.objects.filter(member__campaign=campaign).values_list("member").annotate(Sum("amount"), Max("pk"))
    )
    earned, last_entry = {pk: amount for pk, amount, _ in sums}, {pk: last for pk, _, last in sums}
    return _freeze(campaign, channel, actor, max(minimum, 1), earned, last_entry)


@transactional
def _freeze(
    campaign: Campaign,
    channel: str,
    actor: User | None,
    minimum: int,
    earned: dict[int, int],
    last_entry: dict[int, int],
) -> Batch:
    # A second admin waits here, and then finds this batch.
    dues.lock(campaign.pk)
    if waiting := campaign.batches.filter(channel=channel, status=BatchStatus.OPEN).first():
        raise Refused("batch_open", f"Batch {waiting.number} is still open. Mark it paid or cancel it first.")
    due = [one for one in payable.creditors(campaign, earned) if one.channel == channel and one.payable >= minimum]
    paid_up_to = dict(Payout.objects.filter(batch__campaign=campaign).values_list("member").annotate(Max("last_entry")))
    # Another batch may have been made and paid since the ledger was summed.
    due = [one for one in due if paid_up_to.get(one.member.pk, 0) <= last_entry[one.member.pk]]
    if not due:
        raise Refused("nothing_to_pay", "Nobody who is paid this way is owed enough for a batch.")
    batch = campaign.batches.create(
        number=campaign.batches.aggregate(last=Max("number", default=0))["last"] + 1,
        channel=channel,
        currency=campaign.currency,
        decimals=payable.decimals(channel, campaign.currency),
        note=f"Your work on {' '.join(campaign.name.split())}",
    )
    files = enumerate(_split(channel, due), 1)
    payouts = (
        _payout(batch, one, part, paid_up_to.get(one.member.pk, 0), last_entry[one.member.pk])
        for part, rows in files
        for one in rows
    )
    Payout.objects.bulk_create(payouts, batch_size=500)
    events.log(campaign, Action.BATCH_MADE, actor, batch=batch.number, amount=sum(one.payable for one in due))
    return batch


def _split(channel: str, due: list[Creditor]) -> list[list[Creditor]]:
    """A file each: within the service's limit on rows, and on Prolific within one study."""
    groups = defaultdict(list)
    for one in due:
        groups[one.payee.provider if one.payee and channel == Channel.PROLIFIC else ""].append(one)
    return [part for group in groups.values() for part in in_groups(group, LAYOUTS[channel].max_rows or len(group))]


def _payout(batch: Batch, one: Creditor, part: int, after_entry: int, last_entry: int) -> Payout:
    assert one.payee
    return Payout(
        batch=batch,
        member=one.member,
        amount=one.payable,
        carried=one.dues.owed - one.payable,
        part=part,
        after_entry=after_entry,
        last_entry=last_entry,
        **asdict(one.payee),
    )


def earnings(batch: Batch) -> QuerySet[LedgerEntry]:
    return LedgerEntry.objects.filter(
        member__payouts__batch=batch,
        pk__gt=F("member__payouts__after_entry"),
        pk__lte=F("member__payouts__last_entry"),
    )


@transactional
def mark_paid(batch: Batch, actor: User | None = None) -> None:
    _close(batch, BatchStatus.PAID, Action.BATCH_PAID, actor)


@transactional
def cancel(batch: Batch, actor: User | None = None) -> None:
    """Its amounts are owed again, and its earnings are free for the next batch."""
    _close(batch, BatchStatus.CANCELLED, Action.BATCH_CANCELLED, actor)
    batch.payouts.update(after_entry=0, last_entry=0)


def _close(batch: Batch, status: BatchStatus, action: Action, actor: User | None) -> None:
    """Test and change are one statement, so of "paid" and "cancelled" at once, one wins."""
    if Batch.objects.filter(pk=batch.pk, status=BatchStatus.OPEN).update(status=status, closed_at=clock.now()):
        events.log(batch.campaign, action, actor, batch=batch.number)
    batch.refresh_from_db()
    if batch.status != status:
        raise Refused("batch_closed", f"Batch {batch.number} is already {batch.status}.")


def with_totals(campaign: Campaign) -> QuerySet[Any]:
    return campaign.batches.annotate(
        workers=Count("payouts"), amount=Sum("payouts__amount"), parts=Max("payouts__part")
    )


def parts(batch: Batch) -> QuerySet[Any]:
    """Each file's rows and sum, and for Prolific the study to pay it in."""
    figures = {"workers": Count("pk"), "amount": Sum("amount"), "study": Max("provider")}
    return batch.payouts.values("part").annotate(**figures).order_by("part")


def file(batch: Batch, part: int | None = None, *, decimal_comma: bool = False) -> Download:
    """The same bytes every time. PayPal wants `decimal_comma` from senders whose country writes 5,45."""
    if batch.status == BatchStatus.CANCELLED:
        raise Refused("batch_cancelled", f"Batch {batch.number} is cancelled, so it must not be paid.")
    if decimal_comma and batch.channel == Channel.PROLIFIC:
        raise Refused("bad_option", "Prolific takes amounts with a decimal point only.")
    # Sending the first file alone and marking the batch paid would leave people unpaid.
    if part is None and batch.payouts.filter(part=2).exists():
        raise Refused("bad_part", f"Batch {batch.number} has several files. Ask for each part, and send them all.")
    part = 1 if part is None else part
    payouts = batch.payouts.filter(part=part).select_related("member").order_by("member")
    if not payouts:
        raise Refused("not_found", f"Batch {batch.number} has no part {part}.")
    payments = [
        Payment(
            method=payout.method,
            account=payout.account,
            holder=payout.holder,
            provider=payout.provider,
            amount=f"{to_decimal(payout.amount):.{batch.decimals}f}".replace(".", "," if decimal_comma else "."),
            currency=batch.currency,
            reference=f"B{batch.number}-{payout.member.pseudonym}",
            note=batch.note,
        )
        for payout in payouts
    ]
    name = slugify(f"{batch.campaign.name} batch {batch.number} {batch.channel} part {part}")
    return Download(f"{name}.csv", CSV, LAYOUTS[batch.channel].write(payments))
