"""Beliefs about workers, as a chance for each kind of worker on a grid."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from policies.workers import Estimate

Floats = NDArray[np.float64]

# A worker may have become another kind this many answers ago, with this chance for each.
CHANGE_POINTS, CHANGE_CHANCE = (6, 10, 16, 25, 40, 65, 120), 0.007


class Answers:
    """Whose each answer is, and how recent among theirs."""

    def __init__(self, owners: Sequence[Hashable], times: Sequence[float]) -> None:
        self.names = list(dict.fromkeys(owners))
        numbers = {name: number for number, name in enumerate(self.names)}
        self.owner = np.array([numbers[owner] for owner in owners], dtype=int)
        self.counts = np.bincount(self.owner, minlength=len(self.names))
        by_time = np.lexsort((np.array(times), self.owner))
        answers_since = np.empty_like(self.owner)
        answers_since[by_time] = np.cumsum(self.counts)[self.owner[by_time]] - 1 - np.arange(len(owners))
        self.stretch = np.searchsorted(CHANGE_POINTS, answers_since, side="right")

    def log_fits(self, fits: Floats) -> Floats:
        """From each answer's likelihood by kind, each worker's: by change point, for the answers since, and by kind.

        After the change points comes the likelihood of all their answers.
        """
        stretches = len(CHANGE_POINTS) + 1
        sums = sum_by(self.owner * stretches + self.stretch, np.log(fits), len(self.names) * stretches)
        return sums.reshape(len(self.names), stretches, fits.shape[1]).cumsum(axis=1)

    def estimates(self, kinds: Floats, values: Floats) -> dict[Hashable, Estimate]:
        rows = zip(self.names, kinds, self.counts, strict=True)
        return {name: estimate(chances, values, int(count)) for name, chances, count in rows}


def kinds_now(log_fits: Floats, prior: Floats) -> Floats:
    """Each worker's present kind, allowing that they may lately have changed."""
    before_change = np.logaddexp.reduce(log_fits[:, -1:] - log_fits + np.log(prior), axis=2, keepdims=True)
    chances = np.log([CHANGE_CHANCE] * len(CHANGE_POINTS) + [1])[:, None]
    return from_logs(np.logaddexp.reduce(log_fits + before_change + chances, axis=1) + np.log(prior))


def estimate(chances: Floats, values: Floats, evidence: int = 0) -> Estimate:
    mean = float(chances @ values)
    return Estimate(mean, float(chances @ (values - mean) ** 2) ** 0.5, evidence)


def sum_by(groups: NDArray[np.int_], rows: Floats, count: int) -> Floats:
    return np.stack([np.bincount(groups, column, count) for column in rows.T], axis=1).astype(float)


def normalised(weights: Floats) -> Floats:
    return weights / weights.sum(axis=-1, keepdims=True)


def from_logs(logs: Floats) -> Floats:
    return normalised(np.exp(logs - logs.max(axis=-1, keepdims=True)))
