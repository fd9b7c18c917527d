"""Ranks translators as section 4.4 of the thesis does, and says who should get no more work."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from math import ceil, sqrt
from statistics import fmean

from ranking.quality.data import MAX_TRANSLATIONS
from ranking.quality.ratings import Rating

FIRST_K = 20
# A worker is filtered only if their rating is this many standard errors below that of the last one kept.
SURE = 1.0


@dataclass(frozen=True)
class Filtering:
    """`place` counts from 1 among the workers with enough evidence, and is None for the others."""

    filtered: bool
    place: int | None
    explanation: str


def mean_scores(scores: Iterable[tuple[str, float]], first: int | None = None) -> dict[str, float]:
    """Each worker's mean from (worker, score) pairs, oldest first, or the mean of their `first` few.

    With `labels.sentence_bleu` and `first` this is the ranking by the first k translations; with model scores, it is
    equation 4.4.4. `ratings.rate_workers` also allows for the difficulty of the sentences, and gives errors.
    """
    by_worker = defaultdict(list)
    for worker, score in scores:
        by_worker[worker].append(score)
    return {worker: fmean(values[:first]) for worker, values in by_worker.items()}


def weighted_pearson(x: Mapping[str, float], y: Mapping[str, float], weights: Mapping[str, float]) -> float | None:
    """Equations 4.4.1 to 4.4.3 over the workers in all three. None if either side does not vary."""
    workers = [worker for worker in x if worker in y and weights.get(worker, 0) > 0]
    if len({x[worker] for worker in workers}) < 2 or len({y[worker] for worker in workers}) < 2:
        return None
    shares = [weights[worker] for worker in workers]

    def covariance(a: Mapping[str, float], b: Mapping[str, float]) -> float:
        mean_a, mean_b = (fmean([side[worker] for worker in workers], shares) for side in (a, b))
        return fmean([(a[worker] - mean_a) * (b[worker] - mean_b) for worker in workers], shares)

    return covariance(x, y) / sqrt(covariance(x, x) * covariance(y, y))


def filter_workers(
    ratings: Mapping[str, Rating],
    keep_share: float,
    *,
    least_translations: int = FIRST_K,
    available: Collection[str] | None = None,
    needed: int = MAX_TRANSLATIONS,
) -> dict[str, Filtering]:
    """Keep the top `keep_share` (0 to 1) of the workers who have `least_translations` behind their rating.

    Also kept: anyone who may be as good as the last one kept, and the best of the rest until `needed` of the
    `available` workers (by default, all) can go on, since a segment's translations take different authors.
    """
    ranked = [worker for worker, rating in ratings.items() if rating.translations >= least_translations]
    ranked.sort(key=lambda worker: -ratings[worker].mean)
    result = {
        worker: Filtering(False, None, f"Not ranked yet: {rating.translations} of {least_translations} translations.")
        for worker, rating in ratings.items()
        if rating.translations < least_translations
    }
    able = set(ratings if available is None else available)
    working = len(able - set(ranked))
    top = max(1, ceil(round(keep_share * len(ranked), 9)))
    for place, worker in enumerate(ranked, 1):
        rating, filtered = ratings[worker], False
        if place <= top:
            reason = f"within the top {keep_share:.0%}"
        elif rating.mean + SURE * rating.error >= ratings[ranked[top - 1]].mean:
            reason = f"too close to the top {keep_share:.0%} to tell"
        elif working < needed:
            reason = "kept because open segments could not finish with fewer translators"
        else:
            reason, filtered = f"outside the top {keep_share:.0%}", True
        working += not filtered and worker in able
        result[worker] = Filtering(filtered, place, f"Ranked {place} of {len(ranked)}: {reason}.")
    return result
