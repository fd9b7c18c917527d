"""Learning who votes well and who translates well, from gold and from agreement.

Each worker is one of a grid of kinds, and we keep a chance for every kind. A vote is judged against what everything
*else* says of its translation, so nobody earns a rating by agreeing with themselves.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from policies.votes.cases import Case, Lessons
from policies.votes.chance import FAILED_CHECK, LOOKS, USUAL_ACCURACY, Crowd, Validator, first_weight
from policies.workers import Estimate

Floats = NDArray[np.float64]

ROUNDS = 5
# Starting beliefs count as this many cases, or translators.
GOOD_SHARE_BELIEF, HARDNESS_BELIEF, TRANSLATORS_BELIEF = 60, 30, 10
WEIGHT_SPREAD = 0.7
# A worker may have changed this many answers ago, with this chance for each.
CHANGE_POINTS, CHANGE_CHANCE = (8, 20, 50, 120), 0.005

_ACCURACIES = np.array([0.1, 0.3, 0.5, 0.62, 0.72, 0.8, 0.86, 0.91, 0.95, 0.985])
# Nobody is taken to be worse than chance: a liar's votes are ignored rather than turned round.
_GOOD, _BAD = np.nonzero(np.add.outer(_ACCURACIES, _ACCURACIES) > 0.95)
ON_GOOD, ON_BAD = _ACCURACIES[_GOOD], _ACCURACIES[_BAD]
ACCURACY = (ON_GOOD + ON_BAD) / 2
RIGHT_SHARES = np.linspace(0.04, 0.96, 13)


def learn(cases: Sequence[Case]) -> Lessons:
    """`cases` are in order of time, and there is at least one vote among them."""
    fit = _Fit(cases)
    for _ in range(ROUNDS):
        fit.improve()
    return fit.lessons()


class _Workers:
    """Whose each answer is, and how many of their answers came after it."""

    def __init__(self, owners: Sequence[Hashable], times: Sequence[float]) -> None:
        self.names = list(dict.fromkeys(owners))
        numbers = {name: number for number, name in enumerate(self.names)}
        self.of = np.array([numbers[owner] for owner in owners], dtype=int)
        self.counts = np.bincount(self.of, minlength=len(self.names))
        by_time = np.lexsort((times, self.of))
        age = np.empty_like(self.of)
        age[by_time] = np.cumsum(self.counts)[self.of[by_time]] - 1 - np.arange(len(owners))
        self.stretch = np.searchsorted(CHANGE_POINTS, age, side="right")

    def log_fits(self, fits: Floats) -> Floats:
        """From each answer's likelihood by kind, each worker's by stretch (latest first, cumulative) and kind."""
        stretches = len(CHANGE_POINTS) + 1
        sums = _sum_by(self.of * stretches + self.stretch, np.log(fits), len(self.names) * stretches)
        return sums.reshape(len(self.names), stretches, fits.shape[1]).cumsum(axis=1)

    def kinds_now(self, log_fits: Floats, prior: Floats) -> Floats:
        """Each worker's present kind, allowing that they may lately have become another."""
        before = np.logaddexp.reduce(log_fits[:, -1:] - log_fits + np.log(prior), axis=2, keepdims=True)
        chances = np.log([CHANGE_CHANCE] * len(CHANGE_POINTS) + [1])[:, None]
        return _from_logs(np.logaddexp.reduce(log_fits + before + chances, axis=1) + np.log(prior))


