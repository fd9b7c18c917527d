"""Calibration segments as they would look after every possible set of purchases."""

from dataclasses import dataclass

import numpy as np
from scipy.special import comb

from ranking.quality.batch import Columns, stacked
from ranking.quality.data import Floats, Ints
from ranking.quality.features import Reading
from ranking.quality.model import Outlook


@dataclass(frozen=True)
class Views:
    """One row for each translation in each set of purchases that includes it. A set is a bit mask of slots."""

    columns: Columns
    text: Ints
    bought: Ints
    group: Ints
    share: Floats  # Such that a translation's rows in sets of one size add up to 1.


def every_view(reading: Reading) -> Views:
    batch = reading.batch
    sizes = batch.sizes[batch.segment]
    parts, texts, masks, shares = [], [], [], []
    for bought in range(1, 2**batch.width):
        slots = (bought >> np.arange(batch.width)) & 1 > 0
        rows = np.flatnonzero(slots[batch.slot] & (bought < 2**sizes))
        parts.append({name: values[rows] for name, values in reading.features(slots).items()})
        texts.append(rows)
        masks.append(np.full(len(rows), bought))
        shares.append(1 / comb(sizes[rows] - 1, slots.sum() - 1))
    text, mask = np.concatenate(texts), np.concatenate(masks)
    group = np.unique(mask * len(batch.segments) + batch.segment[text], return_inverse=True)[1]
    return Views(stacked(parts), text, mask, group, np.concatenate(shares))


@dataclass(frozen=True)
class Rehearsal:
    """How the model would have done on calibration segments that it was not fitted on.

    `scores[segment, bought, slot]` is a translation's score once the set `bought` has been bought, and -inf outside
    the set; `rows` is its row in `summaries`. `labels` and `expected`, its author's rating, are by segment and slot,
    and nan where a slot is empty.
    """

    scores: Floats
    rows: Ints
    summaries: Floats
    labels: Floats
    expected: Floats
    source_letters: Floats

    def path(self, orders: Ints) -> tuple[Ints, Ints]:
        """Buy each segment's slots in its order: the set after each purchase, and the slots, -1 past the last."""
        missing = np.isnan(np.take_along_axis(self.labels, orders, axis=1))
        slots = np.take_along_axis(np.where(missing, -1, orders), np.argsort(missing, axis=1, kind="stable"), axis=1)
        return np.cumsum(np.where(slots >= 0, 2 ** np.maximum(slots, 0), 0), axis=1), slots

    def outlook(self, segments: Ints, bought: Ints) -> Outlook:
        scores = self.scores[segments, bought]
        best = self.rows[segments, bought, scores.argmax(axis=1)]
        return Outlook(scores.max(axis=1), self.summaries[best], self.source_letters[segments])
