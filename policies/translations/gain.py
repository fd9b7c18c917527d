"""What one more translation is expected to add, and the price that makes a budget last."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
from scipy.special import ndtr

from ranking.quality.data import Floats
from ranking.quality.model import Scale
from ranking.quality.training import Rehearsal

QUANTILES = 100
# Before any data, the next translation leads by its author's rating less the best score so far.
PRIOR_LINE, PRIOR_SEGMENTS = (0.0, -1.0, 1.0), 10


@dataclass(frozen=True)
class Lead:
    """How far the next translation will outscore the best so far: a normal law, learnt for one number bought."""

    offset: float
    per_best: float
    per_rating: float
    spread: float
    spread_by_length: float

    def gain(self, scale: Scale, best: Floats, rating: Floats, source_letters: Floats) -> Floats:
        """The expected lead, counting 0 for a translation that does not lead, times the sentence's importance."""
        mean = self.offset + self.per_best * (best - scale.mean) + self.per_rating * (rating - scale.mean)
        spread = self.spread * np.exp(self.spread_by_length * scale.lengths(source_letters))
        z = mean / spread
        return scale.importance(source_letters) * spread * (z * ndtr(z) + np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi))


@dataclass(frozen=True)
class Gains:
    """`leads` is by the number bought, less one. At `prices[i]`, a segment takes `extras[i]` more translations."""

    leads: list[Lead]
    extras: list[float]
    prices: list[float]

    def expected(self, scale: Scale, bought: int, best: float, rating: float, source_letters: int) -> float:
        lead = self.leads[min(bought, len(self.leads)) - 1]
        return float(lead.gain(scale, *np.array([[best], [rating], [source_letters]]))[0])

    def price(self, extra_per_segment: float) -> float:
        """The gain that a translation must promise, if segments are to average this many beyond their first."""
        return float(np.interp(extra_per_segment, self.extras, self.prices, right=0))


def learn_gains(rehearsal: Rehearsal, scale: Scale) -> Gains:
    width = rehearsal.labels.shape[1]
    leads = [_learn_lead(rehearsal, scale, bought) for bought in range(1, width)]
    scores, slots = rehearsal.path(np.argsort(-rehearsal.expected, axis=1, kind="stable"))
    ratings = np.take_along_axis(rehearsal.expected, slots, axis=1)
    gains = np.column_stack(
        [
            lead.gain(scale, scores[:, n].max(axis=1), ratings[:, n + 1], rehearsal.source_letters)
            for n, lead in enumerate(leads)
        ]
    )
    # A third translation is bought only at a price that bought the second.
    worth = np.minimum.accumulate(gains, axis=1)[slots[:, 1:] >= 0]
    shares = np.linspace(0, 1, QUANTILES + 1)
    return Gains(leads, (shares * len(worth) / len(gains)).tolist(), np.quantile(worth, 1 - shares).tolist())


def _learn_lead(rehearsal: Rehearsal, scale: Scale, bought: int) -> Lead:
    segments, width = rehearsal.labels.shape
    parts = []
    for order in permutations(range(width)):
        scores, slots = rehearsal.path(np.tile(order, (segments, 1)))
        rows = np.flatnonzero(slots[:, bought] >= 0)
        new, after = slots[rows, bought], scores[rows, bought]
        rivals = np.where(np.arange(width) == new[:, None], -np.inf, after).max(axis=1)
        lead = after[np.arange(len(rows)), new] - rivals
        before = scores[rows, bought - 1].max(axis=1)
        parts.append([lead, before, rehearsal.expected[rows, new], rehearsal.source_letters[rows]])
    lead, best, rating, letters = np.hstack(parts)
    inputs = np.column_stack([np.ones(len(lead)), best - scale.mean, rating - scale.mean])
    prior = PRIOR_SEGMENTS * len(parts) * np.diag([0.1, (scale.spread / 2) ** 2, (scale.spread / 2) ** 2])
    line = np.linalg.solve(inputs.T @ inputs + prior, inputs.T @ lead + prior @ PRIOR_LINE)
    errors, lengths = np.abs(lead - inputs @ line) + scale.spread / 100, scale.lengths(letters)
    slope = (errors / errors.mean() - 1) @ lengths / (lengths @ lengths + prior[0, 0])
    spread = np.sqrt(np.mean((errors / np.exp(slope * lengths)) ** 2))
    return Lead(*line.tolist(), float(spread), float(slope))
