"""Rebuild the tables of Gao's thesis, as Markdown, with the printed figures in brackets.

python benchmarks/thesis.py FOLDER    where FOLDER holds urdu/ and tamil/
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from statistics import fmean

import numpy as np
from recorded_crowds import Crowd

from policies.translations.fitting import fit
from ranking.quality.batch import Batch
from ranking.quality.catalogue import FAMILIES
from ranking.quality.data import MAX_TRANSLATIONS, Segment
from ranking.quality.filtering import mean_scores, weighted_pearson
from ranking.quality.labels import known_labels
from ranking.quality.ratings import rate_workers
from ranking.quality.training import Study

# The Urdu data has no rank labels, so the thesis's sets are used without their ranking features.
FEATURE_SETS = {
    "Sentence": ("sentence",),
    "Worker": ("worker",),
    "Ranking": (),
    "Calibration": ("calibration",),
    "S+W+R": ("sentence", "worker"),
    "S+W+R+Bilingual": ("sentence", "worker", "bilingual"),
    "All": FAMILIES,
}
DELTAS = range(90, 101)
FIRST_K = (1, 2, 3, 4, 5, 10, 20, 30, 40, 50, 60)
TOP_PERCENTS = (25, 50, 75, 100)

# By table and column, in the order of the rows.
PRINTED = {
    "Tables 3.1, 3.2 and 3.4": {
        "mert": "38.51 37.89 36.74 38.27 38.44 38.80 39.47",
        "tree": "35.32 37.59 36.17 38.27 37.04 37.00 37.19",
        "linear": "37.84 36.92 35.69 38.27 38.69 39.23 39.80",
    },
    "Table 4.1": {
        "quality": "36.26 36.66 36.93 37.23 37.48 38.05 38.16 38.48 38.67 38.95 39.54",
        "translations": "1.63 1.69 1.78 1.85 1.93 2.21 2.30 2.47 2.59 2.78 3.18",
    },
    "Table 4.4": {"file order": "0.21 0.38 0.41 0.56 0.70 0.81 0.94 0.96 0.98 0.98 0.98"},
    "Table 4.5": {
        "ρ": "0.80 0.78 0.81 0.93 0.86 0.88 0.95",
        "by rank": "36.66 36.92 36.94 38.27 37.39 37.59 38.37",
        "by score": "37.84 36.92 35.69 38.27 38.69 39.23 39.80",
    },
    "Table 4.6": {
        "random": "29.85 29.80 29.76 29.83",
        "model": "38.53 38.40 38.37 38.37",
        "gold": "39.08 39.00 38.98 38.99",
        "translations": "1.95 2.73 3.48 4.00",
    },
    "Table 5.1": {
        "quality": "0.278 0.280 0.283 0.285 0.290 0.293 0.294 0.298 0.299 0.302 0.303",
        "translations": "2.19 2.25 2.37 2.42 2.68 2.85 2.92 3.15 3.35 3.65 3.75",
    },
}


class Table:
    """Each cell is the mean of what was added to it."""

    def __init__(self, title: str, heading: str, rows: Iterable[object]) -> None:
        self._title, self._heading, self._rows = title, heading, list(rows)
        self._cells: dict[str, dict[object, list[float]]] = defaultdict(lambda: defaultdict(list))

    def add(self, row: object, values: Mapping[str, float | None]) -> None:
        for column, value in values.items():
            if value is not None:
                self._cells[column][row].append(value)

    def show(self) -> None:
        lines = [[self._heading, *self._cells], ["---"] * (len(self._cells) + 1)]
        lines += [[str(row), *(self._cell(n, column) for column in self._cells)] for n, row in enumerate(self._rows)]
        print(f"### {self._title}\n", *(f"| {' | '.join(line)} |" for line in lines), "", sep="\n", flush=True)

    def _cell(self, row: int, column: str) -> str:
        values, printed = self._cells[column][self._rows[row]], PRINTED[self._title].get(column, "").split()
        places = len(printed[row].partition(".")[2]) if printed else 2
        ours = f"{fmean(values):.{places}f}" if values else "no data"
        return f"{ours} ({printed[row]})" if printed else ours


class Workers:
    """The gold ranking: each worker's BLEU over all their translations, weighted by how many those are."""

    def __init__(self, crowd: Crowd) -> None:
        self.translations = defaultdict(list)
        for segment in crowd.segments:
            for candidate in segment.candidates:
                self.translations[candidate.worker].append(candidate.id)
        self.gold = {worker: crowd.quality(ids) for worker, ids in self.translations.items()}

    def correlation(self, scores: Mapping[str, float]) -> float | None:
        return weighted_pearson(scores, self.gold, {worker: len(ids) for worker, ids in self.translations.items()})


def by_rank(segments: Sequence[Segment], ranking: Mapping[str, float]) -> list[str]:
    return [max(segment.candidates, key=lambda candidate: ranking[candidate.worker]).id for segment in segments]


