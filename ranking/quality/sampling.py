"""Chooses what a fit reads, so that its time and the model's size stay bounded however large the campaign."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal

from ranking.limits import MIN_CALIBRATION
from ranking.quality.data import MAX_TRANSLATIONS, Evidence, Segment

MAX_SEGMENTS = 3000
# Labels teach far more than other text does.
MAX_LABELLED_LETTERS, MAX_OTHER_LETTERS = 1_000_000, 600_000
RECENT_TRANSLATIONS, MOST_RECENT_TRANSLATIONS = 40, 3000

LabelKind = Literal["references", "endorsement", "verdicts"]


class TooLittleEvidence(ValueError):
    """There are not yet enough labelled segments to fit a model."""


@dataclass(frozen=True)
class Selection:
    kind: LabelKind
    labelled: list[Segment]
    others: list[Segment]
    target_text: list[str]


def select(evidence: Evidence) -> Selection:
    """The latest segments of each kind. References are preferred as labels once there are enough."""
    labelled = [segment for segment in evidence.segments if segment.is_labelled]
    kind: LabelKind = "verdicts" if evidence.verdicts else "endorsement"
    # Picking is learnt from comparing, for which one translation is no use.
    usable = [segment for segment in labelled if evidence.verdicts or len(segment.candidates) > 1]
    chosen = [segment for segment in usable if segment.references]
    if len(chosen) >= MIN_CALIBRATION and not evidence.verdicts:
        kind = "references"
    else:
        found = len(chosen)
        chosen = [segment for segment in usable if all(c.label is not None for c in segment.candidates)]
        if len(chosen) < MIN_CALIBRATION:
            found = max(found, len(chosen))
            raise TooLittleEvidence(f"A model needs {MIN_CALIBRATION} calibration segments, and there are {found}.")
    chosen = _latest(chosen, MAX_LABELLED_LETTERS)
    taken = {segment.id for segment in chosen}
    rest = [segment for segment in evidence.segments if segment.candidates and segment.id not in taken]
    others = _latest(rest, MAX_OTHER_LETTERS)
    lines = [line for line in evidence.target_text[: MAX_OTHER_LETTERS // 10] if line.strip()]
    return Selection(kind, chosen, others, lines[: _fitting(map(len, lines), MAX_OTHER_LETTERS)])


def group_size(kind: LabelKind) -> int:
    """How many translations are scored together. With verdicts, having a rival would betray a rejection."""
    return 1 if kind == "verdicts" else MAX_TRANSLATIONS


def in_groups(segments: Iterable[Segment], size: int) -> Iterator[Segment]:
    """Split each segment into groups of at most `size` translations. One with none is left out."""
    for segment in segments:
        for start in range(0, len(segment.candidates), size):
            yield replace(segment, candidates=segment.candidates[start : start + size])


def latest_of_each_worker(segments: Sequence[Segment]) -> list[Segment]:
    """Each named worker's last few translations, each as if it were its segment's only one."""
    seen: Counter[str] = Counter()
    kept = []
    for single in list(in_groups(segments, 1))[::-1]:
        seen[worker := single.candidates[0].worker] += 1
        if worker and seen[worker] <= RECENT_TRANSLATIONS:
            kept.append(single)
    return kept[:MOST_RECENT_TRANSLATIONS][::-1]


def _latest(segments: Sequence[Segment], letters: int) -> list[Segment]:
    newest = segments[: -MAX_SEGMENTS - 1 : -1]
    sizes = (len(s.source) + sum(map(len, s.references)) + sum(len(c.text) for c in s.candidates) for s in newest)
    return list(newest[: max(_fitting(sizes, letters), MIN_CALIBRATION)])[::-1]


def _fitting(sizes: Iterable[int], limit: int) -> int:
    """How many of these fit within the limit."""
    return sum(total <= limit for total in accumulate(sizes))
