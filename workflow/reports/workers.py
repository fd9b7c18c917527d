"""A row of figures for each worker."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Count, Q, QuerySet, Sum

from marketplace import regions
from marketplace.models import GOLD_FOR_ROLE, Campaign, Lease, LeaseKind, LeaseState, LedgerEntry, Member, Role
from marketplace.pay_rate import hourly_rates, seconds_spent
from translation.models import Translation, TranslationStatus
from workflow.reports.quality import ranks


@dataclass(frozen=True)
class RoleRecord:
    role: str
    status: str
    suspension: str
    # A `RegionProblem`, or "".
    region_problem: str
    filtered: bool
    gold_right: int
    gold_answered: int
    answers: int
    seconds_each: float | None


@dataclass(frozen=True)
class WorkerRow:
    id: int
    pseudonym: str
    # The account's name, or the id in imported work. For the campaign's admins only.
    name: str
    country: str
    roles: list[RoleRecord]
    active_at: datetime | None
    gold_right: int
    gold_answered: int
    translations: int
    # Of their translations that are decided, those that became a segment's text or were accepted.
    acceptance: float | None
    earned: int
    hourly_rate: int | None
    rank: int | None = None

    @property
    def gold_accuracy(self) -> float | None:
        return self.gold_right / self.gold_answered if self.gold_answered else None

    @property
    def answers(self) -> int:
        return sum(record.answers for record in self.roles)

    @property
    def seconds_each(self) -> float | None:
        """In their first role that has been timed, so for a translator the time of a translation."""
        return next((record.seconds_each for record in self.roles if record.seconds_each is not None), None)


def name_of(member: Member) -> str:
    return member.user.get_username() if member.user else member.external_id or member.pseudonym


def workers(campaign: Campaign) -> list[WorkerRow]:
    places = ranks(campaign)
    return [
        replace(row, rank=places.get(row.id)) for row in _rows(campaign, campaign.members.all(), hourly_rates(campaign))
    ]


def worker(member: Member) -> WorkerRow:
    """Without the rank, which takes everyone's work to tell."""
    campaign = member.campaign
    return _rows(campaign, campaign.members.filter(pk=member.pk), hourly_rates(campaign, [member.pk]))[0]


def some(members: list[Member]) -> list[WorkerRow]:
    """The rows of one or more members of a campaign, in order of joining."""
    campaign, ids = members[0].campaign, [member.pk for member in members]
    rows, places = _rows(campaign, campaign.members.filter(pk__in=ids), hourly_rates(campaign, ids)), ranks(campaign)
    return [replace(row, rank=places.get(row.id)) for row in rows]


def _rows(campaign: Campaign, members: QuerySet[Member], rates: dict[int, int]) -> list[WorkerRow]:
    work = _work(campaign, members)
    translations = _translations(members)
    earned = dict(LedgerEntry.objects.filter(member__in=members).values_list("member").annotate(Sum("amount")))
    rows = []
    for member in members.select_related("user").prefetch_related("standings").order_by("pk"):
        standings = sorted(member.standings.all(), key=lambda standing: Role.values.index(standing.role))
        # Roles that share their gold share one record of it.
        records = {GOLD_FOR_ROLE[standing.role]: standing for standing in standings}.values()
        written, kept, decided = translations.get(member.pk, (0, 0, 0))
        roles = [
            RoleRecord(
                standing.role,
                standing.status,
                standing.suspension,
                regions.region_problem(member, standing.role) or "",
                standing.filtered,
                standing.gold_right,
                standing.gold_answered,
                *work[member.pk, standing.role],
            )
            for standing in standings
        ]
        rows.append(
            WorkerRow(
                id=member.pk,
                pseudonym=member.pseudonym,
                name=name_of(member),
                country=member.country,
                roles=roles,
                active_at=max((standing.active_at for standing in standings if standing.active_at), default=None),
                gold_right=sum(standing.gold_right for standing in records),
                gold_answered=sum(standing.gold_answered for standing in records),
                translations=written,
                acceptance=kept / decided if decided else None,
                earned=int(earned.get(member.pk, 0)),
                hourly_rate=rates.get(member.pk),
            )
        )
    return rows


def _work(campaign: Campaign, members: QuerySet[Member]) -> dict[tuple[int, str], tuple[int, float | None]]:
    answered = Lease.objects.filter(
        member__in=members, state=LeaseState.ANSWERED, kind__in=[LeaseKind.TASK, LeaseKind.GOLD]
    )
    rows = answered.values_list("member", "role").annotate(count=Count("pk"), seconds=seconds_spent(campaign))
    work = {(member, role): (count, seconds / count) for member, role, count, seconds in rows}
    return defaultdict(lambda: (0, None), work)


def _translations(members: QuerySet[Member]) -> dict[int, tuple[int, int, int]]:
    kept = Q(status=TranslationStatus.ACCEPTED)
    decided = ~Q(status=TranslationStatus.PENDING) | Q(segment__settled_at__isnull=False)
    rows = (
        Translation.objects.filter(member__in=members)
        .values_list("member")
        .annotate(written=Count("pk"), kept=Count("pk", filter=kept), decided=Count("pk", filter=decided))
    )
    return {member: (written, good, judged) for member, written, good, judged in rows}
