"""Compare our confidence with the one that CrowdFlower printed for a real job.

python benchmarks/crowdflower.py FOLDER    where FOLDER holds crowdflower-full.csv and crowdflower-aggregated.csv
"""

import argparse
import csv
import sys
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

from validation.confidence import WeightedVote, confidence

# The reports round trust and confidence to four places.
TOLERANCE = Fraction(1, 10_000)


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder

    judgments = defaultdict(list)
    for row in read(folder / "crowdflower-full.csv"):
        if row["_tainted"] == "false":
            judgments[row["_unit_id"]].append(row)
    gaps = []
    for unit in read(folder / "crowdflower-aggregated.csv"):
        # CrowdFlower prints the confidence of the winning answer, whichever that is.
        rows = judgments[unit["_unit_id"]]
        votes = [WeightedVote(row["correct"] == unit["correct"], Fraction(row["_trust"])) for row in rows]
        gaps.append(abs(confidence(votes) - Fraction(unit["correct:confidence"])))
    agreeing = sum(gap <= TOLERANCE for gap in gaps)
    print(f"{agreeing} of {len(gaps)} units agree; the largest gap is {float(max(gaps)):.5f}")
    sys.exit(agreeing != len(gaps))


if __name__ == "__main__":
    main()
