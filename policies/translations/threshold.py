"""Gao's Algorithm 1: the lowest threshold at which stopping early keeps a share δ of the quality of buying all."""

from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ranking.quality.data import Floats
from ranking.quality.rehearsal import Rehearsal

STEPS = 200
DELTAS = tuple(percent / 100 for percent in range(80, 101))


class Point(NamedTuple):
    """What a threshold achieves on held-out calibration segments."""

    threshold: float
    quality: float
    translations: float


@dataclass(frozen=True)
class Sweep:
    """Every threshold tried, from 0 (take the first) to 1 (buy all), so that δ can change without a new fit."""

    points: list[Point]

    @property
    def upper_bound(self) -> float:
        """α: the quality of the model's pick among all translations."""
        return self.points[-1].quality

    def at(self, delta: float) -> Point:
        return next((point for point in self.points if point.quality >= delta * self.upper_bound), self.points[-1])

    def curve(self) -> list[dict[str, float]]:
        """For a chart: `delta`, `threshold`, `quality` and `translations` for each δ from 80% to 100%."""
        return [{"delta": delta, **self.at(delta)._asdict()} for delta in DELTAS]


def sweep(rehearsal: Rehearsal, importance: Floats) -> Sweep:
    """Try each threshold on every order in which the translations could have arrived."""
    segments, width = rehearsal.labels.shape
    best, label, exists = [], [], []
    for order in permutations(range(width)):
        masks, slots = rehearsal.path(np.tile(order, (segments, 1)))
        scores = rehearsal.scores[np.arange(segments)[:, None], masks]
        best.append(scores.max(axis=2))
        label.append(np.take_along_axis(rehearsal.labels, scores.argmax(axis=2), axis=1))
        exists.append(slots >= 0)
    # The best score so far can fall as peers arrive, but a segment stops the first time that it is high enough.
    peak, labels = np.maximum.accumulate(np.concatenate(best), axis=1), np.concatenate(label)
    last = np.concatenate(exists).sum(axis=1) - 1
    weights = np.tile(importance, len(best))
    points = []
    for threshold in np.unique([0, *np.round(np.quantile(peak, np.linspace(0, 1, STEPS)), 4), 1]):
        stop = np.minimum((peak <= threshold).sum(axis=1), last)
        quality = np.average(labels[np.arange(len(stop)), stop], weights=weights)
        points.append(Point(float(threshold), round(float(quality), 5), round(float(stop.mean()) + 1, 4)))
    return Sweep(points)
