"""Whether a `cycles` campaign has the people to validate a translation."""

from collections.abc import Iterable

from django.db.models import QuerySet

from marketplace import availability, compiled
from marketplace.availability import Person
from marketplace.models import Campaign, Lease, LeaseState, Policy, Role, Segment
from policies.votes.decision import FEWEST_YES


def fewest_votes(campaign: Campaign) -> int:
    """From strangers. One colleague's vote will do where there are no more."""
    return FEWEST_YES if campaign.policy == Policy.ADAPTIVE else campaign.votes_wanted


def suffice(campaign: Campaign, validators: Iterable[Person], author: Person | None) -> bool:
    others = {person for person in validators if not author or person.voter != author.voter}
    return any(person.is_team for person in others) or len(others) >= fewest_votes(campaign)


def validators(campaign: Campaign) -> list[Person]:
    """Enough of them to tell whether they suffice."""
    return availability.people(campaign, Role.VALIDATOR, fewest_votes(campaign) + 1)


def is_skipped_by_all(segment: Segment) -> bool:
    """Whether skips have left it without one person to translate it and another to validate that."""
    if not (skippers := set(_skippers(segment.pk))):
        return False
    translators, judges = (
        {person.voter for person in availability.people(segment.campaign, role, len(skippers) + 2)}
        for role in (Role.TRANSLATOR, Role.VALIDATOR)
    )
    # With no validators at all, it waits for them as every other segment does.
    return not any(not judges or judges - skippers - {translator} for translator in translators - skippers)


@compiled.select
def _skippers(segment_id: int) -> QuerySet[Lease, int]:
    return Lease.objects.filter(segment=segment_id, state=LeaseState.SKIPPED).values_list(availability.VOTER, flat=True)
