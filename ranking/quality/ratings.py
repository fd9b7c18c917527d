"""Rates translators, allowing for how hard their sentences were and for how little may be known about them.

A value is taken to be the worker's quality, plus the sentence's ease, plus noise. All three spreads are estimated.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ranking.quality.data import Flags, Floats, Ints

ROUNDS = 20
# A decline is believed when a worker's latest run of one of these lengths is this many standard errors down.
RUNS, DECLINE_ERRORS = (10, 20, 40, 80, 160, 320), 4.0


class Rating(NamedTuple):
    """The quality to expect of a worker on an average sentence, its standard error, and the translations seen."""

    mean: float
    error: float
    translations: int = 0


@dataclass(frozen=True)
class Ratings:
    workers: dict[str, Rating]
    newcomer: Rating

    def of(self, worker: str) -> Rating:
        return self.workers.get(worker, self.newcomer)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Ratings":
        """The reverse of `dataclasses.asdict`."""
        return cls({name: Rating(*rating) for name, rating in values["workers"].items()}, Rating(*values["newcomer"]))


@dataclass(frozen=True)
class Effects:
    quality: Floats  # By worker.
    error: Floats
    ease: Floats  # By sentence.
    newcomer: Rating


def separate(worker: Ints, sentence: Ints, values: Floats, weights: Floats, hints: Floats) -> Effects:
    """Fit the model by EM. Workers are numbered below `len(hints)`.

    A hint is a guess at how far a worker is above average. The data decides how far hints are believed.
    """
    count, floor = len(hints), values.var() * 1e-3 + 1e-9
    noise = between = ease_spread = values.var() / 3 + floor
    of_worker, of_sentence = np.bincount(worker, weights, count), np.bincount(sentence, weights)
    seen, used = of_worker > 0, of_sentence > 0
    quality, design = np.full(count, values.mean()), np.column_stack([np.ones(count), hints])
    for _ in range(ROUNDS):
        ease_error = 1 / (of_sentence / noise + 1 / ease_spread)
        ease = np.bincount(sentence, weights * (values - quality[worker])) / noise * ease_error
        ease -= ease[used].mean()
        sums = np.bincount(worker, weights * (values - ease[sentence]), count)
        # What a sentence's unknown ease could explain says nothing about the worker.
        precision = np.bincount(worker, weights * (1 - weights * ease_error[sentence] / noise), count) / noise
        say = precision / (1 + precision * between)
        line = np.linalg.solve(
            (design.T * say) @ design + np.diag([1e-9, 1.0]),
            (design.T * say) @ (sums / np.maximum(of_worker, 1e-9)) + [0, 1.0],
        )
        prior = design @ [line[0], max(line[1], 0)]
        quality = (sums / noise + prior / between) / (of_worker / noise + 1 / between)
        variance = 1 / (precision + 1 / between)
        # Two imagined workers keep a small or uniform crowd from looking certain.
        between = (((quality - prior) ** 2 + variance)[seen].sum() + values.var() / 3) / (seen.sum() + 2) + floor
        ease_spread = (ease**2 + ease_error)[used].mean() + floor
        residual = (values - quality[worker] - ease[sentence]) ** 2 + variance[worker] + ease_error[sentence]
        noise = (weights * residual).mean() + floor
    newcomer = Rating(float(quality[seen].mean()), float(np.sqrt(between + prior[seen].var())))
    return Effects(quality, np.sqrt(variance), ease, newcomer)


def numbered(names: Iterable[str]) -> tuple[list[str], Ints]:
    """The distinct names in order of appearance, and each name's number among them."""
    numbers: dict[str, int] = {}
    coded = np.array([numbers.setdefault(name, len(numbers)) for name in names], dtype=np.int64)
    return list(numbers), coded


def as_ratings(names: list[str], effects: Effects, counts: Ints) -> Ratings:
    rows = zip(names, effects.quality.tolist(), effects.error.tolist(), counts.tolist(), strict=True)
    return Ratings({name: Rating(*rating) for name, *rating in rows if name}, effects.newcomer)


def still_current(worker: Ints, values: Floats) -> Flags:
    """False for what a worker did before a clear decline, so that a good past cannot hide it. Oldest come first."""
    current = np.ones(len(values), dtype=bool)
    order = np.argsort(worker, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(worker[order])) + 1):
        own = values[rows]
        drops = {
            run: (own[:-run].mean() - own[-run:].mean()) / np.sqrt(1 / run + 1 / (len(own) - run))
            for run in RUNS
            if len(own) >= run + RUNS[0]
        }
        if drops and max(drops.values()) > DECLINE_ERRORS * values.std():
            current[rows[: -max(drops, key=lambda run: drops[run])]] = False
    return current


def rate_workers(observations: Iterable[tuple[str, str, float]]) -> Ratings:
    """Ratings from at least one (worker, segment, value), oldest first. Values are labels, verdicts or scores."""
    workers, segments, numbers = zip(*observations, strict=True)
    (names, worker), sentence, values = numbered(workers), numbered(segments)[1], np.array(numbers, dtype=float)
    kept = still_current(worker, values)
    effects = separate(worker[kept], sentence[kept], values[kept], np.ones(kept.sum()), np.zeros(len(names)))
    return as_ratings(names, effects, np.bincount(worker))
