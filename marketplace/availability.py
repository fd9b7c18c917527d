"""The people whom a campaign can count on. No segment waits for anyone else."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import BigIntegerField, Q, QuerySet
from django.db.models.functions import Coalesce

from marketplace import clock, compiled
from marketplace.models import Campaign, Invitation, Member, Standing, StandingStatus

# More than any question needs, so that a large crowd is never read whole.
MOST_COUNTED = 30


def voter_of(member: str) -> Coalesce:
    """In a query, from the path to a member: the number that accounts which count as one voter share."""
    return Coalesce(f"{member}__voter", member, output_field=BigIntegerField())


VOTER = voter_of("member")


class Person(NamedTuple):
    voter: int
    is_team: bool


def person_of(member: Member) -> Person:
    return Person(member.voter or member.pk, member.team)


def lately(campaign: Campaign) -> datetime:
    return clock.now() - timedelta(minutes=campaign.presence_minutes)


def counted_on(campaign_id: int, role: str, since: datetime) -> QuerySet[Standing]:
    """Many who sign up never finish the quiz, so those in it count only if they have asked for work `since`."""
    is_able = Q(status=StandingStatus.TRUSTED, active_at__isnull=False)
    is_able |= Q(status=StandingStatus.QUIZ, active_at__gte=since)
    return Standing.objects.filter(is_able, campaign=campaign_id, role=role, available=True, filtered=False)


def is_counted_on(standing: Standing) -> bool:
    """`counted_on`, for a standing at hand."""
    if not (standing.available and standing.active_at) or standing.filtered:
        return False
    if standing.status == StandingStatus.QUIZ:
        return standing.active_at >= lately(standing.member.campaign)
    return standing.status == StandingStatus.TRUSTED


def workers(campaign: Campaign, role: str) -> QuerySet[Standing]:
    return counted_on(campaign.pk, role, lately(campaign))


def people(campaign: Campaign, role: str, most: int = MOST_COUNTED) -> list[Person]:
    return people_since(campaign, role, lately(campaign), most)


def people_since(campaign: Campaign, role: str, since: datetime, most: int) -> list[Person]:
    return [Person(*row) for row in _people(campaign.pk, since, role=role, most=most)]


@compiled.select
def _people(campaign_id: int, since: datetime, *, role: str, most: int) -> QuerySet[Standing, tuple[int, bool]]:
    return counted_on(campaign_id, role, since).values_list(VOTER, "member__team").distinct()[:most]


def present(campaign: Campaign, role: str) -> QuerySet[Standing]:
    """Those who have asked for work lately."""
    return workers(campaign, role).filter(active_at__gte=lately(campaign))


def open_invitations(campaign: Campaign, role: str) -> list[Invitation]:
    return [invitation for invitation in campaign.invitations.open() if role in invitation.roles]


def places_unfilled(campaign: Campaign, role: str) -> int:
    """How many people the admin has invited into the team by number, and who have yet to join."""
    return sum(link.places - link.uses for link in open_invitations(campaign, role) if link.team and link.places)


def expects_more(campaign: Campaign, role: str) -> bool:
    """Whether a link may yet bring someone. A team's link with no limit is taken to be used up once two have joined."""
    return any(not link.team or link.places or link.uses < 2 for link in open_invitations(campaign, role))
