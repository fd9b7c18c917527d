"""Which tasks are wanted, and which of them a worker may take.

Tasks wait in the order in which they were queued. A quick worker leaves a long trail of tasks that
only others may answer, so each standing keeps a bookmark and reads on from there. Once a minute,
and whenever a task jumps the queue, it reads from the head again.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery

from marketplace import availability, clock, compiled
from marketplace.models import (
    UNDER_WAY,
    Campaign,
    Lease,
    LeaseKind,
    LeaseState,
    Member,
    Method,
    Role,
    Segment,
    Standing,
    StandingStatus,
    Task,
    TaskState,
)

BOOKMARK_LIFE = timedelta(minutes=1)
OLDEST_READ = 100
HEAD = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Wanted:
    """`count` more answers to one question."""

    role: Role
    subject: int = 0
    count: int = 1
    author_id: int | None = None


def want(segment: Segment, wanted: Wanted | None) -> None:
    """Post and cancel tasks until the segment's unanswered ones are exactly these. Only one under way has any."""
    question, count = ((wanted.role, wanted.subject), wanted.count) if wanted else (None, 0)
    unanswered = _unanswered(segment.pk) if segment.status in UNDER_WAY else []
    # Held tasks sort first, so a surplus is cut from those that nobody is working on.
    tasks = sorted(unanswered, key=lambda task: task[3] != TaskState.HELD)
    kept = [pk for pk, role, subject, _state in tasks if (role, subject) == question][:count]
    if surplus := [pk for pk, *_ in tasks if pk not in kept]:
        Task.objects.filter(pk__in=surplus).update(state=TaskState.CANCELLED)
    if wanted and count > len(kept):
        _post(segment, wanted, count - len(kept))


@compiled.select
def _unanswered(segment_id: int) -> QuerySet[Task, tuple[int, str, int, str]]:
    tasks = Task.objects.filter(segment=segment_id, state__in=[TaskState.OPEN, TaskState.HELD])
    return tasks.values_list("pk", "role", "subject", "state")


def _post(segment: Segment, wanted: Wanted, count: int) -> None:
    now = clock.now()
    compiled.add(
        Task,
        count,
        campaign_id=segment.campaign_id,
        segment_id=segment.pk,
        role=wanted.role,
        subject=wanted.subject,
        author_id=wanted.author_id,
        created_at=now,
        queued_at=segment.campaign.created_at if segment.urgent else now,
    )
    if segment.urgent:
        Campaign.objects.filter(pk=segment.campaign_id).update(requeued_at=now)


def _bars(role: str, subject: OuterRef | int, repeat: bool) -> Q:
    """A worker's leases on a segment that keep them from its task. `repeat` lets a translator try again."""
    answered = Q(state=LeaseState.ANSWERED)
    bars = Q(state=LeaseState.SKIPPED) | (answered & Q(role=role, subject=subject))
    if role == Role.RANKER or (role == Role.TRANSLATOR and not repeat):
        bars |= answered & Q(role=Role.TRANSLATOR)
    return bars


def _open_to(member_id: int, role: str, *, shares_voter: bool, repeat: bool = False) -> QuerySet[Task]:
    bars = _bars(role, OuterRef("subject"), repeat)
    tasks = Task.objects.filter(role=role, state=TaskState.OPEN)
    if shares_voter:
        voter = Subquery(Member.objects.filter(pk=member_id).values("voter"))
        in_other_hands = Q(state=LeaseState.HELD, role=role) & ~Q(member=member_id)
        met = Lease.objects.filter(bars | in_other_hands, segment=OuterRef("segment"), member__voter=voter)
        tasks = tasks.filter(~Exists(met), ~Exists(Member.objects.filter(pk=OuterRef("author"), voter=voter)))
    else:
        met = Lease.objects.filter(bars, segment=OuterRef("segment"), member=member_id)
        tasks = tasks.filter(~Exists(met)).exclude(author=member_id)
    if role == Role.TRANSLATOR:
        tasks = tasks.filter(_could_be_validated(OuterRef("segment"), member_id))
    # Skipping locked rows sends workers who ask at once to different tasks.
    return tasks.select_for_update(of=["self"], no_key=True, skip_locked=True)