def selection_tables(crowd: Crowd, folds: int, seed: int) -> None:
    """Train on a tenth, with every translation of the rest bought."""
    estimators = Table("Tables 3.1, 3.2 and 3.4", "Features", FEATURE_SETS)
    rankings, filtering = Table("Table 4.5", "Features", FEATURE_SETS), Table("Table 4.6", "Top %", TOP_PERCENTS)
    workers = Workers(crowd)
    for known, rest in crowd.folds(folds, 0.1, seed):
        study, batch = Study(replace(known, segments=[*known.segments, *rest])), Batch(rest)
        features, lengths = study.model().features(batch), study.scale.lengths(batch.source_letters)
        for name, families in FEATURE_SETS.items():
            for estimator in ("mert", "tree", "linear") if families else ():
                scores = study.model(estimator, families).scorer.scores(features, batch.segment, lengths)
                slots = np.append(scores, -np.inf)[batch.by_slot].argmax(axis=1)
                picked = crowd.quality(segment.candidates[slot].id for segment, slot in zip(rest, slots, strict=True))
                estimators.add(name, {estimator: picked})
                if estimator == "linear":
                    ranking = mean_scores(zip((c.worker for c in batch.candidates), scores, strict=True))
                    ranked = crowd.quality(by_rank(rest, ranking))
                    rankings.add(name, {"ρ": workers.correlation(ranking), "by rank": ranked, "by score": picked})
        for percent in TOP_PERCENTS:  # The last ranking is that of all features.
            filtering.add(percent, keep_top(crowd, rest, ranking, workers.gold, percent, seed))
    for table in (estimators, rankings, filtering):
        table.show()


def keep_top(
    crowd: Crowd, rest: list[Segment], ranking: dict[str, float], gold: dict[str, float], percent: int, seed: int
) -> dict[str, float]:
    """As in the thesis, segments that none of the kept workers translated are left out."""
    top = set(sorted(ranking, key=lambda worker: -ranking[worker])[: ceil(len(ranking) * percent / 100)])
    counts = [sum(candidate.worker in top for candidate in segment.candidates) for segment in rest]
    covered, rng = [segment for segment, count in zip(rest, counts, strict=True) if count], random.Random(seed)
    return {
        "random": crowd.quality(rng.choice(segment.candidates).id for segment in covered),
        "model": crowd.quality(by_rank(covered, ranking)),
        "gold": crowd.quality(by_rank(covered, gold)),
        "translations": fmean(filter(None, counts)),
    }


def stopping_table(title: str, crowd: Crowd, folds: int, seed: int) -> None:
    """Algorithm 1, with a tenth to train on and a tenth to find the threshold."""
    table = Table(title, "δ (%)", DELTAS)
    for known, rest in crowd.folds(folds, 0.2, seed):
        fitted = fit(known)
        assert fitted.sweep
        prefixes = [replace(s, candidates=s.candidates[: n + 1]) for s in rest for n in range(MAX_TRANSLATIONS)]
        scores = fitted.quality.score(prefixes)
        steps = [scores[start : start + MAX_TRANSLATIONS] for start in range(0, len(scores), MAX_TRANSLATIONS)]
        for delta in DELTAS:
            threshold = fitted.sweep.at(delta / 100).threshold
            stops = [next((step for step in own if max(step) > threshold), own[-1]) for own in steps]
            picked = (segment.candidates[np.argmax(stop)].id for segment, stop in zip(rest, stops, strict=True))
            table.add(delta, {"quality": crowd.quality(picked), "translations": fmean(map(len, stops))})
    table.show()


def first_k_table(crowd: Crowd, seed: int) -> None:
    """The data has no arrival times, so "first" is by the file's order, and then by twenty random orders."""
    table, workers, rng = Table("Table 4.4", "First k", FIRST_K), Workers(crowd), random.Random(seed)
    work = [
        (candidate.worker, segment.id, label)
        for segment in crowd.segments
        for candidate, label in zip(segment.candidates, known_labels(segment), strict=True)
    ]
    for name, order in [("file order", work)] + [("random order", rng.sample(work, len(work))) for _ in range(20)]:
        for k in FIRST_K:
            means = mean_scores(((worker, label) for worker, _, label in order), first=k)
            rated = {worker: rating.mean for worker, rating in rate_workers(first(order, k)).workers.items()}
            table.add(k, {name: workers.correlation(means), f"{name}, rating": workers.correlation(rated)})
    table.show()


def first(work: list[tuple[str, str, float]], k: int) -> list[tuple[str, str, float]]:
    by_worker = defaultdict(list)
    for row in work:
        by_worker[row[0]].append(row)
    return [row for rows in by_worker.values() for row in rows[:k]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=100)
    options = parser.parse_args()
    urdu = Crowd(options.folder / "urdu")
    first_k_table(urdu, options.seed)
    selection_tables(urdu, options.folds, options.seed)
    stopping_table("Table 4.1", urdu, options.folds, options.seed)
    stopping_table("Table 5.1", Crowd(options.folder / "tamil"), options.folds, options.seed)


if __name__ == "__main__":
    main()
