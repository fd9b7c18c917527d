"""N-grams of many texts at once, as arrays of hashes, and a table that counts them by segment."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import chain
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ranking.quality.data import Flags, Floats, Ints
from ranking.quality.tokens import Tokens

Keys = NDArray[np.uint64]
Value = TypeVar("Value", bound=np.generic)

_START, _END = "<start of text>", "<end of text>"
_ODD = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=2**17)
def _key(token: str) -> int:
    return int.from_bytes(blake2b(token.encode(errors="replace"), digest_size=8).digest())


def joined(first: Keys, second: Keys | Ints) -> Keys:
    """One key for each ordered pair."""
    return (first ^ (first >> np.uint64(29))) * _ODD + second.astype(np.uint64)


class Grams:
    """Texts laid end to end, each between a start and an end mark.

    `keys[i, n]` names the n-gram of n + 1 tokens that ends at position i, in the text numbered `text[i]`.
    """

    def __init__(self, texts: Sequence[Tokens], orders: int) -> None:
        self.lengths = np.array([len(tokens) for tokens in texts], dtype=np.int64)
        spans = self.lengths + 2
        self.text = np.repeat(np.arange(len(texts)), spans)
        self.position = ranges(np.zeros_like(spans), spans)
        self.is_word = (self.position > 0) & (self.position <= self.lengths[self.text])
        marked = chain.from_iterable((_START, *tokens, _END) for tokens in texts)
        words = np.fromiter(map(_key, marked), dtype=np.uint64)
        columns = [words]
        for _ in range(1, orders):
            columns.append(joined(np.where(self.position > 0, np.roll(columns[-1], 1), np.uint64(1)), words))
        self.keys = np.column_stack(columns)

    def whole(self, order: int) -> Flags:
        """The positions where an n-gram of `order` real tokens ends."""
        return self.is_word & (self.position >= order)

    def spread(self, values: NDArray[Value]) -> NDArray[Value]:
        """One value for each text, repeated for each of its keys."""
        return np.repeat(values[self.text][:, None], self.keys.shape[1], axis=1)

    def names_within(self, groups: Ints) -> Ints:
        """Number the n-grams so that texts of one group share a number where BLEU would match them.

        A text's second "the" gets another number than its first, which is BLEU's clipping.
        """
        in_text = joined(self.keys, self.spread(np.arange(len(self.lengths)))).ravel()
        order = np.argsort(in_text, kind="stable")
        _, first, counts = np.unique(in_text[order], return_index=True, return_counts=True)
        repeat = np.empty_like(order)
        repeat[order] = np.arange(len(order)) - np.repeat(first, counts)
        keys = joined(joined(self.keys, self.spread(groups)), repeat.reshape(self.keys.shape))
        return np.unique(keys, return_inverse=True)[1]

    def total(self, values: Floats | Flags, where: Flags) -> Floats:
        """Each text's sum of `values`, which has one value for each position in `where`."""
        return np.bincount(self.text[where], values, len(self.lengths)).astype(float)

    def mean(self, values: Floats | Flags, where: Flags) -> Floats:
        return self.total(values, where) / np.maximum(1, np.bincount(self.text[where], minlength=len(self.lengths)))


class Table:
    """Weighted counts of keys in numbered rows, in several named layers. The last row stays empty."""

    def __init__(self, keys: Keys, rows: Ints, height: int, layers: dict[str, Floats]) -> None:
        self._vocabulary, columns = np.unique(keys, return_inverse=True)
        rows, columns = rows.astype(np.int32), columns.astype(np.int32)  # Halves the size of the sparse arrays.
        shape = (height + 1, len(self._vocabulary) + 1)
        self._cells, self._totals = {}, {}
        for name, weights in layers.items():
            used = weights != 0
            self._cells[name] = sparse.csr_array((weights[used], (rows[used], columns[used])), shape=shape)
            self._totals[name] = np.bincount(columns.ravel(), weights.ravel(), shape[1])

    def columns(self, keys: Keys) -> Ints:
        return find(self._vocabulary, keys)

    def elsewhere(self, layer: str, rows: Ints, columns: Ints) -> Floats:
        """Each column's count in all rows but the one given."""
        return np.round(self._totals[layer][columns] - _cells(self._cells[layer], rows, columns), 9)

    def mixed(self, layers: Sequence[str], mixtures: sparse.csr_array, which: Ints, columns: Ints) -> list[Floats]:
        """In each layer, each column's count in the mixture of rows that `which` picks from `mixtures`."""
        shape = (mixtures.shape[0], len(self._vocabulary) + 1)
        cells = which.ravel().astype(np.int32), columns.ravel().astype(np.int32)
        wanted = sparse.csr_array((np.ones(which.size), cells), shape=shape).sign()
        # Masking first spares sorting the many cells that nobody asked for.
        return [_cells(wanted * (mixtures @ self._cells[layer]), which, columns) for layer in layers]


def find(vocabulary: Keys, keys: Keys) -> Ints:
    """Each key's place in a sorted vocabulary; one past the end where it is missing."""
    distinct, inverse = np.unique(keys, return_inverse=True)  # Searching in order is kinder to the cache.
    places = np.searchsorted(vocabulary, distinct)
    places[np.append(vocabulary, np.uint64(0))[places] != distinct] = len(vocabulary)
    return places[inverse]


def ranges(starts: Ints, counts: Ints) -> Ints:
    """The ranges of these starts and lengths, end to end."""
    return np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())


def _cells(matrix: sparse.csr_array, rows: Ints, columns: Ints) -> Floats:
    if not len(rows):
        return np.zeros(rows.shape)
    matrix.sum_duplicates()
    return np.asarray(matrix[rows.ravel(), columns.ravel()]).reshape(rows.shape)
