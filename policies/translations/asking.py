"""Who should translate next under `adaptive`."""

from collections.abc import Iterable

from policies.workers import TRANSLATORS
from ranking.quality.ratings import Ratings


def best_first(ratings: Ratings, workers: Iterable[str]) -> list[str]:
    """Workers in the order in which to ask them. Doubt counts in a worker's favour, and equals keep their order."""
    optimism = TRANSLATORS.optimism
    return sorted(workers, key=lambda worker: -(ratings.of(worker).mean + optimism * ratings.of(worker).error))
