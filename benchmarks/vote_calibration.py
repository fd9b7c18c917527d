"""How the adaptive policy's stated chance compares with the share that was right, on recorded votes.

python benchmarks/vote_calibration.py FOLDER...    each with answers.csv and truth.csv, as `replay votes` reads them
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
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
BANDS = (0, 0.05, 0.2, 0.9, 0.97, 0.99, 1)


def outcomes(folder: Path, seed: int) -> Iterator[tuple[float, float, bool]]:
    """For each item: the chance were votes independent, the chance that we state, and the truth."""
    chance = Random(seed)
    answers = read_rows(folder / "answers.csv", ["answer", "item", "worker", "vote"])
    truths = read_rows(folder / "truth.csv", ["item", "truth"])
    chance.shuffle(answers)
    is_right = {row["item"]: row["truth"] == "yes" for row in truths}
    for settled in replay_adaptive(load(answers, chance.sample(truths, KNOWN_ITEMS)), Terms()):
        assert settled.grounds
        votes, crowd = settled.grounds
        independent = after_votes(crowd.good_share, votes, replace(crowd, unclear_share=0, misleading_share=0))
        yield independent, settled.decision.confidence, is_right[settled.item]


def report(name: str, pairs: list[tuple[float, bool]]) -> None:
    loss = -fmean(log(stated if truth else 1 - stated) for stated, truth in pairs)
    print(f"  {name}, log loss {loss:.3f}")
    for low, high in pairwise(BANDS):
        if band := [(stated, truth) for stated, truth in pairs if low < stated <= high]:
            stated, right = map(fmean, zip(*band, strict=True))
            print(f"    {low:4.0%} to {high:4.0%}: {len(band):5} items, stated {stated:6.1%}, right {right:6.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=100, help="the first of five draws of the known items")
    options = parser.parse_args()
    for folder in options.folders:
        rows = [row for seed in range(options.seed, options.seed + 5) for row in outcomes(folder, seed)]
        print(folder.name)
        report("taking votes as independent", [(independent, truth) for independent, _, truth in rows])
        report("as stated", [(stated, truth) for _, stated, truth in rows])


if __name__ == "__main__":
    main()
