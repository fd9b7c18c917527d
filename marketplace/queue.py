"""Which tasks are wanted, and which of them a worker may take.

Tasks wait in the order in which they were queued. A quick worker leaves a long trail of tasks that
only others may answer, so each standing keeps a bookmark and reads on from there. Once a minute,
and whenever a task jumps the queue, it reads from the head again.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from marketplace import clock, compiled
from marketplace.models import (
    UNDER_WAY,
    Campaign,
    Lease,
    LeaseKind,
    LeaseState,
    Role,
    Segment,
    Standing,
    StandingStatus,
    Task,
    TaskState,
)

BOOKMARK_LIFE = timedelta(minutes=1)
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


def _open_to(member_id: int, role: str, *, repeat: bool = False) -> QuerySet[Task]:
    met = Lease.objects.filter(_bars(role, OuterRef("subject"), repeat), segment=OuterRef("segment"), member=member_id)
    tasks = Task.objects.filter(~Exists(met), role=role, state=TaskState.OPEN).exclude(author=member_id)
    # Skipping locked rows sends workers who ask at once to different tasks.
    return tasks.select_for_update(of=["self"], no_key=True, skip_locked=True)


@compiled.select
def _first_queued(campaign_id: int, member_id: int, since: datetime, *, role: str) -> QuerySet[Task]:
    return _open_to(member_id, role).filter(campaign=campaign_id, queued_at__gte=since).order_by("queued_at", "pk")[:1]


@compiled.select
def _first_before(campaign_id: int, member_id: int, until: datetime, *, role: str) -> QuerySet[Task]:
    return _open_to(member_id, role).filter(campaign=campaign_id, queued_at__lte=until).order_by("queued_at", "pk")[:1]


@compiled.select
def _first_in_segment(segment_id: int, member_id: int, *, role: str) -> QuerySet[Task]:
    return _open_to(member_id, role).filter(segment=segment_id)[:1]


def has_bookmark(standing: Standing) -> bool:
    oldest_valid = max(standing.member.campaign.requeued_at, clock.now() - BOOKMARK_LIFE)
    return bool(standing.bookmark and standing.scanned_at and standing.scanned_at > oldest_valid)


def from_bookmark(standing: Standing) -> Task | None:
    since = standing.bookmark or HEAD
    return compiled.first(_first_queued(standing.campaign_id, standing.member_id, since, role=standing.role))


def from_head(standing: Standing) -> Task | None:
    standing.scanned_at = clock.now()
    return compiled.first(_first_queued(standing.campaign_id, standing.member_id, HEAD, role=standing.role))


def queued_before(standing: Standing, moment: datetime) -> Task | None:
    """A task that has waited since `moment` or longer."""
    return compiled.first(_first_before(standing.campaign_id, standing.member_id, moment, role=standing.role))


def in_segment(standing: Standing, segment: Segment) -> Task | None:
    return compiled.first(_first_in_segment(segment.pk, standing.member_id, role=standing.role))


def same_question(lease: Lease) -> Task | None:
    """A free task that the answer to an expired lease would fill."""
    tasks = _open_to(lease.member_id, lease.role, repeat=True)
    return tasks.filter(segment=lease.segment_id, subject=lease.subject).first()


def second_try(standing: Standing) -> Task | None:
    """A segment that this translator has tried before, and that no new translator is present for."""
    since = _lately(standing.member.campaign)
    return compiled.first(_first_without_newcomer(standing.campaign_id, standing.member_id, since))


@compiled.select
def _first_without_newcomer(campaign_id: int, member_id: int, since: datetime) -> QuerySet[Task]:
    tasks = _open_to(member_id, Role.TRANSLATOR, repeat=True).filter(campaign=campaign_id)
    newcomers = _takers(_present(campaign_id, Role.TRANSLATOR, since), Role.TRANSLATOR, repeat=False)
    return tasks.filter(~newcomers).order_by("queued_at", "pk")[:1]


def present(campaign: Campaign, role: str, since: datetime | None = None) -> QuerySet[Standing]:
    """Workers who have asked for work lately, or `since`, and may have it."""
    return _present(campaign.pk, role, since or _lately(campaign))


def _lately(campaign: Campaign) -> datetime:
    return clock.now() - timedelta(minutes=campaign.presence_minutes)


def _present(campaign_id: int, role: str, since: datetime) -> QuerySet[Standing]:
    recent = Standing.objects.filter(campaign=campaign_id, role=role, active_at__gte=since, filtered=False)
    return recent.exclude(status=StandingStatus.SUSPENDED)


def someone_could_answer(segment: Segment, wanted: Wanted, since: datetime) -> bool:
    """Whether a worker has asked for work since then whom nothing bars from this question."""
    question = (segment.campaign_id, segment.pk, wanted.subject, wanted.author_id or 0)
    return bool(_first_able(*question, since, role=wanted.role))


@compiled.select
def _first_able(
    campaign_id: int, segment_id: int, subject: int, author_id: int, since: datetime, *, role: str
) -> QuerySet[Standing, int]:
    met = Lease.objects.filter(_bars(role, subject, True), segment=segment_id, member=OuterRef("member"))
    able = _present(campaign_id, role, since).filter(~Exists(met)).exclude(member=author_id)
    return able.values_list("pk", flat=True)[:1]


def unreachable(campaign: Campaign, role: Role, since: datetime | None = None) -> QuerySet[Task]:
    """Open tasks that no present worker may take."""
    takers = _takers(present(campaign, role, since), role, repeat=True)
    return campaign.tasks.filter(~takers, role=role, state=TaskState.OPEN)


def needs_newcomer(campaign: Campaign, role: str) -> bool:
    """Whether a task is open that no present worker may take who is trusted, or is sitting the quiz now."""
    sitting = campaign.leases.filter(state=LeaseState.HELD, kind=LeaseKind.QUIZ, expires_at__gt=clock.now())
    ready = present(campaign, role).filter(Q(status=StandingStatus.TRUSTED) | Q(member__in=sitting.values("member")))
    return campaign.tasks.filter(~_takers(ready, role, repeat=True), role=role, state=TaskState.OPEN).exists()


def _takers(workers: QuerySet[Standing], role: str, *, repeat: bool) -> Exists:
    """Whether one of the workers may take the outer query's task."""
    met = Lease.objects.filter(
        _bars(role, OuterRef(OuterRef("subject")), repeat),
        segment=OuterRef(OuterRef("segment")),
        member=OuterRef("member"),
    )
    author = Coalesce(OuterRef("author"), 0, output_field=BigIntegerField())
    return Exists(workers.filter(~Exists(met)).exclude(member=author))
