"""Choosing the gold that a worker is asked."""

from collections import defaultdict
from random import Random

from django.db.models import Exists, OuterRef, QuerySet

from marketplace.models import GOLD_FOR_ROLE, Campaign, GoldState, GoldUnit, Lease, Role, Standing


def active(campaign: Campaign, role: str) -> QuerySet[GoldUnit]:
    return campaign.gold_units.filter(kind=GOLD_FOR_ROLE[role], state=GoldState.ACTIVE)


def dice(standing: Standing) -> Random:
    """Chance that a worker cannot foresee, and that a simulation with the same seed repeats."""
    return Random(f"{standing.member.campaign.seed}:{standing.pk}:{standing.leases_taken}")


def usual_share(campaign: Campaign, role: str) -> float:
    return (campaign.translation_gold_percent if role == Role.TRANSLATOR else campaign.vote_gold_percent) / 100


def unseen_by_answer(standing: Standing) -> dict[str, list[int]]:
    """Ids of the units that they have met neither as gold nor as real work."""
    leases = Lease.objects.filter(member=standing.member_id)
    units = active(standing.member.campaign, standing.role).filter(
        ~Exists(leases.filter(gold=OuterRef("pk"))), ~Exists(leases.filter(segment=OuterRef("segment")))
    )
    unseen = defaultdict(list)
    for pk, answer in units.order_by("pk").values_list("pk", "answer"):
        unseen[answer].append(pk)
    return dict(unseen)


def draw(standing: Standing, share: float) -> GoldUnit | None:
    """A unit, `share` of the time. Each answer is as likely as another, however lopsided the gold is."""
    chance = dice(standing)
    if chance.random() >= share:
        return None
    unseen = unseen_by_answer(standing)
    standing.out_of_gold = not unseen
    return GoldUnit.objects.get(pk=chance.choice(unseen[chance.choice(sorted(unseen))])) if unseen else None
