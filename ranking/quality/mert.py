"""Minimum error rate training (Och 2003): one weight at a time, each by an exact line search."""

import numpy as np

from ranking.quality.data import Floats, Ints

SWEEPS = 3


def tune(features: Floats, gains: Floats, groups: Ints, start: Floats) -> Floats:
    """Weights under which the top rows of the groups have a large total gain. A group's rows are adjacent."""
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    slot = np.arange(len(groups)) - first[group]
    # Short groups are padded with their first row, which can change nothing.
    rows = np.repeat(first[:, None], slot.max() + 1, axis=1)
    rows[group, slot] = np.arange(len(groups))
    weights = start.copy()
    for _ in range(SWEEPS):
        before = weights.copy()
        for column in np.flatnonzero(features.any(axis=0)):
            weights[column] += line_search((features @ weights)[rows], features[:, column][rows], gains[rows])
        if np.array_equal(before, weights):
            break
    return weights


def line_search(offsets: Floats, slopes: Floats, gains: Floats) -> float:
    """The step that maximises the total gain of each row's top line `offset + step * slope`; 0 if none beats it.

    The top line changes only where two lines cross, so the total is constant between those points.
    """
    rows = np.arange(len(offsets))
    top = np.lexsort((-offsets, slopes))[:, 0]  # Far to the left, the flattest line is on top.
    points, changes = [], []
    for _ in range(offsets.shape[1] - 1):
        steeper = slopes - slopes[rows, top][:, None]
        lead = offsets[rows, top][:, None] - offsets
        crossings = np.divide(lead, steeper, out=np.full(lead.shape, np.inf), where=steeper > 1e-12)
        moves = np.isfinite(crossings.min(axis=1))
        following = np.where(moves, crossings.argmin(axis=1), top)
        points.append(crossings.min(axis=1)[moves])
        changes.append((gains[rows, following] - gains[rows, top])[moves])
        top = following
    edges, edge = np.unique(np.round(np.concatenate([[], *points]), 10), return_inverse=True)
    if not len(edges):
        return 0.0
    totals = np.append(0, np.cumsum(np.bincount(edge, np.concatenate(changes))))
    if totals.max() <= totals[np.searchsorted(edges, 0)] + 1e-12:
        return 0.0
    margin = np.abs(edges).mean() + 1e-6
    steps = np.concatenate([[edges[0] - margin], (edges[:-1] + edges[1:]) / 2, [edges[-1] + margin]])
    best = steps[totals >= totals.max() - 1e-12]
    return float(best[np.abs(best).argmin()])
