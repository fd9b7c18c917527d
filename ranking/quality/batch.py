"""Several segments' translations as flat arrays, so that features are computed for all of them at once."""

from collections.abc import Sequence

import numpy as np

from ranking.quality.data import Flags, Floats, Segment

Columns = dict[str, Floats]


class Batch:
    """Translation i belongs to `segments[segment[i]]`, where it came as number `slot[i]`.

    `members[i]` lists the translations of that segment by slot, padded with -1.
    """

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.candidates = [candidate for segment in segments for candidate in segment.candidates]
        self.texts = [candidate.text for candidate in self.candidates]
        self.sizes = np.array([len(segment.candidates) for segment in segments], dtype=np.int64)
        self.segment = np.repeat(np.arange(len(segments)), self.sizes)
        self.slot = np.arange(len(self.texts)) - (np.cumsum(self.sizes) - self.sizes)[self.segment]
        self.width = int(self.sizes.max(initial=1))
        self.by_slot = np.full((len(segments), self.width), -1)
        self.by_slot[self.segment, self.slot] = np.arange(len(self.texts))
        self.members = self.by_slot[self.segment]
        self.source_letters = np.array([len(segment.source) for segment in segments], dtype=float)[self.segment]

    def peers(self, slots: Flags | bool = True) -> Flags:
        """Which of `members` each translation may be compared with, if only `slots` had been bought."""
        return (self.members >= 0) & (np.arange(self.width) != self.slot[:, None]) & slots


def group_means(values: Floats, groups: np.ndarray) -> Floats:
    """Each row replaced by the mean of its group's rows."""
    counts = np.bincount(groups)
    sums = np.zeros((len(counts), *values.shape[1:]))
    np.add.at(sums, groups, values)
    return (sums[groups].T / counts[groups]).T


def stacked(parts: list[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
