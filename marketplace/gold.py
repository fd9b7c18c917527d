"""Choosing the gold that a worker is asked."""

from collections import defaultdict
from random import Random

from django.db.models import Exists, OuterRef, Q, QuerySet

from marketplace import compiled
from marketplace.models import GOLD_FOR_ROLE, Campaign, GoldState, GoldUnit, Lease, Role, Standing

LOWEST_FINGERPRINT = -(2**63)


def active(campaign: Campaign | int, role: str) -> QuerySet[GoldUnit]:
    return GoldUnit.objects.filter(campaign=campaign, kind=GOLD_FOR_ROLE[role], state=GoldState.ACTIVE)


def dice(standing: Standing) -> Random:
    """Chance that a worker cannot foresee, and that a simulation with the same seed repeats."""
    member = standing.member
    return Random(f"{member.campaign.seed}:{member.pseudonym}:{standing.role}:{standing.leases_taken}")


def usual_share(campaign: Campaign, role: str) -> float:
    return (campaign.translation_gold_percent if role == Role.TRANSLATOR else campaign.vote_gold_percent) / 100


def unseen_by_answer(standing: Standing) -> dict[str, list[int]]:
    """Ids of the units that they have met neither as gold nor as real work."""
    unseen = defaultdict(list)
    for pk, answer in _unseen(standing.campaign_id, standing.member_id, role=standing.role):
        unseen[answer].append(pk)
    return dict(unseen)


def _unseen_units(campaign_id: int, member_id: int, role: str) -> QuerySet[GoldUnit]:
    leases = Lease.objects.filter(member=member_id)
    # Most units have no segment; the OR also keeps the planner from reading all of the worker's leases.
    is_new_segment = Q(segment=None) | ~Exists(leases.filter(segment=OuterRef("segment")))
    units = active(campaign_id, role).filter(~Exists(leases.filter(gold=OuterRef("pk"))), is_new_segment)
    return units.order_by("fingerprint")


@compiled.select
def _unseen(campaign_id: int, member_id: int, *, role: str) -> QuerySet[GoldUnit, tuple[int, str]]:
    return _unseen_units(campaign_id, member_id, role).values_list("pk", "answer")


@compiled.select
def _first_unseen(campaign_id: int, member_id: int, start: int, *, role: str, answer: str) -> QuerySet[GoldUnit]:
    units = _unseen_units(campaign_id, member_id, role).filter(fingerprint__gte=start)
    return (units.filter(answer=answer) if answer else units)[:1]


def draw(standing: Standing, answer: str, chance: Random) -> GoldUnit | None:
    """An unseen unit with this known answer, or with any if it is empty."""
    # Fingerprints are spread evenly, so the first one after a random point is a random unit.
    for start in (chance.randrange(LOWEST_FINGERPRINT, -LOWEST_FINGERPRINT), LOWEST_FINGERPRINT):
        if units := _first_unseen(standing.campaign_id, standing.member_id, start, role=standing.role, answer=answer):
            return units[0]
    return None
