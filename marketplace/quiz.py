"""The quiz that comes before paid work. One lease holds its whole pay; each question is a free lease."""

from collections import Counter
from collections.abc import Mapping
from random import Random

from marketplace import gold, leases
from marketplace.models import (
    GOLD_FOR_ROLE,
    Campaign,
    Lease,
    LeaseKind,
    LeaseState,
    Member,
    Method,
    Role,
    Standing,
)
from marketplace.standing import Mark


def is_set(campaign: Campaign, role: str) -> bool:
    """Votes are worthless without a quiz. Other roles sit one where the campaign has the gold for it."""
    if not campaign.quiz_size:
        return False
    if campaign.method == Method.CYCLES and role != Role.RANKER:
        return True
    return gold.active(campaign, role).count() >= campaign.quiz_size


def price(campaign: Campaign, role: str) -> int:
    return campaign.quiz_size * campaign.gold_price_for(role)


def questions_left(campaign: Campaign, record: list[Mark]) -> int:
    return max(campaign.quiz_size - sum(mark.in_quiz for mark in record), 0)


def leases_in(held: list[Lease], role: str, *kinds: LeaseKind) -> list[Lease]:
    still_held = (lease for lease in held if lease.state == LeaseState.HELD)
    return [lease for lease in still_held if lease.kind in kinds and GOLD_FOR_ROLE[lease.role] == GOLD_FOR_ROLE[role]]


def hold_pay(standing: Standing, held: list[Lease]) -> Lease | None:
    """The quiz's lease, extended or taken anew. None if the budget cannot hold it."""
    campaign = standing.member.campaign
    for lease in leases_in(held, standing.role, LeaseKind.QUIZ):
        lease.expires_at = leases.deadline(campaign)
        lease.save(update_fields=["expires_at"])
        return lease
    return leases.take(standing, LeaseKind.QUIZ, price(campaign, standing.role))


def next_answer(supply: Mapping[str, int], record: list[Mark], left: int, chance: Random) -> str:
    """The next known answer of a quiz that is as balanced as the supply of questions, by answer, allows."""
    asked = Counter(mark.known_answer for mark in record if mark.in_quiz)
    planned: Counter[str] = Counter()
    for _ in range(min(left, sum(supply.values()))):
        available = [answer for answer in sorted(supply) if planned[answer] < supply[answer]]
        planned[min(available, key=lambda answer: (asked[answer] + planned[answer], chance.random()))] += 1
    # Drawing from the whole remainder keeps the order from alternating.
    return chance.choice(list(planned.elements()))


def abandon(member: Member, role: str) -> None:
    """Free the quiz's money and withdraw its open question."""
    leases.release(leases_in(leases.held_by(member), role, LeaseKind.QUIZ, LeaseKind.QUESTION))
