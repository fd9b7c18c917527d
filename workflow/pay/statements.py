"""A worker's own account of what they earned and how it was settled."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Count, Sum
from django.db.models.functions import TruncDate
from django.utils.timezone import localdate

from formats.safe_csv import write_csv
from marketplace import dues
from marketplace.amounts import to_decimal
from marketplace.dues import Dues
from marketplace.models import BatchStatus, LedgerEntry, Member, PaymentKind, User
from workflow.exporting.downloads import CSV, Download


@dataclass(frozen=True)
class Line:
    """Earnings add and payments subtract, so a statement's lines sum to what is owed."""

    day: date
    # A `PaymentKind`, "paid", "in_batch" or "reward".
    kind: str
    amount: int
    count: int = 1
    # A bonus's reason, or the account that was paid.
    note: str = ""


@dataclass(frozen=True)
class Statement:
    member: Member
    dues: Dues
    lines: list[Line]


def statements(user: User) -> list[Statement]:
    """One for each campaign, with the newest lines first. A day's answers share a line."""
    members = user.memberships.select_related("campaign").order_by("-pk")
    all_dues = dues.of_members(members)
    lines: dict[int, list[Line]] = {member.pk: [] for member in members}
    earnings = LedgerEntry.objects.filter(member__in=lines).values_list(
        "member", TruncDate("created_at"), "kind", "note"
    )
    for pk, day, kind, note, amount, count in earnings.annotate(Sum("amount"), Count("pk")).order_by("-kind", "note"):
        lines[pk].append(Line(day, kind, amount, count, note if kind == PaymentKind.BONUS else ""))
    for member in members.prefetch_related("participations", "payouts__batch"):
        for one in member.participations.all():
            if one.ended_at and one.credited:
                lines[member.pk].append(Line(localdate(one.ended_at), "reward", -one.credited))
        for payout in member.payouts.all():
            if (batch := payout.batch).status != BatchStatus.CANCELLED:
                kind = "paid" if batch.status == BatchStatus.PAID else "in_batch"
                day = localdate(batch.closed_at or batch.created_at)
                lines[member.pk].append(Line(day, kind, -payout.amount, note=payout.account))
    return [
        Statement(member, all_dues[member.pk], sorted(lines[member.pk], key=lambda line: line.day)[::-1])
        for member in members
    ]


def download(user: User) -> Download:
    rows = []
    for statement in statements(user):
        name, currency = statement.member.campaign.name, statement.member.campaign.currency
        for line in statement.lines:
            rows.append([name, line.day, line.kind, line.count, to_decimal(line.amount), currency, line.note])
    header = ["campaign", "day", "kind", "count", "amount", "currency", "note"]
    return Download("statement.csv", CSV, write_csv(header, rows, bom=True))
