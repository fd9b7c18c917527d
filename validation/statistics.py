"""Intervals and agreement, on plain counts."""

from collections.abc import Iterable
from math import sqrt

Z_95 = 1.959964


def wilson(hits: int, trials: int, z: float = Z_95) -> tuple[float, float]:
    """Wilson's interval for a share. It stays honest at 0% and 100%, where the usual one has no width."""
    if not trials:
        return 0.0, 1.0
    centre = hits + z * z / 2
    radius = z * sqrt(hits * (trials - hits) / trials + z * z / 4)
    return max((centre - radius) / (trials + z * z), 0.0), min((centre + radius) / (trials + z * z), 1.0)


def agreement(tallies: Iterable[tuple[int, int]]) -> tuple[float, float | None]:
    """From each translation's (yes, no), two votes or more: how often two votes agree, and Krippendorff's alpha.

    Alpha is undefined where every vote is the same.
    """
    all_yes = all_no = 0
    disagreeing = 0.0
    for yes, no in tallies:
        all_yes, all_no = all_yes + yes, all_no + no
        disagreeing += 2 * yes * no / (yes + no - 1)
    votes = all_yes + all_no
    by_chance = 2 * all_yes * all_no / (votes - 1)
    return 1 - disagreeing / votes, 1 - disagreeing / by_chance if by_chance else None
