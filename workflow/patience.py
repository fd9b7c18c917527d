"""Letting a segment go on with the translations or ballots that it has, when no more will come."""

from datetime import datetime, timedelta

from django.db.models import Exists, Max, OuterRef, QuerySet

from formats.streams import batches
from marketplace import availability, clock, queue, segments
from marketplace.models import (
    Action,
    Budget,
    Campaign,
    LeaseState,
    Method,
    Role,
    SegmentStatus,
    Shortfall,
    Task,
    TaskState,
)
from marketplace.transactions import transactional
from translation import recording
from translation.models import Translation, TranslationStatus
from workflow.methods import rules_of

# When the whole crowd is away, those who could take a task are waited for this many times as long.
LONGEST_ABSENCE = 7
MOST_AT_ONCE, WRITTEN_AT_ONCE = 2000, 20


def span(campaign: Campaign) -> timedelta:
    """A worker who has been away for longer is not counted on."""
    return max(timedelta(hours=campaign.patience_hours), timedelta(minutes=campaign.presence_minutes))


def make_do(campaign: Campaign) -> None:
    for role in (Role.TRANSLATOR, Role.RANKER) if campaign.method == Method.BEST_OF else (Role.RANKER,):
        waiting = campaign.tasks.filter(role=role, state=TaskState.OPEN)
        if not waiting.exists():
            continue
        is_broke = _is_out_of_money(campaign, role)
        hopeless = waiting if is_broke else _unwanted(campaign, role)
        if role == Role.TRANSLATOR:
            written = Translation.objects.filter(segment=OuterRef("segment"), cycle__gte=OuterRef("subject"))
            hopeless = hopeless.filter(Exists(written.exclude(status=TranslationStatus.REJECTED)))
        ids = sorted(set(hopeless.values_list("segment", flat=True)[:MOST_AT_ONCE]))
        for some in batches(ids, WRITTEN_AT_ONCE):
            _stop_waiting(campaign, some, Shortfall.MONEY if is_broke else Shortfall.TRANSLATORS)


def _is_out_of_money(campaign: Campaign, role: Role) -> bool:
    """Money that a lease holds may yet come back."""
    is_short = Budget.objects.get(pk=campaign.pk).left < campaign.price_for(role)
    return is_short and not campaign.leases.filter(state=LeaseState.HELD, price__gt=0).exists()


def _unwanted(campaign: Campaign, role: Role) -> QuerySet[Task]:
    """Tasks that have waited out the campaign's patience, and that nobody who still comes by may take."""
    waited_since = clock.now() - timedelta(hours=campaign.patience_hours)
    # Time spent paused or in the pilot is no sign that nobody will come.
    if campaign.events.filter(action=Action.LAUNCHED, created_at__gt=waited_since).exists():
        return Task.objects.none()
    regulars = availability.workers(campaign, role).filter(active_at__gte=_seen_since(campaign, role))
    return queue.unreachable(campaign, role, regulars).filter(created_at__lte=waited_since)


def _seen_since(campaign: Campaign, role: Role) -> datetime:
    """Absence is measured from the crowd's last visit, so that a weekend does not settle every open segment."""
    earliest = clock.now() - LONGEST_ABSENCE * span(campaign)
    last_visit: datetime | None = campaign.standings.filter(role=role).aggregate(last=Max("active_at"))["last"]
    return max(last_visit - span(campaign), earliest) if last_visit else earliest


@transactional
def _stop_waiting(campaign: Campaign, ids: list[int], cause: Shortfall) -> None:
    for pk in ids:
        segment = segments.lock(campaign, pk)
        if segment.tasks.filter(state=TaskState.HELD).exists():
            continue
        if segment.status == SegmentStatus.RANKING:
            segment.slates.update(closed=True)
        elif segment.status == SegmentStatus.TRANSLATING:
            segment.shortfall = cause
            segment.save(update_fields=["shortfall"])
        else:
            continue
        rules_of(campaign).advance(segment, recording.of_segment(segment.pk))
