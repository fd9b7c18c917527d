"""The plain values that the quality model reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ranking.endorsement import Ranks

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

MAX_TRANSLATIONS = 4


@dataclass(frozen=True)
class Candidate:
    """One translation that has been bought."""

    id: str
    text: str
    worker: str = ""  # Empty when the author is unknown.
    label: float | None = None  # From 0 to 1: an endorsement label, or a verdict (1 accepted, 0 rejected).
    ranks: Ranks | None = None  # Only where ballots exist.


@dataclass(frozen=True)
class Segment:
    """A source sentence with the translations bought for it so far, oldest first."""

    id: str
    source: str
    candidates: tuple[Candidate, ...] = ()
    document: str = ""  # Any name that segments of one text share.
    references: tuple[str, ...] = ()

    @property
    def is_labelled(self) -> bool:
        """Whether the quality of all its translations is known, from references or from labels."""
        return bool(self.candidates) and (bool(self.references) or all(c.label is not None for c in self.candidates))


@dataclass(frozen=True)
class Survey:
    """What a worker says about themselves. None and "" mean no answer."""

    native_target: bool | None = None
    native_source: bool | None = None
    years_target: float | None = None
    years_source: float | None = None
    country: str = ""


@dataclass(frozen=True)
class Evidence:
    """All that a fit may learn from.

    `segments` are the labelled segments and the others that have translations, oldest first. A fit reads only the
    latest `sampling.MAX_SEGMENTS` of each kind, so there is no need to load more. `target_text` is good text in the
    target language, a sentence a line. Set `verdicts` when labels are 1 for accepted and 0 for rejected: each
    translation is then scored alone, and its score estimates its chance of being accepted.
    """

    segments: Sequence[Segment]
    surveys: Mapping[str, Survey] = field(default_factory=dict)
    target_text: Sequence[str] = ()
    verdicts: bool = False
    target_language: str = ""  # A tag such as en or pt-BR, for its word frequencies.
