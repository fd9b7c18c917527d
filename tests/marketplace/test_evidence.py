import random
from statistics import median

import pytest

from marketplace.evidence import fails_quiz, misses_too_much

TOLERATED = 20


def passed_quiz(rng, accuracy):
    while True:
        marks = "".join("1" if rng.random() < accuracy else "0" for _ in range(10))
        if not fails_quiz(marks.count("0"), 10, TOLERATED):
            return marks


def gold_until_suspended(rng, marks, accuracy, most):
    """How many more gold answers the worker gives; infinity if they outlast `most`."""
    for count in range(1, most + 1):
        marks += "1" if rng.random() < accuracy else "0"
        if marks[-1] == "0" and misses_too_much(marks, TOLERATED):
            return count
    return float("inf")


@pytest.mark.parametrize(("missed", "size", "fails"), [(0, 10, False), (2, 10, False), (3, 10, True), (1, 4, True)])
def test_the_quiz_fails_above_the_tolerated_share(missed, size, fails):
    assert fails_quiz(missed, size, TOLERATED) is fails


@pytest.mark.parametrize("gold", [50, 1000])
def test_a_worker_right_85_percent_of_the_time_is_seldom_suspended(gold):
    rng = random.Random(1)
    runs = [gold_until_suspended(rng, passed_quiz(rng, 0.85), 0.85, gold - 10) for _ in range(400)]
    assert sum(run < gold for run in runs) / len(runs) < 0.05


def test_a_coin_tosser_who_passed_the_quiz_by_luck_does_not_last():
    rng = random.Random(2)
    runs = [gold_until_suspended(rng, passed_quiz(rng, 0.5), 0.5, 40) for _ in range(400)]
    assert median(runs) <= 14
    assert sum(run <= 40 for run in runs) / len(runs) > 0.97


def test_always_saying_yes_to_balanced_gold_does_not_last_even_after_a_perfect_quiz():
    assert misses_too_much("1" * 10 + "01" * 12, TOLERATED)


def test_a_long_good_record_does_not_shelter_a_worker_who_turns_careless():
    rng = random.Random(3)
    runs = [gold_until_suspended(rng, "1" * 1000, 0.5, 100) for _ in range(200)]
    assert median(runs) <= 30
    assert sum(run <= 75 for run in runs) / len(runs) > 0.95


def test_a_worker_a_little_over_the_limit_is_found_in_the_end():
    assert misses_too_much("1110" * 80, TOLERATED)


def test_the_ends_of_the_scale():
    assert not misses_too_much("", TOLERATED)
    assert not misses_too_much("1" * 20, 0)
    assert misses_too_much("1" * 20 + "0", 0)
    assert not misses_too_much("0" * 20, 100)
