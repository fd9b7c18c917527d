"""How the adaptive policy's stated chance compares with the share that was right, on recorded votes.

python benchmarks/vote_calibration.py FOLDER...    each with answers.csv and truth.csv, as `replay votes` reads them
"""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from math import log
from pathlib import Path
from random import Random
from statistics import fmean

from lab.replay.files import read_rows
from lab.replay.votes import load, replay_adaptive
from policies.votes.adaptive import Terms
from policies.votes.chance import after_votes

KNOWN_ITEMS = 50
BANDS = (0, 0.05, 0.2, 0.8, 0.9, 0.95, 0.97, 0.99, 1)


@dataclass(frozen=True)
class Outcome:
    is_accepted: bool
    is_right: bool
    stated: float
    # The chance, were votes independent.
    independent: float


def outcomes(folder: Path, seed: int) -> Iterator[Outcome]:
    chance = Random(seed)
    answers = read_rows(folder / "answers.csv", ["answer", "item", "worker", "vote"])
    truths = read_rows(folder / "truth.csv", ["item", "truth"])
    chance.shuffle(answers)
    is_right = {row["item"]: row["truth"] == "yes" for row in truths}
    for settled in replay_adaptive(load(answers, chance.sample(truths, KNOWN_ITEMS)), Terms()):
        assert settled.grounds
        votes, crowd = settled.grounds
        independent = after_votes(crowd.good_share, votes, replace(crowd, unclear_share=0, misleading_share=0))
        yield Outcome(settled.is_yes, is_right[settled.item], settled.decision.confidence, independent)


def report(name: str, rows: list[Outcome]) -> None:
    """Items fall into bands by the chance that we state."""

    def line(label: str, band: list[Outcome]) -> None:
        if band:
            stated, right = fmean(row.stated for row in band), fmean(row.is_right for row in band)
            independent = fmean(row.independent for row in band)
            print(f"  {label:22}{len(band):6}{stated:8.1%}{right:8.1%}{independent:13.1%}")

    line(f"{name}, all", rows)
    for low, high in pairwise(BANDS):
        line(f"  {low:4.0%} to {high:4.0%}", [row for row in rows if low < row.stated <= high])


def log_loss(pairs: Iterable[tuple[float, bool]]) -> float:
    return -fmean(log(stated if truth else 1 - stated) for stated, truth in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=100, help="the first of five draws of the known items")
    options = parser.parse_args()
    for folder in options.folders:
        rows = [row for seed in range(options.seed, options.seed + 5) for row in outcomes(folder, seed)]
        print(f"{folder.name:24}{'items':>6}{'stated':>8}{'right':>8}{'independent':>13}")
        report("accepted", [row for row in rows if row.is_accepted])
        report("not accepted", [row for row in rows if not row.is_accepted])
        stated = log_loss((row.stated, row.is_right) for row in rows)
        independent = log_loss((row.independent, row.is_right) for row in rows)
        print(f"  log loss {stated:.3f}, or {independent:.3f} taking votes as independent")


if __name__ == "__main__":
    main()
