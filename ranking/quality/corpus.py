"""The text that a model learns language from: references, bought translations and the admin's own text.

Every count is kept by source sentence, and a translation is always judged by the counts of the other sentences. So
a feature means the same on a calibration segment, whose references are in the corpus, as on a new one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ranking.quality.data import Ints, Segment

REFERENCE_WEIGHT = 3.0


class Sample(NamedTuple):
    text: str
    source: str = ""
    document: str = ""
    reference: float = 0.0  # Its share among its sentence's references.
    crowd: float = 0.0  # How far a bought translation is trusted.
    labelled: float = 0.0  # The weight of its label, if it has one.
    merit: float = 0.0  # How much better than its rivals it was found, in standard deviations.


class Corpus:
    def __init__(self, samples: Sequence[Sample]) -> None:
        self.texts = [sample.text for sample in samples]
        documents = {sample.source: sample.document for sample in samples}
        self.sources, self.documents = list(documents), list(documents.values())
        self.height = len(self.sources)
        self._rows = {source: row for row, source in enumerate(self.sources)}
        self.row = np.array([self._rows[sample.source] for sample in samples], dtype=np.int64)
        self.reference, self.crowd, self.labelled, self.merit = np.array([sample[3:] for sample in samples]).T
        self.good = REFERENCE_WEIGHT * self.reference + self.crowd

    def rows(self, segments: Sequence[Segment]) -> Ints:
        """The row to leave out for each segment; for a new sentence, the empty last row."""
        return np.array([self._rows.get(segment.source, self.height) for segment in segments], dtype=np.int64)
