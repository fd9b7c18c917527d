"""Learns which runs of characters mark the better translation: spelling, spacing, case and turns of phrase."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from ranking.quality.data import Floats, Ints
from ranking.quality.ngrams import joined

ORDERS = 5
BUCKETS = 2**16
MAX_LETTERS = 400
FOLDS = 8
# The ridge penalty, in units of a typical text's squared norm.
PENALTY = 2.0


def letter_runs(texts: Sequence[str]) -> sparse.csr_array:
    """Hashed counts of character n-grams, damped so that long texts do not swamp short ones."""
    marked = [f"\x02{text[:MAX_LETTERS]}\x03" for text in texts]
    letters = np.frombuffer("".join(marked).encode("utf-32-le", "replace"), dtype=np.uint32).astype(np.uint64)
    row = np.repeat(np.arange(len(texts), dtype=np.int32), [len(text) for text in marked])
    keys, buckets = np.ones_like(letters), []
    for _ in range(ORDERS):
        keys = joined(np.where(letters == 2, np.uint64(1), np.roll(keys, 1)), letters)
        buckets.append((joined(keys, letters) >> np.uint64(40)).astype(np.int32) % BUCKETS)
    cells = (np.repeat(row, ORDERS), np.column_stack(buckets).ravel())
    runs = sparse.csr_array((np.ones(len(row) * ORDERS), cells), shape=(len(texts), BUCKETS))
    sizes = runs.sum(axis=1) ** 0.25
    runs.data = np.sqrt(runs.data) / np.repeat(sizes, np.diff(runs.indptr))
    return runs


def fit_phrasing(texts: Sequence[str], merit: Floats, rivals: Ints, fold: Ints) -> tuple[Floats, Floats]:
    """The weights, and each text's score by weights that never saw its fold. Texts are set against their `rivals`."""
    runs = letter_runs(texts)
    member = sparse.csr_array((np.ones(len(texts)), (rivals, np.arange(len(texts)))))
    sizes = np.bincount(rivals)[rivals]
    contrast = sparse.csr_array(sparse.eye_array(len(texts)) - (member.T @ member) * ((sizes > 1) / sizes))
    centred = contrast @ runs
    damping = np.sqrt(PENALTY * (centred.data @ centred.data) / len(texts) + 1e-9)

    def solve(rows: np.ndarray) -> Floats:
        return np.asarray(lsqr(centred[rows], merit[rows], damp=damping, iter_lim=12)[0])

    unseen = np.zeros(len(texts))
    for number in range(FOLDS):
        held = fold % FOLDS == number
        if held.any() and not held.all():
            unseen[held] = runs[held] @ solve(~held)
    return np.round(solve(np.ones(len(texts), dtype=bool)), 5), unseen