class _Fit:
    def __init__(self, cases: Sequence[Case]) -> None:
        votes = [(number, vote) for number, case in enumerate(cases) for vote in case.votes]
        self.case_of = np.array([number for number, _ in votes])
        self.is_yes = np.array([vote.is_yes for _, vote in votes])[:, None]
        self.voters = _Workers([vote.voter for _, vote in votes], [vote.at for _, vote in votes])
        self.is_gold = np.array([case.truth is not None and case.author is None for case in cases])
        self.may_be_right = np.array([case.truth is not False for case in cases])[:, None]
        self.may_be_wrong = np.array([case.truth is not True for case in cases])[:, None]

        self.authored = np.flatnonzero([case.author is not None for case in cases])
        written = [cases[number] for number in self.authored]
        self.authors = _Workers([case.author for case in written], range(len(written)))
        self.signal_names = sorted({name for case in written for name in case.signals})
        self.usual = {
            name: fmean(case.signals[name] for case in written if name in case.signals)
            for name in self.signal_names
            if not name.startswith(FAILED_CHECK)
        }
        signals = [
            [
                case.signals[name] - self.usual.get(name, 0) if name in case.signals else 0.0
                for name in self.signal_names
            ]
            for case in written
        ]
        self.signals = np.array(signals).reshape(len(written), len(self.signal_names))
        self.first_weights = np.array([first_weight(name) for name in self.signal_names])
        self.weights = self.first_weights

        self.crowd = Crowd()
        crowds, log_chances = _possible_crowds()
        self.voter_prior = _from_logs(log_chances) @ crowds
        self.voter_kinds = np.tile(self.voter_prior, (len(self.voters.names), 1))
        self.author_prior = _normalised(np.ones(len(RIGHT_SHARES)))
        self.author_kinds = np.tile(self.author_prior, (len(self.authors.names), 1))

    def improve(self) -> None:
        on_good, on_bad = (self.voter_kinds @ ON_GOOD)[self.voters.of], (self.voter_kinds @ ON_BAD)[self.voters.of]
        vote_fits = self._fits(np.array(LOOKS), on_good[:, None], on_bad[:, None])
        look_fits = _from_logs(_sum_by(self.case_of, np.log(vote_fits), len(self.is_gold)))
        if_right = look_fits * self.crowd.looks_if_right * self.may_be_right
        if_wrong = look_fits * self.crowd.looks_if_right[::-1] * self.may_be_wrong

        prior = np.full(len(look_fits), self.crowd.good_share)
        prior[self.authored] = self._improve_authors(if_right[self.authored].sum(1), if_wrong[self.authored].sum(1))
        right, wrong = if_right * prior[:, None], if_wrong * (1 - prior[:, None])
        total = (right + wrong).sum(axis=1, keepdims=True)
        right, wrong = right / total, wrong / total

        self._improve_voters(_normalised((right + wrong)[self.case_of] / vote_fits) @ LOOKS)
        self._improve_weights(prior[self.authored], right[self.authored].sum(axis=1))
        self._improve_crowd(right, wrong)

    def _fits(self, look: Floats, on_good: Floats, on_bad: Floats) -> Floats:
        yes = look * on_good + (1 - look) * (1 - on_bad)
        return np.where(self.is_yes, yes, 1 - yes)

    def _improve_voters(self, look_to_others: Floats) -> None:
        log_fits = self.voters.log_fits(self._fits(look_to_others[:, None], ON_GOOD, ON_BAD))
        crowds, log_chances = _possible_crowds()
        self.voter_prior = _from_logs(log_chances + np.log(_from_logs(log_fits[:, -1]) @ crowds.T).sum(axis=0)) @ crowds
        self.voter_kinds = self.voters.kinds_now(log_fits, self.voter_prior)

    def _improve_authors(self, fit_if_right: Floats, fit_if_wrong: Floats) -> Floats:
        """Returns each translation's chance of being right, from its signals and its author's other work."""
        odds = RIGHT_SHARES / (1 - RIGHT_SHARES) * np.exp(self.signals @ self.weights)[:, None]
        shares = odds / (1 + odds)
        fits = shares * fit_if_right[:, None] + (1 - shares) * fit_if_wrong[:, None]
        log_fits = self.authors.log_fits(fits)
        self.author_kinds = self.authors.kinds_now(log_fits, self.author_prior)
        self.author_prior = _normalised(self.author_kinds.sum(axis=0) + TRANSLATORS_BELIEF / len(RIGHT_SHARES))
        return (_normalised(self.author_kinds[self.authors.of] / fits) * shares).sum(axis=1)

    def _improve_weights(self, expected: Floats, found: Floats) -> None:
        """One Newton step of a logistic regression that is pulled towards the first weights."""
        pull = 1 / WEIGHT_SPREAD**2
        slope = self.signals.T @ (found - expected) - pull * (self.weights - self.first_weights)
        curve = (self.signals.T * expected * (1 - expected)) @ self.signals + pull * np.eye(len(self.weights))
        self.weights = self.weights + np.linalg.solve(curve, slope)

    def _improve_crowd(self, right: Floats, wrong: Floats) -> None:
        first = Crowd()
        good_share = (right.sum() + GOOD_SHARE_BELIEF * first.good_share) / (len(right) + GOOD_SHARE_BELIEF)
        # Only gold can show that a whole panel was misled.
        looks = (right + wrong[:, ::-1])[self.is_gold].sum(axis=0) + HARDNESS_BELIEF * np.array(first.looks_if_right)
        _, unclear, misleading = _normalised(looks).tolist()
        self.crowd = Crowd(float(good_share), unclear, misleading)

    def lessons(self) -> Lessons:
        voters = list(zip(self.voters.names, self.voter_kinds, self.voters.counts, strict=True))
        authors = zip(self.authors.names, self.author_kinds, self.authors.counts, strict=True)
        weights = dict(zip(self.signal_names, self.weights.tolist(), strict=True))
        return Lessons(
            crowd=replace(self.crowd, weights=weights, usual=self.usual),
            validators={name: _validator(kinds) for name, kinds, _ in voters},
            accuracies={name: _estimate(kinds, ACCURACY, count) for name, kinds, count in voters},
            translators={name: _estimate(kinds, RIGHT_SHARES, count) for name, kinds, count in authors},
            new_validator=_validator(self.voter_prior),
            new_accuracy=_estimate(self.voter_prior, ACCURACY, 0),
            new_translator=_estimate(self.author_prior, RIGHT_SHARES, 0),
        )


