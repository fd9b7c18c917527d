"""Workers' reports that something is wrong with a segment or a gold unit."""

from django.db.models import QuerySet

from marketplace import clock, events
from marketplace.models import Action, Campaign, Flag, GoldUnit, Segment, User
from marketplace.transactions import transactional


def open_flags(campaign: Campaign) -> QuerySet[Flag]:
    return campaign.flags.filter(closed_at=None)


@transactional
def close_on_segment(segment: Segment, actor: User | None = None) -> None:
    if open_flags(segment.campaign).filter(lease__segment=segment).update(closed_at=clock.now()):
        events.log(segment.campaign, Action.FLAGS_CLOSED, actor, segment=segment)


@transactional
def close_on_gold(unit: GoldUnit, actor: User | None = None) -> None:
    if open_flags(unit.campaign).filter(lease__gold=unit, lease__segment=None).update(closed_at=clock.now()):
        events.log(unit.campaign, Action.FLAGS_CLOSED, actor, gold=unit.pk)
