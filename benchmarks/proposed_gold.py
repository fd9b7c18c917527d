"""Can a wrong version be told from a right translation without the source?

    python -m benchmarks.proposed_gold PAIRS.csv --target es

A character n-gram classifier sees translations only, half of them spoilt. An area under the curve of 0.5 is guessing.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from random import Random

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from formats.reading import read_rows
from validation import spoiling


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="a table with the columns source and reference")
    parser.add_argument("--target", required=True)
    options = parser.parse_args()
    chance = Random(0)
    pairs = {row["reference"]: row["source"] for _, row in read_rows(options.pairs, required=["source", "reference"])}
    texts = list(pairs)
    shown: dict[spoiling.Fault, dict[str, bool]] = defaultdict(dict)
    for text, source in pairs.items():
        for spoilt in spoiling.versions(source, text, options.target, texts, chance):
            is_spoilt = chance.random() < 0.5
            shown[spoilt.fault][spoilt.text if is_spoilt else text] = is_spoilt
    reader = make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(1, 4), min_df=2), LogisticRegression())
    for fault, labelled in sorted(shown.items()):
        area = cross_val_score(reader, list(labelled), list(labelled.values()), scoring="roc_auc").mean()
        print(f"{fault:10} {len(labelled):5} texts   area under the curve {area:.2f}")


if __name__ == "__main__":
    main()
