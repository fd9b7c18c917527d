"""When a worker's answers on gold are reason enough to stop trusting them.

The raw share of misses will not do after the quiz. It is looked at after every gold answer, so an honest worker's
first unlucky run would end their work. We ask instead how surprising the misses would be from someone who misses
exactly the tolerated share.
"""

from math import log

RIGHT, MISSED = "1", "0"

# Both limits are log-likelihood ratios. A record has one beginning but many recent stretches, each a new chance
# for bad luck, so a stretch has to be more surprising than the whole.
WHOLE_RECORD_LIMIT = 1.7
RECENT_STRETCH_LIMIT = 8.1
LONGEST_STRETCH = 100


def fails_quiz(missed: int, size: int, tolerated_percent: int) -> bool:
    """Whether more than the tolerated share of the whole quiz is missed, however much of it is still to come."""
    return missed * 100 > size * tolerated_percent


def misses_too_much(marks: str, tolerated_percent: int) -> bool:
    """Whether the evidence is strong that a worker misses more than is tolerated, or has lately begun to.

    `marks` is their gold record in order, quiz included.
    """
    if _surprise(marks.count(MISSED), len(marks), tolerated_percent) > WHOLE_RECORD_LIMIT:
        return True
    missed = 0
    for length, mark in enumerate(reversed(marks[-LONGEST_STRETCH:]), start=1):
        if mark == MISSED:
            missed += 1
            if _surprise(missed, length, tolerated_percent) > RECENT_STRETCH_LIMIT:
                return True
    return False


def _surprise(missed: int, answered: int, tolerated_percent: int) -> float:
    """The log of how much better the observed share of misses explains them than the tolerated share does."""
    if missed * 100 <= answered * tolerated_percent:
        return 0.0
    if tolerated_percent == 0:
        return float("inf")
    tolerated = tolerated_percent / 100
    outcomes = ((missed, tolerated), (answered - missed, 1 - tolerated))
    return sum(count * log(count / (answered * share)) for count, share in outcomes if count)
