"""Learns which runs of characters mark the better translation: spelling, spacing, case and turns of phrase."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import regex
from scipy import sparse
from scipy.sparse.linalg import lsqr

from ranking.quality.data import Floats, Ints
from ranking.quality.ngrams import joined

ORDERS = 5
BUCKETS = 2**18
MAX_LETTERS = 400
FOLDS = 8
# The ridge penalty, in units of a typical text's squared norm.
PENALTY = 2.0

_CLASSES = [
    (regex.compile(pattern), mark)
    for pattern, mark in ((r"[\p{Ll}\p{Lo}\p{M}]+", "a"), (r"\p{Lu}", "A"), ("AA+", "U"), (r"\d+", "0"))
]


@lru_cache(maxsize=2**14)
def skeleton(text: str) -> str:
    """What is left without the words: "In 1990 ,the USA" becomes "Aa 0 ,a U"."""
    for pattern, mark in _CLASSES:
        text = pattern.sub(mark, text)
    return text


# A feature is learnt from each of these forms of the text.
FORMS: dict[str, Callable[[str], str]] = {"phrasing": str, "typing": skeleton}


def letter_runs(texts: Sequence[str], form: str) -> sparse.csr_array:
    """Hashed counts of character n-grams, damped so that long texts do not swamp short ones."""
    marked = [f"\x02{FORMS[form](text[:MAX_LETTERS])}\x03" for text in texts]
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


@dataclass(frozen=True)
class Phrasing:
    """The weights of the buckets that have any."""

    buckets: list[int]
    weights: list[float]

    @cached_property
    def _dense(self) -> Floats:
        return np.bincount(np.array(self.buckets, dtype=np.int64), self.weights, BUCKETS).astype(float)

    def predict(self, runs: sparse.csr_array) -> Floats:
        return np.asarray(runs @ self._dense)


def fit_phrasing(runs: sparse.csr_array, merit: Floats, rivals: Ints, fold: Ints) -> tuple[Phrasing, Floats]:
    """The model, and each text's score by one that never saw its fold. Texts are set against their `rivals`."""
    buckets = np.unique(runs.indices)
    runs = runs[:, buckets]
    member = sparse.csr_array((np.ones(len(merit)), (rivals, np.arange(len(merit)))))
    sizes = np.bincount(rivals)[rivals]
    contrast = sparse.csr_array(sparse.eye_array(len(merit)) - (member.T @ member) * ((sizes > 1) / sizes))
    centred = contrast @ runs
    damping = np.sqrt(PENALTY * (centred.data @ centred.data) / len(merit) + 1e-9)

    def solve(rows: np.ndarray) -> Floats:
        return np.asarray(lsqr(centred[rows], merit[rows], damp=damping, iter_lim=10)[0])

    unseen = np.zeros(len(merit))
    for number in range(FOLDS):
        held = fold % FOLDS == number
        if held.any() and not held.all():
            unseen[held] = runs[held] @ solve(~held)
    weights = np.round(solve(np.ones(len(merit), dtype=bool)), 4)
    return Phrasing(buckets[weights != 0].tolist(), weights[weights != 0].tolist()), unseen
