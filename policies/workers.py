"""Whom to ask first, and how often to test them, given ratings between 0 and 1."""

from collections.abc import Sequence
from dataclasses import dataclass

# Everyone is let in for this many answers, whatever their first ones look like.
TRIAL = 3
# From this lead on, the better worker has the whole head start.
FULL_LEAD = 0.1
FAIR = 0.75

# A good record longer than this earns less gold, in proportion.
SHORT_RECORD = 10
GOOD_ABOVE, DOUBTFUL_BELOW = 0.8, 0.75
LEAST_GOLD, MORE_GOLD = 0.2, 3.0
LONG_RECORD, WIDE_SPREAD, VERY_WIDE_SPREAD = 30, 0.055, 0.075


@dataclass(frozen=True)
class Estimate:
    mean: float
    spread: float
    # How many answers it rests on.
    evidence: int


@dataclass(frozen=True)
class Leniency:
    # How many spreads of doubt count in a worker's favour. Above nought, those we know little of keep getting work.
    optimism: float
    # A lead smaller than this share of a rating is not worth making anyone wait for.
    negligible_lead: float

    def clearly_better_above(self, own: Estimate) -> float:
        if own.evidence < TRIAL:
            return float("inf")
        return (own.mean + self.optimism * own.spread) / (1 - self.negligible_lead)

    def wait_behind(self, other_mean: float, own: Estimate) -> float:
        """The share of the head start for which work is kept for the other. The circle widens from the best down."""
        return min(max((other_mean - self.clearly_better_above(own)) / FULL_LEAD, 0), 1)

    def first_served(self, at_work: Sequence[Estimate]) -> int:
        """The place of whoever is kept waiting least for a task that all may take; of equals, the first to come."""
        best = max(rating.mean for rating in at_work)
        return min(range(len(at_work)), key=lambda place: self.wait_behind(best, at_work[place]))


# Translators' ratings lie far apart and come slowly. Judges' lie close together, and each point lets mistakes through.
TRANSLATORS, JUDGES = Leniency(0.5, 0.03), Leniency(-0.5, 0.025)


def is_fair(translator: Estimate) -> bool:
    """For a share of right translations. Among few people, keeping them waiting costs more time than it saves money."""
    return translator.mean + TRANSLATORS.optimism * translator.spread >= FAIR


def needs_retesting(validator: Estimate, *, is_held_back: bool) -> bool:
    """Whether they are to get tests alone, until those have cleared or suspended them.

    A long record leaves a wide spread only if its latest answers are unlike the rest.
    """
    has_changed = validator.spread > (WIDE_SPREAD if is_held_back else VERY_WIDE_SPREAD)
    return validator.evidence > LONG_RECORD and (has_changed or validator.mean < DOUBTFUL_BELOW)


def gold_factor(own: Estimate, *, gold_tests_the_work: bool) -> float:
    """What the usual share of gold is multiplied by.

    A validator who starts to disagree with others gets more, since only gold can suspend. A translator's gold is
    a vote, and more of it would say nothing of their translations.
    """
    if own.evidence > SHORT_RECORD and own.mean >= GOOD_ABOVE:
        return max(SHORT_RECORD / own.evidence, LEAST_GOLD)
    return MORE_GOLD if gold_tests_the_work and own.mean < DOUBTFUL_BELOW else 1.0
