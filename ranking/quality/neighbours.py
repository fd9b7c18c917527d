"""Finds the corpus's sentences that are most like a given one: they tend to share its names and terms."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ranking.quality.corpus import Corpus
from ranking.quality.data import Floats, Ints, Segment
from ranking.quality.ngrams import Grams, Keys, find
from ranking.quality.tokens import stems

NEAREST = 12
NEAREST_IN_DOCUMENT = 20


class Neighbours:
    """Cosine similarity of source sentences, over words and word pairs weighted by rarity."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._vocabulary = np.unique(_terms(corpus.sources)[0])
        present = self._presence(corpus.sources)
        self._rarity = np.log((corpus.height + 1) / (present.sum(axis=0) + 1))
        self._vectors = self._unit(present).T.tocsr()
        self._document_numbers = {name: n for n, name in enumerate(corpus.documents) if name}
        self._documents = np.array([self._document_numbers.get(name, -1) for name in corpus.documents])

    def mixtures(self, segments: Sequence[Segment]) -> dict[str, sparse.csr_array]:
        """For each segment, weights on the corpus's rows: of similar sentences, and of others in its document."""
        similar, nearby = [], []
        for start in range(0, len(segments), 500):  # Bounds the dense matrix.
            part = segments[start : start + 500]
            likeness = (self._unit(self._presence([segment.source for segment in part])) @ self._vectors).toarray()
            other = np.arange(self._corpus.height) != self._corpus.rows(part)[:, None]
            documents = np.array([self._document_numbers.get(segment.document, -2) for segment in part])
            together = documents[:, None] == self._documents
            similar.append(_largest(likeness * other, NEAREST))
            nearby.append(_largest((likeness + 0.05) * other * together, NEAREST_IN_DOCUMENT).sign())
        return {"similar": sparse.vstack(similar, "csr"), "document": sparse.vstack(nearby, "csr")}

    def _presence(self, sources: Sequence[str]) -> sparse.csr_array:
        keys, rows = _terms(sources)
        shape = (len(sources), len(self._vocabulary) + 1)
        return sparse.csr_array((np.ones(len(keys)), (rows, find(self._vocabulary, keys))), shape=shape).sign()

    def _unit(self, present: sparse.csr_array) -> sparse.csr_array:
        weighted = sparse.csr_array(present * self._rarity)
        return sparse.csr_array(weighted / np.sqrt((weighted * weighted).sum(axis=1) + 1e-9)[:, None])


def _terms(sources: Sequence[str]) -> tuple[Keys, Ints]:
    grams = Grams([stems(source) for source in sources], 2)
    whole = np.column_stack([grams.whole(1), grams.whole(2)])
    return grams.keys[whole], grams.spread(np.arange(len(sources)))[whole]


def _largest(values: Floats, count: int) -> sparse.csr_array:
    """Each row's `count` largest values, with a last column for the tables' empty row."""
    count = min(count, values.shape[1])
    columns = np.argpartition(-values, count - 1, axis=1)[:, :count].ravel()
    rows = np.repeat(np.arange(len(values)), count)
    largest = sparse.csr_array(
        (values[rows, columns], (rows.astype(np.int32), columns.astype(np.int32))),
        shape=(len(values), values.shape[1] + 1),
    )
    largest.eliminate_zeros()
    return largest