def _could_be_validated(segment: Any, translator: Any) -> Q:
    """False if validators have skipped the segment, and all of them but this translator.

    It filters rows that have a campaign. Both arguments are values, or references as a subquery of that filter needs.
    """
    skips = Lease.objects.filter(state=LeaseState.SKIPPED)
    further_in: Any = OuterRef(segment) if isinstance(segment, OuterRef) else segment
    has_skipped = Exists(skips.filter(segment=further_in, member=OuterRef("member")))
    others = Standing.objects.filter(~has_skipped, campaign=OuterRef("campaign"), role=Role.VALIDATOR, available=True)
    others = others.exclude(status=StandingStatus.SUSPENDED).exclude(member=translator)
    skipped = skips.filter(segment=segment, member__standings__role=Role.VALIDATOR, campaign__method=Method.CYCLES)
    return Q(~Exists(skipped)) | Q(Exists(others))


def asker_of(standing: Standing) -> dict[str, Any]:
    return {"role": standing.role, "shares_voter": bool(standing.member.voter)}


def _in_order(tasks: QuerySet[Task], campaign_id: int) -> QuerySet[Task]:
    return tasks.filter(campaign=campaign_id).order_by("queued_at", "pk")


@compiled.select
def _first_queued(campaign_id: int, member_id: int, since: datetime, **asker: Any) -> QuerySet[Task]:
    return _in_order(_open_to(member_id, **asker), campaign_id).filter(queued_at__gte=since)[:1]


@compiled.select
def _first_before(campaign_id: int, member_id: int, until: datetime, **asker: Any) -> QuerySet[Task]:
    return _in_order(_open_to(member_id, **asker), campaign_id).filter(queued_at__lte=until)[:1]


@compiled.select
def _first_in_segment(segment_id: int, member_id: int, **asker: Any) -> QuerySet[Task]:
    return _open_to(member_id, **asker).filter(segment=segment_id)[:1]


def has_bookmark(standing: Standing) -> bool:
    oldest_valid = max(standing.member.campaign.requeued_at, clock.now() - BOOKMARK_LIFE)
    return bool(standing.bookmark and standing.scanned_at and standing.scanned_at > oldest_valid)


def from_bookmark(standing: Standing) -> Task | None:
    since = standing.bookmark or HEAD
    return compiled.first(_first_queued(standing.campaign_id, standing.member_id, since, **asker_of(standing)))


def from_head(standing: Standing) -> Task | None:
    standing.scanned_at = clock.now()
    return compiled.first(_first_queued(standing.campaign_id, standing.member_id, HEAD, **asker_of(standing)))


def queued_before(standing: Standing, moment: datetime) -> Task | None:
    """A task that has waited since `moment` or longer."""
    return compiled.first(_first_before(standing.campaign_id, standing.member_id, moment, **asker_of(standing)))


def in_segment(standing: Standing, segment: Segment) -> Task | None:
    return compiled.first(_first_in_segment(segment.pk, standing.member_id, **asker_of(standing)))


def same_question(lease: Lease) -> Task | None:
    """A free task that the answer to an expired lease would fill."""
    tasks = _open_to(lease.member_id, lease.role, shares_voter=bool(lease.member.voter), repeat=True)
    return tasks.filter(segment=lease.segment_id, subject=lease.subject).first()


def left_by(rivals: QuerySet[Standing], campaign_id: int, member_id: int, **asker: Any) -> QuerySet[Task]:
    """A query for one of the oldest tasks that the member may take, and none of the `rivals`."""
    role = asker["role"]
    oldest = _in_order(Task.objects.filter(role=role, state=TaskState.OPEN), campaign_id).values("pk")[:OLDEST_READ]
    tasks = _open_to(member_id, **asker).filter(~_takers(rivals, role, repeat=True), pk__in=oldest)
    return tasks.order_by("queued_at", "pk")[:1]


def second_try(standing: Standing) -> Task | None:
    """A segment that this translator has tried before. A stranger gets it only if no new translator is about to."""
    asker = asker_of(standing) | {"waits": not standing.member.team}
    since = availability.lately(standing.member.campaign)
    return compiled.first(_first_to_retry(standing.campaign_id, standing.member_id, since, **asker))


@compiled.select
def _first_to_retry(campaign_id: int, member_id: int, since: datetime, *, waits: bool, **asker: Any) -> QuerySet[Task]:
    tasks = _in_order(_open_to(member_id, **asker, repeat=True), campaign_id)
    if not waits:
        return tasks[:1]
    # Whoever has asked since it was queued, and got nothing, evidently cannot take it.
    may_take = Q(active_at__lte=OuterRef("queued_at")) | Q(leased_at__gte=F("active_at"))
    present = availability.counted_on(campaign_id, Role.TRANSLATOR, since).filter(may_take, active_at__gte=since)
    return tasks.filter(Q(queued_at__lt=since) | Q(~_takers(present, Role.TRANSLATOR, repeat=False)))[:1]


