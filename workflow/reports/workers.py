"""A row of figures for each worker."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from marketplace import regions
from marketplace.models import GOLD_FOR_ROLE, Campaign, LeaseKind, Member, Role, Standing, Suspension
from workflow.reports import quality, tallies
from workflow.reports.models import Tally
from workflow.reports.pay import hourly_rates

# These last only until the admin has looked, and restored or suspended the translator.
STOPPED = (Suspension.REJECTIONS, Suspension.CHECKS)


@dataclass(frozen=True)
class Person:
    id: int
    name: str


@dataclass(frozen=True)
class RoleRecord:
    role: str
    status: str
    suspension: str
    # A `RegionProblem`, or "".
    region_problem: str
    filtered: bool
    # False while no segment waits for them.
    available: bool
    gold_right: int
    gold_answered: int
    answers: int
    seconds_each: float | None

    @property
    def is_stopped(self) -> bool:
        return self.suspension in STOPPED


@dataclass(frozen=True)
class WorkerRow:
    id: int
    pseudonym: str
    # The account's name, or the id in imported work. For the campaign's admins only.
    name: str
    country: str
    team: bool
    # Accounts that were made in one browser share this number, and count as one voter.
    voter: int | None
    roles: list[RoleRecord]
    active_at: datetime | None
    gold_right: int
    gold_answered: int
    translations: int
    # Of their translations that are decided, those that became a segment's text or were accepted.
    acceptance: float | None
    earned: int
    hourly_rate: int | None
    rank: int | None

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


def person(member: Member) -> Person:
    return Person(member.pk, name_of(member))


def workers(campaign: Campaign, members: QuerySet[Member], records: quality.Records) -> list[WorkerRow]:
    """In order of joining. Ranks take everyone's `records` to tell."""
    work, places = defaultdict(list), quality.ranks(campaign, records)
    for tally in tallies.of(members):
        work[tally.member_id].append(tally)
    return [
        _row(member, work[member.pk], records.get(member.pk, quality.Record()), places.get(member.pk))
        for member in members.select_related("user").prefetch_related("standings").order_by("pk")
    ]


def _row(member: Member, work: list[Tally], translations: quality.Record, rank: int | None) -> WorkerRow:
    standings = sorted(member.standings.all(), key=lambda standing: Role.values.index(standing.role))
    # Roles that share their gold share one record of it.
    on_gold = {GOLD_FOR_ROLE[standing.role]: standing for standing in standings}.values()
    return WorkerRow(
        id=member.pk,
        pseudonym=member.pseudonym,
        name=name_of(member),
        country=member.country,
        team=member.team,
        voter=member.voter,
        roles=[_in_role(standing, work) for standing in standings],
        active_at=max((standing.active_at for standing in standings if standing.active_at), default=None),
        gold_right=sum(standing.gold_right for standing in on_gold),
        gold_answered=sum(standing.gold_answered for standing in on_gold),
        translations=translations.written,
        acceptance=translations.accepted / translations.decided if translations.decided else None,
        earned=sum(tally.paid for tally in work),
        hourly_rate=hourly_rates(work).get(member.pk),
        rank=rank,
    )


def _in_role(standing: Standing, work: list[Tally]) -> RoleRecord:
    work = [tally for tally in work if tally.role == standing.role and tally.kind in (LeaseKind.TASK, LeaseKind.GOLD)]
    answers = sum(tally.count for tally in work)
    return RoleRecord(
        role=standing.role,
        status=standing.status,
        suspension=standing.suspension,
        region_problem=regions.region_problem(standing.member, standing.role) or "",
        filtered=standing.filtered,
        available=standing.available,
        gold_right=standing.gold_right,
        gold_answered=standing.gold_answered,
        answers=answers,
        seconds_each=sum(tally.seconds for tally in work) / answers if answers else None,
    )
