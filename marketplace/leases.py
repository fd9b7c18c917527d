"""Taking, ending and reclaiming leases. Callers hold the member's lock, except in `release_expired`."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import F
from django.utils.translation import gettext as _

from marketplace import budget, clock, queue
from marketplace.errors import Refused
from marketplace.models import Campaign, GoldUnit, Lease, LeaseKind, LeaseState, Member, Standing, Task, TaskState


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
        Task.objects.filter(pk=task.pk).update(state=TaskState.HELD)
    standing.leases_taken += 1
    return Lease.objects.create(
        campaign=campaign,
        member=standing.member,
        role=standing.role,
        kind=kind,
        price=price,
        task=task,
        segment_id=task.segment_id if task else None,
        subject=task.subject if task else 0,
        gold=gold,
        expires_at=None if kind == LeaseKind.QUESTION else deadline(campaign),
    )


def _reserve(campaign: Campaign, price: int, keep: int = 0) -> bool:
    if budget.reserve(campaign.pk, price, keep):
        return True
    return bool(release_expired(campaign)) and budget.reserve(campaign.pk, price, keep)


def held_by(member: Member) -> list[Lease]:
    """The member's running leases. Those past their time are released on the way."""
    held = list(member.leases.filter(state=LeaseState.HELD).select_for_update(no_key=True))
    now = clock.now()
    release([lease for lease in held if lease.expires_at and lease.expires_at <= now])
    return [lease for lease in held if lease.state == LeaseState.HELD]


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


def release_expired(campaign: Campaign) -> int:
    """Whoever needs a task or money calls this, so leases end on time with no scheduler."""
    expired = campaign.leases.filter(state=LeaseState.HELD, expires_at__lte=clock.now())
    # A locked lease is being answered this moment.
    leases = list(expired.select_for_update(no_key=True, skip_locked=True))
    release(leases)
    return len(leases)


def reclaim(lease: Lease, standing: Standing) -> None:
    """Hold a released lease's task and price again for a late answer, or say why not."""
    if lease.kind == LeaseKind.TASK:
        # After a reload they may hold the same question again, under another lease.
        question = (lease.role, lease.segment_id, lease.subject)
        release(
            [other for other in held_by(standing.member) if (other.role, other.segment_id, other.subject) == question]
        )
        lease.task = queue.same_question(standing, lease)
        if not lease.task:
            raise Refused("task_taken", _("Your time ran out, and this task no longer needs an answer."))
    if not _reserve(standing.member.campaign, lease.price):
        raise Refused("budget", _("Your time ran out, and the campaign has no money left for this task."))


def finish(lease: Lease, receipt: dict[str, Any] | None = None, active_seconds: float | None = None) -> None:
    """Mark the lease answered, and pay it."""
    lease.state, lease.ended_at, lease.receipt = LeaseState.ANSWERED, clock.now(), receipt
    if active_seconds is not None:
        lease.active_seconds = min(max(active_seconds, 0), (lease.ended_at - lease.taken_at).total_seconds())
    lease.save(update_fields=["state", "ended_at", "receipt", "active_seconds", "task"])
    if lease.task_id:
        Task.objects.filter(pk=lease.task_id).update(state=TaskState.DONE)
    if lease.kind != LeaseKind.QUESTION:
        budget.pay(lease)
