from typing import Any

from marketplace.models import Action, Campaign, Event, Member, Segment, User


def log(
    campaign: Campaign,
    action: Action,
    actor: User | None = None,
    *,
    member: Member | None = None,
    segment: Segment | None = None,
    **detail: Any,
) -> Event:
    return Event.objects.create(
        campaign=campaign, action=action, actor=actor, member=member, segment=segment, detail=detail
    )
