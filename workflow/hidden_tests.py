"""When a task is a hidden test, and which."""

from random import Random

from marketplace import gold
from marketplace.models import GOLD_FOR_ROLE, GoldKind, GoldUnit, Role, Standing, StandingStatus, Task
from validation.votes import DOUBTED_RUN, NO, YES
from workflow import generated_gold

# The share of tests while one is due after a miss, and while a newcomer's first are.
SHARE_AFTER_A_MISS, SHARE_AT_FIRST = 0.5, 0.25


def draw(standing: Standing, share: float, instead_of: Task) -> GoldUnit | None:
    """A unit, `share` of the time. Yes is as likely as no, however lopsided the gold is."""
    if standing.status != StandingStatus.TRUSTED:
        return None
    campaign, chance = standing.member.campaign, gold.dice(standing)
    can_generate = standing.role == Role.VALIDATOR and generated_gold.applies_to(campaign, standing.role)
    due = standing.test_due if can_generate and share else ""
    if can_generate and share and not due and standing.noes_running >= DOUBTED_RUN:
        due = YES
    if due:
        share = max(share, SHARE_AFTER_A_MISS if standing.gold_right < standing.gold_answered else SHARE_AT_FIRST)
    if chance.random() >= share:
        return None
    answer = due or (chance.choice([YES, NO]) if GOLD_FOR_ROLE[standing.role] == GoldKind.PAIR else "")
    if can_generate:
        return _gold_or_generated(standing, answer, instead_of, chance)
    unit = gold.draw(standing, answer, chance) or gold.draw(standing, "", chance)
    standing.out_of_gold = not unit and not generated_gold.applies_to(campaign, standing.role)
    return unit


def _gold_or_generated(standing: Standing, answer: str, instead_of: Task, chance: Random) -> GoldUnit | None:
    """Half of each while the gold lasts: an admin's wrong answers can be subtler, and ours cannot be learnt."""

    def generated() -> GoldUnit | None:
        near = generated_gold.Material.near(standing.member, instead_of.segment_id)
        return near.in_place_of(instead_of).unit(answer, chance)

    if chance.random() < 0.5:
        return gold.draw(standing, answer, chance) or generated()
    return generated() or gold.draw(standing, answer, chance)
