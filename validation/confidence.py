"""Trust and confidence as Negri and Mehdad (2010) had them from CrowdFlower.

Fractions keep them exact: in floats, four of five equal votes can come out a hair above 0.8.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

# The least accuracy that passes a default quiz.
TRUST_WITHOUT_GOLD = Fraction(4, 5)


@dataclass(frozen=True)
class WeightedVote:
    is_yes: bool
    trust: Fraction


def trust(right: int, answered: int) -> Fraction:
    """A worker's accuracy on gold."""
    return Fraction(right, answered) if answered else TRUST_WITHOUT_GOLD


def confidence(votes: Sequence[WeightedVote]) -> Fraction:
    """The trust behind yes over all trust; zero where nobody with any trust has voted."""
    total = sum(vote.trust for vote in votes)
    behind_yes = sum(vote.trust for vote in votes if vote.is_yes)
    return Fraction(behind_yes, total) if total else Fraction(0)
