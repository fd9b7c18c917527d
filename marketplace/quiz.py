"""The quiz that comes before paid work. One lease holds its whole pay; each question is a free lease."""

from collections import Counter
from random import Random

from marketplace import gold, leases
from marketplace.models import (
    GOLD_FOR_ROLE,
    Campaign,
    GoldUnit,
    Lease,
    LeaseKind,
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
    return [lease for lease in held if lease.kind in kinds and GOLD_FOR_ROLE[lease.role] == GOLD_FOR_ROLE[role]]


def hold_pay(standing: Standing, held: list[Lease]) -> Lease | None:
    """The quiz's lease, extended or taken anew. None if the budget cannot hold it."""
    campaign = standing.member.campaign
    for lease in leases_in(held, standing.role, LeaseKind.QUIZ):
        lease.expires_at = leases.deadline(campaign)
        lease.save(update_fields=["expires_at"])
        return lease
    return leases.take(standing, LeaseKind.QUIZ, price(campaign, standing.role))


def choose_question(standing: Standing, record: list[Mark]) -> GoldUnit | None:
    """The next unit of a quiz that is as balanced as the gold allows. None if too few are left."""
    left = questions_left(standing.member.campaign, record)
    unseen = gold.unseen_by_answer(standing)
    if sum(map(len, unseen.values())) < left:
        return None
    chance = gold.dice(standing)
    asked = Counter(mark.known_answer for mark in record if mark.in_quiz)
    # Drawing from the whole remainder keeps the order from alternating.
    answer = chance.choice(_balanced_remainder(unseen, asked, left, chance))
    return GoldUnit.objects.get(pk=chance.choice(unseen[answer]))


def _balanced_remainder(unseen: dict[str, list[int]], asked: Counter[str], left: int, chance: Random) -> list[str]:
    planned: Counter[str] = Counter()
    for _ in range(left):
        available = [answer for answer in sorted(unseen) if planned[answer] < len(unseen[answer])]
        planned[min(available, key=lambda answer: (asked[answer] + planned[answer], chance.random()))] += 1
    return list(planned.elements())


def abandon(member: Member, role: str) -> None:
    """Free the quiz's money and withdraw its open question."""
    leases.release(leases_in(leases.held_by(member), role, LeaseKind.QUIZ, LeaseKind.QUESTION))