def able_to_answer(segment: Segment, wanted: Wanted, most: int = availability.MOST_COUNTED) -> set[int]:
    """Up to `most` of the voters whom the campaign counts on, and whom nothing bars from this question."""
    question = (segment.campaign_id, segment.pk, wanted.subject, wanted.author_id or 0)
    return set(_able(*question, availability.lately(segment.campaign), role=wanted.role, most=most))


@compiled.select
def _able(
    campaign_id: int, segment_id: int, subject: int, author_id: int, since: datetime, *, role: str, most: int
) -> QuerySet[Standing, int]:
    able = _unbarred(availability.counted_on(campaign_id, role, since), role, segment_id, subject, author_id, True)
    # Without DISTINCT the search ends at the limit. Accounts that share a voter then make the count low, never nought.
    return able.values_list(availability.VOTER, flat=True)[:most]


def nobody_will_answer(segment: Segment, wanted: Wanted) -> bool:
    return not able_to_answer(segment, wanted, 1) and not availability.expects_more(segment.campaign, wanted.role)


def takers_of(task: Task) -> QuerySet[Standing]:
    workers = availability.workers(task.campaign, task.role)
    return _unbarred(workers, task.role, task.segment_id, task.subject, task.author_id or 0, True)


def _unbarred(
    workers: QuerySet[Standing], role: str, segment: Any, subject: Any, author: Any, repeat: bool
) -> QuerySet[Standing]:
    """The question is given by its values, or by references that reach it from two queries further in."""
    is_same_voter = Q(member=OuterRef("member")) | Q(member__voter=OuterRef("member__voter"))
    met = Lease.objects.filter(_bars(role, subject, repeat), is_same_voter, segment=segment)
    is_author = Member.objects.filter(Q(pk=OuterRef("member")) | Q(voter=OuterRef("member__voter")), pk=author)
    could_be_finished = _could_be_validated(segment, OuterRef("member")) if role == Role.TRANSLATOR else Q()
    return workers.filter(~Exists(met), ~Exists(is_author), could_be_finished)


def _takers(workers: QuerySet[Standing], role: str, *, repeat: bool) -> Exists:
    """Whether one of the workers may take the outer query's task."""
    segment, subject, author = (OuterRef(OuterRef(name)) for name in ("segment", "subject", "author"))
    return Exists(_unbarred(workers, role, segment, subject, author, repeat))


def reachable(campaign: Campaign, role: str) -> QuerySet[Task]:
    takers = _takers(availability.workers(campaign, role), role, repeat=True)
    return campaign.tasks.filter(takers, role=role, state=TaskState.OPEN)


def any_reachable(campaign: Campaign, role: str, not_skipped_by: int = 0) -> bool:
    """Whether someone who is counted on may take an open task, of a segment that this member has not skipped."""
    return bool(_first_reachable(campaign.pk, not_skipped_by, availability.lately(campaign), role=role))


@compiled.select
def _first_reachable(campaign_id: int, member_id: int, since: datetime, *, role: str) -> QuerySet[Task, int]:
    skipped = Lease.objects.filter(member=member_id, segment=OuterRef("segment"), state=LeaseState.SKIPPED)
    takers = _takers(availability.counted_on(campaign_id, role, since), role, repeat=True)
    tasks = Task.objects.filter(takers, ~Exists(skipped), role=role, state=TaskState.OPEN)
    return _in_order(tasks, campaign_id).values_list("pk", flat=True)[:1]


def unreachable(campaign: Campaign, role: str, workers: QuerySet[Standing] | None = None) -> QuerySet[Task]:
    """Open tasks that nobody may take, among the `workers` or else among all who are counted on."""
    workers = availability.workers(campaign, role) if workers is None else workers
    return campaign.tasks.filter(~_takers(workers, role, repeat=True), role=role, state=TaskState.OPEN)


def needs_newcomer(campaign: Campaign, role: str) -> bool:
    """Whether a task is open that no present worker may take who is trusted, or is sitting the quiz now."""
    sitting = campaign.leases.filter(state=LeaseState.HELD, kind=LeaseKind.QUIZ, expires_at__gt=clock.now())
    is_ready = Q(status=StandingStatus.TRUSTED) | Q(member__in=sitting.values("member"))
    return unreachable(campaign, role, availability.present(campaign, role).filter(is_ready)).exists()
