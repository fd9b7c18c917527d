"""What one more translation is expected to add, and the price that makes a budget last.

The gain is learnt from the rehearsal: how far the next translation outscored the best before it, once both were
scored together. That is far less noisy than the labels themselves.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from ranking.quality.data import Floats, Ints
from ranking.quality.estimators import Linear, Problem, fit_linear
from ranking.quality.model import Outlook, Scale
from ranking.quality.rehearsal import Rehearsal

QUANTILES = 100
# The expected gain if scores were normal with these spreads, as shares of the labels' spread, is the main input.
SPREADS, MAIN_EMPHASIS = (0.3, 0.8), 10.0


@dataclass(frozen=True)
class Gains:
    """`predictors` is by the number bought, less one. At `prices[i]`, a segment takes `extras[i]` more translations."""

    predictors: list[Linear]
    extras: list[float]
    prices: list[float]

    def expected(self, scale: Scale, bought: int, outlook: Outlook, ratings: Floats) -> Floats:
        """For segments with `bought` translations, the gain from one more by authors with these ratings."""
        predictor = self.predictors[min(bought, len(self.predictors)) - 1]
        gains = predictor.predict(_inputs(scale, outlook, ratings), scale.lengths(outlook.source_letters))
        return np.maximum(gains, 0) * scale.importance(outlook.source_letters)

    def price(self, extra_per_segment: float) -> float:
        """The gain that a translation must promise, if segments are to average this many beyond their first."""
        return float(np.interp(extra_per_segment, self.extras, self.prices, right=0))


def learn_gains(rehearsal: Rehearsal, scale: Scale) -> Gains:
    segments, width = rehearsal.labels.shape
    unpriced = Gains([_learn(rehearsal, scale, bought) for bought in range(1, width)], [], [])
    masks, slots = rehearsal.path(np.argsort(-rehearsal.expected, axis=1, kind="stable"))
    everyone, steps = np.arange(segments), []
    for bought in range(1, width):
        outlook = rehearsal.outlook(everyone, masks[:, bought - 1])
        steps.append(unpriced.expected(scale, bought, outlook, rehearsal.expected[everyone, slots[:, bought]]))
    # A third translation is bought only at a price that bought the second.
    worth = np.minimum.accumulate(np.column_stack(steps), axis=1)[slots[:, 1:] >= 0]
    shares = np.linspace(0, 1, QUANTILES + 1)
    extras, prices = shares * len(worth) / segments, np.quantile(worth, 1 - shares)
    return Gains(unpriced.predictors, extras.tolist(), prices.tolist())


def _inputs(scale: Scale, outlook: Outlook, ratings: Floats) -> Floats:
    leads = [(ratings - outlook.best) / (share * scale.spread) for share in SPREADS]
    normal = [z * ndtr(z) + np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) for z in leads]
    return np.column_stack([*normal, ratings, outlook.features])


def _learn(rehearsal: Rehearsal, scale: Scale, bought: int) -> Linear:
    segment, mask, slot = _purchases(rehearsal, bought)
    outlook, after = rehearsal.outlook(segment, mask), rehearsal.scores[segment, mask + 2**slot]
    gain = after.max(axis=1) - after[np.arange(len(slot)), rehearsal.scores[segment, mask].argmax(axis=1)]
    inputs = _inputs(scale, outlook, rehearsal.expected[segment, slot])
    emphasis = np.where(np.arange(inputs.shape[1]) <= len(SPREADS), MAIN_EMPHASIS, 1.0)
    weights = scale.importance(outlook.source_letters) / np.bincount(segment)[segment] * 4
    return fit_linear(Problem(inputs, gain, weights, scale.lengths(outlook.source_letters), segment, segment, emphasis))


def _purchases(rehearsal: Rehearsal, bought: int) -> tuple[Ints, Ints, Ints]:
    """Every way to go from `bought` translations to one more: the segment, what it had, and the new slot."""
    width = rehearsal.labels.shape[1]
    ways = [
        (m, slot) for m in range(2**width) for slot in range(width) if m.bit_count() == bought and not m >> slot & 1
    ]
    masks, slots = np.array(ways).T
    segment, way = np.nonzero(np.isfinite(rehearsal.scores[:, masks + 2**slots].max(axis=2)))
    return segment, masks[way], slots[way]
