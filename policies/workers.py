"""Whom to ask first, and how often to test them, given ratings between 0 and 1."""

from collections.abc import Sequence
from dataclasses import dataclass

# Everyone is let in for this many answers, whatever their first ones look like.
TRIAL = 3
# How many spreads of doubt count in a worker's favour.
OPTIMISM = 0.5
# A lead smaller than this share of a rating is not worth making anyone wait for.
NEGLIGIBLE_LEAD = 0.03
# From this lead on, the better worker has the whole head start.
FULL_LEAD = 0.1

# A good record longer than this earns less gold, in proportion.
SHORT_RECORD = 10
GOOD_ABOVE, DOUBTFUL_BELOW = 0.8, 0.75
LEAST_GOLD, MORE_GOLD = 0.2, 3.0


@dataclass(frozen=True)
class Estimate:
    mean: float
    spread: float
    # How many answers it rests on.
    evidence: int


def clearly_better_above(own: Estimate) -> float:
    """Doubt counts in the worker's favour, so those we know little of keep getting work until we know more."""
    return float("inf") if own.evidence < TRIAL else (own.mean + OPTIMISM * own.spread) / (1 - NEGLIGIBLE_LEAD)


def wait_behind(other_mean: float, own: Estimate) -> float:
    """The share of the head start for which work is kept for the other. The circle widens from the best down."""
    return min(max((other_mean - clearly_better_above(own)) / FULL_LEAD, 0), 1)


def first_served(at_work: Sequence[Estimate]) -> int:
    """The place of the worker who is kept waiting least for a task that all may take; of equals, the first to come."""
    best = max(rating.mean for rating in at_work)
    return min(range(len(at_work)), key=lambda place: wait_behind(best, at_work[place]))


def gold_factor(own: Estimate, *, gold_tests_the_work: bool) -> float:
    """What the usual share of gold is multiplied by.

    A validator who starts to disagree with others gets more, since only gold can suspend. A translator's gold is
    a vote, and more of it would say nothing of their translations.
    """
    if own.evidence > SHORT_RECORD and own.mean >= GOOD_ABOVE:
        return max(SHORT_RECORD / own.evidence, LEAST_GOLD)
    return MORE_GOLD if gold_tests_the_work and own.mean < DOUBTFUL_BELOW else 1.0
