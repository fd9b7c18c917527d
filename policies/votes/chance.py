"""The chance that a translation is right, given what was known beforehand and who voted how.

Voters err together, because what fools one fools the next. So votes are taken to be independent only given how
the translation *looks*: right, wrong or unclear. Most look as they are. The few that don't put a ceiling on what
any number of votes can show.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import exp, log

# How right a translation looks: plainly right, unclear, plainly wrong.
LOOKS = (1.0, 0.5, 0.0)
USUAL_ACCURACY = 0.85
# A validator this close to chance says too little to be worth a vote, or to count as one of the two yeses.
LEAST_TELLING_ACCURACY = 0.6
FAILED_CHECK_ODDS = 1 / 3
# Validators must be able to outvote a check: some names are rightly copied, and some numbers rightly spelt out.
LEAST_CHECK_ODDS = 0.1
# Scores lie between 0 and 1. This puts their differences on the scale of the other measures.
SCORE_SCALE = 5


@dataclass(frozen=True)
class Validator:
    """How often someone votes right on translations that look good, and on those that look bad."""

    on_good: float = USUAL_ACCURACY
    on_bad: float = USUAL_ACCURACY

    @classmethod
    def from_gold(cls, right: int, answered: int) -> "Validator":
        """A first estimate, for someone whom learning has not reached yet."""
        imagined = 10
        accuracy = (right + imagined * USUAL_ACCURACY) / (answered + imagined)
        return cls(accuracy, accuracy)

    @property
    def accuracy(self) -> float:
        return (self.on_good + self.on_bad) / 2

    @property
    def is_telling(self) -> bool:
        return self.accuracy >= LEAST_TELLING_ACCURACY

    def chance_of(self, is_yes: bool, look: float) -> float:
        yes = look * self.on_good + (1 - look) * (1 - self.on_bad)
        return yes if is_yes else 1 - yes


@dataclass(frozen=True)
class RatedVote:
    is_yes: bool
    by: Validator


@dataclass(frozen=True)
class Signs:
    """What is known of a translation before any vote, beside who wrote it."""

    # The first text check that it failed, if any. Checks tend to fail together, so a second says little more.
    failed_check: str = ""
    measures: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, source: str, cycle: int, failed_checks: Sequence[str], score: float | None) -> "Signs":
        """Length and earlier rejections stand for how hard the sentence is."""
        measures = {"length": log(1 + len(source)) / 2, "retry": float(cycle > 1)}
        if score is not None:
            measures["score"] = SCORE_SCALE * score
        return cls(next(iter(failed_checks), ""), measures)


@dataclass(frozen=True)
class Crowd:
    """What holds for a campaign as a whole. The defaults are the beliefs that learning starts from."""

    good_share: float = 0.5
    unclear_share: float = 0.1
    misleading_share: float = 0.005
    # Of those who cast the votes lately, and so are likely to cast the next.
    usual_on_good: float = USUAL_ACCURACY
    usual_on_bad: float = USUAL_ACCURACY
    # What each measure adds to the log odds of being right, per unit above its usual value.
    weights: Mapping[str, float] = field(default_factory=dict)
    usual: Mapping[str, float] = field(default_factory=dict)
    # What failing each check, or none, multiplies the odds by.
    check_odds: Mapping[str, float] = field(default_factory=dict)

    @property
    def usual_voter(self) -> Validator:
        return Validator(self.usual_on_good, self.usual_on_bad)

    @property
    def looks_if_right(self) -> tuple[float, float, float]:
        """The chance of each of `LOOKS`. Reversed, it serves for a wrong translation."""
        return (1 - self.unclear_share - self.misleading_share, self.unclear_share, self.misleading_share)

    def odds_from(self, failed_check: str) -> float:
        return max(self.check_odds.get(failed_check, FAILED_CHECK_ODDS if failed_check else 1.0), LEAST_CHECK_ODDS)


def before_votes(record: float, signs: Signs, crowd: Crowd) -> float:
    """`record` is the share of the author's translations that are expected to be right."""
    measured = sum(
        weight * (signs.measures[name] - crowd.usual[name])
        for name, weight in crowd.weights.items()
        if name in signs.measures
    )
    odds = record / (1 - record) * exp(measured) * crowd.odds_from(signs.failed_check)
    return odds / (1 + odds)


def after_votes(prior: float, votes: Iterable[RatedVote], crowd: Crowd) -> float:
    right, wrong = map(sum, chances_by_look(prior, votes, crowd))
    return right / (right + wrong)


def chances_by_look(prior: float, votes: Iterable[RatedVote], crowd: Crowd) -> tuple[list[float], list[float]]:
    """For each of `LOOKS`: the chance of these votes on a right translation that looks so, and on a wrong one."""
    fits = [1.0] * len(LOOKS)
    for vote in votes:
        fits = [fit * vote.by.chance_of(vote.is_yes, look) for fit, look in zip(fits, LOOKS, strict=True)]
    right = [prior * fit * share for fit, share in zip(fits, crowd.looks_if_right, strict=True)]
    wrong = [(1 - prior) * fit * share for fit, share in zip(fits, reversed(crowd.looks_if_right), strict=True)]
    return right, wrong
