"""Whether a `cycles` campaign has the people to validate a translation."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from marketplace import availability, compiled
from marketplace.availability import Person
from marketplace.models import (
    Campaign,
    GoldAnswer,
    Lease,
    LeaseState,
    Policy,
    Role,
    Segment,
    Standing,
    StandingStatus,
    Suspension,
)
from policies.votes.decision import FEWEST_YES
from validation.votes import YES

# Someone who knows only the answers that they have collected misses every right translation that is new to them.
FEW_STRANGERS, MANY_FAILURES, MANY_BLIND_FAILURES = 4, 7, 3


def fewest_votes(campaign: Campaign) -> int:
    """From strangers. One colleague's vote will do where there are no more."""
    return FEWEST_YES if campaign.policy == Policy.ADAPTIVE else campaign.votes_wanted


def suffice(campaign: Campaign, validators: Iterable[Person], author: Person | None) -> bool:
    others = {person for person in validators if not author or person.voter != author.voter}
    return any(person.is_team for person in others) or len(others) >= fewest_votes(campaign)


def validators(campaign: Campaign) -> list[Person]:
    """Enough of those whose word can accept a translation to tell whether they suffice."""
    found = _some(campaign)
    return [] if _are_doubted(campaign, found) else found


def is_doubted(campaign: Campaign) -> bool:
    """Whether the validators are a few strangers who passed where many failed, as when one person learns the gold."""
    return _are_doubted(campaign, _some(campaign))


def _some(campaign: Campaign) -> list[Person]:
    return availability.people(campaign, Role.VALIDATOR, max(fewest_votes(campaign), FEW_STRANGERS) + 1)


def _are_doubted(campaign: Campaign, found: list[Person]) -> bool:
    if len(found) > FEW_STRANGERS or any(person.is_team for person in found):
        return False
    are_blind = _failed_quiz(campaign.pk)
    are_many = len(are_blind) == MANY_FAILURES or sum(are_blind) >= MANY_BLIND_FAILURES
    return are_many and len(found) > 1 and len(_ever_passed(campaign.pk)) <= FEW_STRANGERS


@compiled.select
def _failed_quiz(campaign_id: int) -> QuerySet[Standing, Any]:
    """For each, whether they missed every right translation that they were asked."""
    was_asked = Exists(GoldAnswer.objects.filter(member=OuterRef("member"), gold__answer=YES))
    failed = Standing.objects.filter(campaign=campaign_id, role=Role.VALIDATOR, suspension=Suspension.QUIZ)
    failed = failed.annotate(is_blind=Q(was_asked, has_passed_a_yes=False)).order_by("pk")
    return failed.values_list("is_blind", flat=True)[:MANY_FAILURES]


@compiled.select
def _ever_passed(campaign_id: int) -> QuerySet[Standing, int]:
    passed = Standing.objects.filter(campaign=campaign_id, role=Role.VALIDATOR, status=StandingStatus.TRUSTED)
    return passed.values_list("pk", flat=True)[: FEW_STRANGERS + 1]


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
