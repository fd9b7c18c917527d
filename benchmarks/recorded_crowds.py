"""The recorded Urdu and Tamil crowds, and how a choice among their translations is scored."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from lab.replay.files import by_item, read_rows
from lab.replay.recorded import read_segments, read_surveys, with_truth
from ranking.quality.data import Evidence, Segment


class Crowd:
    """A folder with answers.csv, truth.csv and perhaps workers.csv, in the columns of `crowdplatform replay`."""

    def __init__(self, folder: Path) -> None:
        truth = by_item(read_rows(folder / "truth.csv", ["item"], ["reference", "answer", "votes", "ballots"]))
        self.segments = with_truth(read_segments(folder / "answers.csv"), truth, folder / "truth.csv")
        self.surveys = read_surveys(folder / "workers.csv") if (folder / "workers.csv").exists() else {}
        self.has_references = bool(self.segments[0].references)
        measure = _bleu_counts if self.has_references else _labels
        self._worth = {key: worth for segment in self.segments for key, worth in measure(segment)}

    def quality(self, chosen: Iterable[str]) -> float:
        """Of these translation ids: the mean endorsement, or else cased corpus BLEU with each reference left out."""
        worth = np.array([self._worth[key] for key in chosen])
        if not self.has_references:
            return float(worth.mean())
        totals = worth.sum(axis=0).tolist()
        return float(np.mean([BLEU.compute_bleu(row[2:6], row[6:], *row[:2], "exp").score for row in totals]))

    def folds(self, count: int, known_share: float, seed: int) -> Iterator[tuple[Evidence, list[Segment]]]:
        """Known segments that differ from fold to fold, and the rest with their truth hidden. Arrival is random."""
        rng = random.Random(seed)
        segments = [replace(s, candidates=tuple(rng.sample(s.candidates, len(s.candidates)))) for s in self.segments]
        rng.shuffle(segments)
        size = round(known_share * len(segments))
        for fold in range(count):
            start = fold * min(size, (len(segments) - size) // max(1, count - 1))
            rest = segments[:start] + segments[start + size :]
            yield Evidence(segments[start : start + size], self.surveys, target_language="en"), list(map(_hidden, rest))


def _hidden(segment: Segment) -> Segment:
    return replace(segment, references=(), candidates=tuple(replace(c, label=None) for c in segment.candidates))


def _labels(segment: Segment) -> Iterator[tuple[str, np.ndarray]]:
    return ((candidate.id, np.array(candidate.label)) for candidate in segment.candidates)


def _bleu_counts(segment: Segment) -> Iterator[tuple[str, np.ndarray]]:
    """BLEU's counts, once for each way to leave a reference out, which make any choice quick to score."""
    references = [[reference] for reference in segment.references]
    metrics = [
        BLEU(force=True, references=references[:n] + references[n + 1 :] or references) for n in range(len(references))
    ]
    for candidate in segment.candidates:
        scores = [metric.corpus_score([candidate.text], None) for metric in metrics]
        yield candidate.id, np.array([[s.sys_len, s.ref_len, *s.counts, *s.totals] for s in scores])
