"""Judges a translation by the labelled ones that look like it, above all within its own document.

This is kernel ridge regression. It finds combinations of features that a weighted sum misses, such as the habits of
one author, and stands in for expected BLEU where there are no references.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from ranking.quality.batch import Batch, Columns
from ranking.quality.data import Floats, Ints
from ranking.quality.ratings import numbered

MAX_EXAMPLES = 2400
WIDTH, PENALTY, SAME_DOCUMENT = 0.5, 5.0, 1.5


@dataclass(frozen=True)
class Lookalikes:
    scales: dict[str, list[float]]  # Each feature's mean and standard deviation.
    examples: list[list[float]]
    documents: list[str]
    weights: list[float]

    def predict(self, columns: Columns, batch: Batch) -> Floats:
        rows, documents, examples = _scaled(columns, self.scales), _documents(batch), np.array(self.examples)
        parts = (slice(start, start + 500) for start in range(0, len(rows), 500))  # Bounds memory.
        return np.concatenate(
            [_kernel(rows[part], documents[part], examples, self.documents) @ self.weights for part in parts]
        )


def fit_lookalikes(columns: Columns, batch: Batch, merit: Floats, sentence: Ints) -> tuple[Lookalikes, Floats]:
    """The model, and what it would say of each of these translations had it not seen their sentence."""
    scales = {name: [float(v.mean()), float(v.std())] for name, v in columns.items() if v.std() > 1e-6}
    used = np.arange(len(sentence)) >= len(sentence) - MAX_EXAMPLES
    examples, documents = _scaled(columns, scales)[used], _documents(batch)[-MAX_EXAMPLES:]
    system = _kernel(examples, documents, examples, documents)
    system[np.diag_indices_from(system)] += PENALTY
    inverse = linalg.inv(system, overwrite_a=True)
    weights = (inverse @ merit[used].astype(np.float32)).astype(float)
    model = Lookalikes(scales, examples.tolist(), documents, np.round(weights, 5).tolist())
    unseen = model.predict(columns, batch)
    rows = np.flatnonzero(used)
    for number in np.unique(sentence[used]):
        own = np.flatnonzero(sentence[used] == number)
        unseen[rows[own]] = merit[rows[own]] - np.linalg.solve(inverse[np.ix_(own, own)], weights[own])
    return model, unseen


def _scaled(columns: Columns, scales: dict[str, list[float]]) -> Floats:
    scaled = [np.clip((columns[name] - mean) / spread, -3, 3) for name, (mean, spread) in scales.items()]
    return np.column_stack([np.zeros(len(columns["length"])), *scaled]).round(1)


def _documents(batch: Batch) -> list[str]:
    return [segment.document for segment in batch.segments for _ in segment.candidates]


def _kernel(rows: Floats, row_documents: list[str], columns: Floats, column_documents: list[str]) -> np.ndarray:
    rate = WIDTH / rows.shape[1]
    kernel = (2 * rate * rows).astype(np.float32) @ columns.T.astype(np.float32)  # Half the memory, and enough.
    kernel -= rate * (rows**2).sum(axis=1)[:, None]
    kernel -= rate * (columns**2).sum(axis=1)
    np.exp(kernel, out=kernel)
    numbers = numbered(row_documents + column_documents)[1]
    kernel[numbers[: len(rows), None] == numbers[len(rows) :]] *= SAME_DOCUMENT
    return kernel
