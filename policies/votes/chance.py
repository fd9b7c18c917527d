"""The chance that a translation is right, given what was known beforehand and who voted how.

Voters err together, because what fools one fools the next. So votes are taken to be independent only given how
the translation *looks*: right, wrong or unclear. Most look as they are. The few that don't put a ceiling on what
any number of votes can show.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import exp, log

# How right a translation looks: plainly right, unclear, plainly wrong.
LOOKS = (1.0, 0.5, 0.0)
USUAL_ACCURACY = 0.85
# A validator this close to chance says too little to be worth a vote, or to count as one of the two yeses.
LEAST_TELLING_ACCURACY = 0.6
FAILED_CHECK = "check:"
# Scores lie between 0 and 1. This puts their differences on the scale of the other signals.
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
class Crowd:
    """What holds for a campaign as a whole. The defaults are the beliefs that learning starts from."""

    good_share: float = 0.5
    unclear_share: float = 0.04
    misleading_share: float = 0.01
    # What each signal known before voting adds to the log odds of being right, per unit above its usual value.
    weights: Mapping[str, float] = field(default_factory=dict)
    usual: Mapping[str, float] = field(default_factory=dict)

    @property
    def looks_if_right(self) -> tuple[float, float, float]:
        """The chance of each of `LOOKS`. Reversed, it serves for a wrong translation."""
        return (1 - self.unclear_share - self.misleading_share, self.unclear_share, self.misleading_share)

    def effect(self, signal: str, value: float) -> float:
        return self.weights.get(signal, first_weight(signal)) * (value - self.usual.get(signal, 0.0))


def signals_of(source: str, cycle: int, failed_checks: Iterable[str], score: float | None) -> dict[str, float]:
    """What is known of a translation before any vote, beside its author. Long and retried sentences are harder."""
    signals = {"length": log(1 + len(source)) / 2, "retry": float(cycle > 1)}
    if score is not None:
        signals["score"] = SCORE_SCALE * score
    return signals | {FAILED_CHECK + check: 1.0 for check in failed_checks}


def first_weight(signal: str) -> float:
    """A failed text check is bad news until learnt otherwise. Any other signal has to earn its weight."""
    return -1.0 if signal.startswith(FAILED_CHECK) else 0.0


def before_votes(record: float, signals: Mapping[str, float], crowd: Crowd) -> float:
    """`record` is the share of the author's translations that are expected to be right."""
    log_odds = log(record / (1 - record)) + sum(crowd.effect(name, value) for name, value in signals.items())
    return 1 / (1 + exp(-log_odds))


def after_votes(prior: float, votes: Iterable[RatedVote], crowd: Crowd) -> float:
    fits = [1.0] * len(LOOKS)
    for vote in votes:
        fits = [fit * vote.by.chance_of(vote.is_yes, look) for fit, look in zip(fits, LOOKS, strict=True)]
    right = prior * sum(fit * share for fit, share in zip(fits, crowd.looks_if_right, strict=True))
    wrong = (1 - prior) * sum(fit * share for fit, share in zip(reversed(fits), crowd.looks_if_right, strict=True))
    return right / (right + wrong)
