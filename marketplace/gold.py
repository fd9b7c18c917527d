"""Choosing the gold that a worker is asked."""

from collections import defaultdict
from random import Random

from django.db.models import Exists, OuterRef, Q, QuerySet

from marketplace import compiled
from marketplace.models import GOLD_FOR_ROLE, Campaign, GoldState, GoldUnit, Lease, Role, Standing


def active(campaign: Campaign | int, role: str) -> QuerySet[GoldUnit]:
    return GoldUnit.objects.filter(campaign=campaign, kind=GOLD_FOR_ROLE[role], state=GoldState.ACTIVE)


def dice(standing: Standing) -> Random:
    """Chance that a worker cannot foresee, and that a simulation with the same seed repeats."""
    return Random(f"{standing.member.campaign.seed}:{standing.pk}:{standing.leases_taken}")


def usual_share(campaign: Campaign, role: str) -> float:
    return (campaign.translation_gold_percent if role == Role.TRANSLATOR else campaign.vote_gold_percent) / 100


def unseen_by_answer(standing: Standing) -> dict[str, list[int]]:
    """Ids of the units that they have met neither as gold nor as real work."""
    unseen = defaultdict(list)
    for pk, answer in _unseen(standing.campaign_id, standing.member_id, role=standing.role):
        unseen[answer].append(pk)
    return dict(unseen)


@compiled.select
def _unseen(campaign_id: int, member_id: int, *, role: str) -> QuerySet[GoldUnit, tuple[int, str]]:
    leases = Lease.objects.filter(member=member_id)
    shown = leases.filter(gold__isnull=False).values("gold")
    units = active(campaign_id, role).exclude(pk__in=shown)
    # Most units have no segment; the OR also keeps the planner from reading all of the worker's leases.
    units = units.filter(Q(segment=None) | ~Exists(leases.filter(segment=OuterRef("segment"))))
    return units.order_by("pk").values_list("pk", "answer")


def draw(standing: Standing, share: float) -> GoldUnit | None:
    """A unit, `share` of the time. Each answer is as likely as another, however lopsided the gold is."""
    chance = dice(standing)
    if chance.random() >= share:
        return None
    unseen = unseen_by_answer(standing)
    standing.out_of_gold = not unseen
    return compiled.get(GoldUnit, chance.choice(unseen[chance.choice(sorted(unseen))])) if unseen else None
