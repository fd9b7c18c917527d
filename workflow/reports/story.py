"""One segment's whole story: each translation, vote, ballot, check, score and cent."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from marketplace.models import Flag, Lease, LeaseState, Segment, Standing, StandingStatus, TaskState
from ranking.models import Ballot
from translation.models import Translation
from validation.models import Vote
from workflow.reports import waits
from workflow.reports.waits import Wait
from workflow.reports.workers import Person, person
from workflow.trust import caveats


@dataclass(frozen=True)
class Judgement:
    """A vote or a ballot. It stops counting, and stays paid, when its worker is suspended."""

    by: Person
    counts: bool
    gold_right: int
    gold_answered: int
    paid: int
    at: datetime


@dataclass(frozen=True)
class CastVote(Judgement):
    is_yes: bool
    reason: str


@dataclass(frozen=True)
class CastBallot(Judgement):
    # Translations by their cycle, best first. Identical ones share a place.
    places: list[list[int]]


@dataclass(frozen=True)
class Attempt:
    id: int
    cycle: int
    text: str
    by: Person | None
    origin: str
    status: str
    chosen: bool
    explanation: str
    confidence: float | None
    score: float | None
    failed_checks: list[str]
    caveats: list[str]
    pasted_share: float | None
    seconds: float | None
    paid: int
    at: datetime
    votes: list[CastVote]


@dataclass(frozen=True)
class Report:
    """A worker's flag."""

    by: Person
    reason: str
    at: datetime
    is_open: bool


@dataclass(frozen=True)
class Skip:
    by: Person
    role: str
    # Empty unless they flagged it.
    reason: str
    at: datetime | None


@dataclass(frozen=True)
class Story:
    translations: list[Attempt]
    ballots: list[CastBallot]
    decisions: list[str]
    flags: list[Report]
    references: list[str]
    # Unanswered tasks, by role.
    wanted: dict[str, int]
    waits: list[Wait]
    skips: int
    skipped_by: list[Skip]
    cost: int

    @property
    def has_open_flags(self) -> bool:
        return any(flag.is_open for flag in self.flags)


def _judgement(standing: Standing, lease: Lease, at: datetime) -> tuple[Person, bool, int, int, int, datetime]:
    counts = standing.status == StandingStatus.TRUSTED
    return person(standing.member), counts, standing.gold_right, standing.gold_answered, lease.price, at


def _attempt(translation: Translation, votes: list[Vote], its_caveats: list[str]) -> Attempt:
    lease = translation.lease
    return Attempt(
        id=translation.pk,
        cycle=translation.cycle,
        text=translation.text,
        by=person(translation.member) if translation.member else None,
        origin=translation.origin,
        status=translation.status,
        chosen=translation.chosen,
        explanation=translation.explanation,
        confidence=translation.confidence,
        score=translation.score,
        failed_checks=translation.failed_checks,
        caveats=its_caveats,
        pasted_share=translation.pasted_share,
        seconds=lease.active_seconds if lease else None,
        paid=lease.price if lease else 0,
        at=translation.created_at,
        votes=[
            CastVote(*_judgement(vote.standing, vote.lease, vote.created_at), vote.is_yes, vote.reason)
            for vote in votes
            if vote.translation_id == translation.pk
        ],
    )


def story(segment: Segment) -> Story:
    """A copy's story is its original's."""
    segment = segment.original or segment
    translations = list(segment.translations.select_related("member__user", "lease").order_by("cycle"))
    cycles = {translation.pk: translation.cycle for translation in translations}
    judges = ("standing__member__user", "lease")
    votes = list(Vote.objects.filter(translation__segment=segment).select_related(*judges).order_by("pk"))
    ballots = Ballot.objects.filter(slate__segment=segment).select_related(*judges).order_by("pk")
    flags = list(Flag.objects.filter(lease__segment=segment).select_related("lease__member__user").order_by("pk"))
    reasons = {flag.lease_id: flag.reason for flag in flags}
    skipped = segment.leases.filter(state=LeaseState.SKIPPED).select_related("member__user").order_by("pk")
    doubts = caveats.of_each(segment.campaign, list(cycles))
    leases = list(segment.leases.values_list("state", "price"))
    wanted = segment.tasks.filter(state__in=[TaskState.OPEN, TaskState.HELD]).values_list("role", flat=True)
    return Story(
        translations=[_attempt(translation, votes, doubts[translation.pk]) for translation in translations],
        ballots=[
            CastBallot(
                *_judgement(ballot.standing, ballot.lease, ballot.created_at),
                [[cycles[pk] for pk in place] for place in ballot.places],
            )
            for ballot in ballots
        ],
        decisions=list(segment.decisions.order_by("pk").values_list("explanation", flat=True)),
        flags=[Report(person(flag.lease.member), flag.reason, flag.created_at, not flag.closed_at) for flag in flags],
        references=list(segment.references.values_list("text", flat=True)),
        wanted=dict(Counter(wanted)),
        waits=waits.of(segment),
        skipped_by=[Skip(person(one.member), one.role, reasons.get(one.pk, ""), one.ended_at) for one in skipped],
        skips=sum(state == LeaseState.SKIPPED for state, _ in leases),
        cost=sum(price for state, price in leases if state == LeaseState.ANSWERED),
    )
