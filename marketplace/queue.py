"""Which tasks are wanted, and which of them a worker may take.

Tasks wait in the order in which they were queued. A quick worker leaves a long trail of tasks that
only others may answer, so each standing keeps a bookmark and reads on from there. Once a minute,
and whenever a task jumps the queue, it reads from the head again.
"""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from marketplace import clock
from marketplace.models import Campaign, Lease, LeaseState, Role, Segment, Standing, StandingStatus, Task, TaskState

BOOKMARK_LIFE = timedelta(minutes=1)


@dataclass(frozen=True)
class Wanted:
    """`count` more answers to one question."""

    role: Role
    subject: int = 0
    count: int = 1
    author_id: int | None = None


def want(segment: Segment, wanted: Wanted | None) -> None:
    """Post and cancel tasks until the segment's unanswered ones are exactly these."""
    live = segment.tasks.filter(state__in=[TaskState.OPEN, TaskState.HELD]).values_list(
        "pk", "role", "subject", "state"
    )
    question, count = ((wanted.role, wanted.subject), wanted.count) if wanted else (None, 0)
    # Held tasks sort first, so a surplus is cut from those that nobody is working on.
    tasks = sorted(live, key=lambda task: task[3] != TaskState.HELD)
    kept = [pk for pk, role, subject, _state in tasks if (role, subject) == question][:count]
    if surplus := [pk for pk, *_ in tasks if pk not in kept]:
        Task.objects.filter(pk__in=surplus).update(state=TaskState.CANCELLED)
    if wanted and count > len(kept):
        _post(segment, wanted, count - len(kept))


def _post(segment: Segment, wanted: Wanted, count: int) -> None:
    now = clock.now()
    queued_at = segment.campaign.created_at if segment.urgent else now
    Task.objects.bulk_create(
        Task(
            campaign_id=segment.campaign_id,
            segment=segment,
            role=wanted.role,
            subject=wanted.subject,
            author_id=wanted.author_id,
            created_at=now,
            queued_at=queued_at,
        )
        for _ in range(count)
    )
    if segment.urgent:
        Campaign.objects.filter(pk=segment.campaign_id).update(requeued_at=now)


def _bars(role: str, subject: OuterRef, repeat: bool) -> Q:
    """A worker's leases on a segment that keep them from its task. `repeat` lets a translator try again."""
    answered = Q(state=LeaseState.ANSWERED)
    bars = Q(state=LeaseState.SKIPPED) | (answered & Q(role=role, subject=subject))
    if role == Role.RANKER or (role == Role.TRANSLATOR and not repeat):
        bars |= answered & Q(role=Role.TRANSLATOR)
    return bars


def open_to(standing: Standing, *, repeat: bool = False) -> QuerySet[Task]:
    met = Lease.objects.filter(
        _bars(standing.role, OuterRef("subject"), repeat), segment=OuterRef("segment"), member=standing.member_id
    )
    return (
        Task.objects.filter(~Exists(met), campaign=standing.campaign_id, role=standing.role, state=TaskState.OPEN)
        .exclude(author=standing.member_id)
        .order_by("queued_at", "pk")
    )


def _claim(tasks: QuerySet[Task]) -> Task | None:
    # Skipping locked rows sends workers who ask at once to different tasks.
    return tasks.select_for_update(of=["self"], no_key=True, skip_locked=True).first()


def has_bookmark(standing: Standing) -> bool:
    oldest_valid = max(standing.member.campaign.requeued_at, clock.now() - BOOKMARK_LIFE)
    return bool(standing.bookmark and standing.scanned_at and standing.scanned_at > oldest_valid)


def from_bookmark(standing: Standing) -> Task | None:
    return _claim(open_to(standing).filter(queued_at__gte=standing.bookmark))


def from_head(standing: Standing) -> Task | None:
    standing.scanned_at = clock.now()
    return _claim(open_to(standing))


def in_segment(standing: Standing, segment: Segment) -> Task | None:
    return _claim(open_to(standing).filter(segment=segment))


def same_question(standing: Standing, lease: Lease) -> Task | None:
    """A free task that the answer to an expired lease would fill."""
    return _claim(open_to(standing, repeat=True).filter(segment=lease.segment_id, subject=lease.subject))


def second_try(standing: Standing) -> Task | None:
    """A segment that this translator has tried before, and that no new translator is present for."""
    newcomers = _takers(standing.member.campaign, Role.TRANSLATOR, repeat=False)
    return _claim(open_to(standing, repeat=True).filter(~newcomers))


def present(campaign: Campaign, role: str) -> QuerySet[Standing]:
    """Workers who have asked for work lately, and may have it."""
    since = clock.now() - timedelta(minutes=campaign.presence_minutes)
    return campaign.standings.filter(role=role, active_at__gte=since).exclude(status=StandingStatus.SUSPENDED)


def unreachable(campaign: Campaign, role: Role) -> QuerySet[Task]:
    """Open tasks that no present worker may take."""
    return campaign.tasks.filter(~_takers(campaign, role, repeat=True), role=role, state=TaskState.OPEN)


def _takers(campaign: Campaign, role: Role, *, repeat: bool) -> Exists:
    """Whether a present worker may take the outer query's task."""
    met = Lease.objects.filter(
        _bars(role, OuterRef(OuterRef("subject")), repeat),
        segment=OuterRef(OuterRef("segment")),
        member=OuterRef("member"),
    )
    author = Coalesce(OuterRef("author"), 0, output_field=BigIntegerField())
    return Exists(present(campaign, role).filter(~Exists(met)).exclude(member=author))
