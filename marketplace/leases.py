"""Taking, ending and reclaiming leases. Callers hold the member's lock, except in `release_expired`."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from marketplace import budget, clock, compiled, queue
from marketplace.errors import Refused
from marketplace.models import (
    Campaign,
    GoldUnit,
    Lease,
    LeaseKind,
    LeaseState,
    Member,
    Segment,
    Standing,
    Task,
    TaskState,
)


def deadline(campaign: Campaign) -> datetime:
    return clock.now() + timedelta(minutes=campaign.lease_minutes)


def take(
    standing: Standing,
    kind: LeaseKind,
    price: int,
    *,
    task: Task | None = None,
    gold: GoldUnit | None = None,
    keep: int = 0,
) -> Lease | None:
    """Hold the price, and the task if there is one. None if that would leave less than `keep`."""
    campaign = standing.member.campaign
    if price + keep and not _reserve(campaign, price, keep):
        return None
    if task:
        _mark(task.pk, state=TaskState.HELD)
    standing.leases_taken += 1
    standing.leased_at = clock.now()
    lease = Lease(
        campaign_id=campaign.pk,
        member=standing.member,
        role=standing.role,
        kind=kind,
        price=price,
        task_id=task.pk if task else None,
        segment_id=task.segment_id if task else None,
        subject=task.subject if task else 0,
        gold=gold,
        expires_at=None if kind == LeaseKind.QUESTION else deadline(campaign),
    )
    return compiled.insert(lease)


@compiled.write
def _mark(task_id: int, *, state: TaskState) -> compiled.Update:
    return Task.objects.filter(pk=task_id), {"state": state}


def _reserve(campaign: Campaign, price: int, keep: int = 0) -> bool:
    if budget.reserve(campaign, price, keep):
        return True
    return bool(release_expired(campaign)) and budget.reserve(campaign, price, keep)


def held_by(member: Member) -> list[Lease]:
    """The member's running leases. Those past their time are released on the way."""
    held = _held_by(member.pk)
    for lease in held:
        lease.member = member
    now = clock.now()
    release([lease for lease in held if lease.expires_at and lease.expires_at <= now])
    return [lease for lease in held if lease.state == LeaseState.HELD]


@compiled.select
def _held_by(member_id: int) -> QuerySet[Lease]:
    # The order leads SQLite to the index of held leases. Without it, it reads all that the worker ever had.
    held = Lease.objects.filter(member=member_id, state=LeaseState.HELD).order_by("role", "kind")
    return held.select_for_update(no_key=True)


def only_held(member: Member, token: UUID) -> Lease | None:
    """The lease with this token, locked, if the member holds it and no other."""
    held = _held_by(member.pk)
    if [lease.token for lease in held] != [token]:
        return None
    held[0].member = member
    return held[0]


def find(member: Member, token: UUID) -> Lease | None:
    """The member's lease with this token, locked."""
    lease = compiled.first(_with_token(token))
    if not lease or lease.member_id != member.pk:
        return None
    lease.member = member
    return lease


@compiled.select
def _with_token(token: UUID) -> QuerySet[Lease]:
    return Lease.objects.filter(token=token).select_for_update(no_key=True)


def release(leases: Sequence[Lease]) -> None:
    """End locked, held leases of one campaign unanswered, freeing their tasks and money."""
    if not leases:
        return
    now = clock.now()
    for lease in leases:
        lease.state, lease.ended_at = LeaseState.RELEASED, now
    Lease.objects.filter(pk__in=[lease.pk for lease in leases]).update(state=LeaseState.RELEASED, ended_at=now)
    tasks = Task.objects.filter(pk__in=[lease.task_id for lease in leases], state=TaskState.HELD)
    # An urgent task keeps its early place. Others go to the back, ahead of every bookmark.
    tasks.filter(queued_at__gte=F("created_at")).update(queued_at=now)
    tasks.update(state=TaskState.OPEN)
    budget.release(leases[0].campaign_id, sum(lease.price for lease in leases))


def bar(skipped: Lease, segment: Segment) -> None:
    """Count the skip of a test as a skip of the segment that it was made from."""
    if segment.leases.filter(member=skipped.member_id, state=LeaseState.SKIPPED).exists():
        return
    now = clock.now()
    common = {"campaign_id": skipped.campaign_id, "segment": segment, "role": skipped.role}
    task = Task.objects.create(**common, state=TaskState.CANCELLED, queued_at=now)
    ended = {"state": LeaseState.SKIPPED, "taken_at": skipped.taken_at, "ended_at": now}
    Lease.objects.create(**common, **ended, member_id=skipped.member_id, kind=LeaseKind.TASK, price=0, task=task)


def release_expired(campaign: Campaign) -> int:
    """Whoever needs a task or money calls this, so leases end on time with no scheduler."""
    expired = _expired(campaign.pk, clock.now())
    release(expired)
    return len(expired)


@compiled.select
def _expired(campaign_id: int, now: datetime) -> QuerySet[Lease]:
    expired = Lease.objects.filter(campaign=campaign_id, state=LeaseState.HELD, expires_at__lte=now)
    # A locked lease is being answered this moment.
    return expired.select_for_update(no_key=True, skip_locked=True)


def reclaim(lease: Lease, standing: Standing) -> None:
    """Hold a released lease's task and price again for a late answer, or say why not."""
    if lease.kind == LeaseKind.TASK:
        # After a reload they may hold the same question again, under another lease.
        question = (lease.role, lease.segment_id, lease.subject)
        release(
            [other for other in held_by(standing.member) if (other.role, other.segment_id, other.subject) == question]
        )
        lease.task = queue.same_question(lease)
        if not lease.task:
            raise Refused("task_taken", _("Your time ran out, and this task no longer needs an answer."))
    if not _reserve(standing.member.campaign, lease.price):
        raise Refused("budget", _("Your time ran out, and the campaign has no money left for this task."))


def finish(lease: Lease, receipt: dict[str, Any] | None = None, active_seconds: float | None = None) -> None:
    """Mark the lease answered, and pay it."""
    lease.state, lease.ended_at, lease.receipt = LeaseState.ANSWERED, clock.now(), receipt
    if active_seconds is not None:
        lease.active_seconds = min(max(active_seconds, 0), (lease.ended_at - lease.taken_at).total_seconds())
    compiled.save(lease, "state", "ended_at", "receipt", "active_seconds", "task")
    if lease.task_id:
        _mark(lease.task_id, state=TaskState.DONE)
    if lease.kind != LeaseKind.QUESTION:
        budget.pay(lease)
