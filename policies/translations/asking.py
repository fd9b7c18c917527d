"""Who should translate next under `adaptive`. Light enough to call while a worker waits for a task."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ranking.quality.ratings import Ratings

# A worker is ranked by their rating plus this many standard errors, which gives the little known their chance.
OPTIMISM = 0.25
# Translations that a newcomer may write whatever their rating.
TRIAL = 10
# The circle starts as those within this many newcomer's errors of the best worker present, and at least two, so that
# a segment can get a second translation.
CIRCLE, LEAST_CIRCLE = 0.5, 2


@dataclass(frozen=True)
class Turn:
    allowed: bool
    explanation: str


def promise(ratings: Ratings, worker: str) -> float:
    rating = ratings.of(worker)
    return rating.mean + OPTIMISM * rating.error


def best_first(ratings: Ratings, workers: Iterable[str]) -> list[str]:
    """Workers in the order in which to ask them. Equals keep their order."""
    return sorted(workers, key=lambda worker: -promise(ratings, worker))


def take_turn(ratings: Ratings, worker: str, present: Mapping[str, int], waited: float, most: int | None) -> Turn:
    """Whether `worker` may take a translation now, or it is kept for better workers.

    `present` maps the workers who are active and could do this work, `worker` included, to the number of
    translations that each has written in the campaign. `waited` is how long the work has lain untaken, from 0 to 1
    of the campaign's patience: the circle widens with it, and at 1 holds everybody. `most` caps one worker's
    translations.
    """
    written = present.get(worker, 0)
    if most is not None and written >= most:
        return Turn(False, f"They have written {written} translations, the most that one worker may.")
    if written < TRIAL:
        return Turn(True, f"They are on trial: translation {written + 1} of {TRIAL}.")
    rivals = [other for other, count in present.items() if other != worker and (most is None or count < most)]
    promises = sorted((promise(ratings, each) for each in [worker, *rivals]), reverse=True)
    inner = max(LEAST_CIRCLE, sum(value >= promises[0] - CIRCLE * ratings.newcomer.error for value in promises))
    size = inner + int(max(0, len(promises) - inner) * min(waited, 1))
    place = 1 + sum(value > promise(ratings, worker) for value in promises)
    standing = f"They rank {place} of the {len(promises)} translators present"
    if place <= size:
        return Turn(True, f"{standing}.")
    return Turn(False, f"{standing}, and for now work is kept for the best {size}.")