@cache
def _possible_crowds() -> tuple[Floats, Floats]:
    """Mixes of kinds that a crowd of validators might be, and the log chance of each before any evidence.

    Each is a cluster of people who try, and a share who might be anything.
    """
    widths = np.gradient(_ACCURACIES)
    anything = _normalised(widths[_GOOD] * widths[_BAD])
    centres = (0.65, 0.72, 0.78, 0.83, 0.87, 0.91, 0.95)
    crowds, log_chances = [], []
    for on_good, on_bad, spread, others in product(centres, centres, (0.04, 0.08), (0.05, 0.2, 0.45)):
        cluster = _normalised(anything * _bell(ON_GOOD - on_good, spread) * _bell(ON_BAD - on_bad, spread))
        crowds.append((1 - others) * cluster + others * anything)
        log_chances.append(np.log(_bell(np.array([on_good, on_bad]) - USUAL_ACCURACY, 0.05)).sum())
    return np.array(crowds), np.array(log_chances)


def _bell(distance: Floats, spread: float) -> Floats:
    return np.exp(-((distance / spread) ** 2) / 2)


def _validator(kinds: Floats) -> Validator:
    return Validator(float(kinds @ ON_GOOD), float(kinds @ ON_BAD))


def _estimate(kinds: Floats, values: Floats, evidence: int) -> Estimate:
    mean = float(kinds @ values)
    return Estimate(mean, float(kinds @ (values - mean) ** 2) ** 0.5, int(evidence))


def _sum_by(groups: NDArray[np.int_], rows: Floats, count: int) -> Floats:
    return np.stack([np.bincount(groups, column, count) for column in rows.T], axis=1).astype(float)


def _normalised(weights: Floats) -> Floats:
    return weights / weights.sum(axis=-1, keepdims=True)


def _from_logs(logs: Floats) -> Floats:
    return _normalised(np.exp(logs - logs.max(axis=-1, keepdims=True)))
