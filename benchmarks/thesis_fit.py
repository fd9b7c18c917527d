"""Time a fit on the Urdu data and on ten times as much, and time using the stored model.

python benchmarks/thesis_fit.py FOLDER    where FOLDER holds urdu/
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from time import process_time

from recorded_crowds import Crowd

from policies.translations.fitting import Fitted, fit
from ranking.quality.data import Segment


def copy(segment: Segment, number: int) -> Segment:
    """With other texts, so that no cache has seen it."""
    candidates = tuple(replace(c, id=f"{c.id}/{number}", text=f"{c.text} {number}") for c in segment.candidates)
    return replace(segment, id=f"{segment.id}/{number}", source=f"{segment.source} {number}", candidates=candidates)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    known, rest = next(Crowd(parser.parse_args().folder / "urdu").folds(1, 0.2, 0))
    fit(replace(known, segments=known.segments[:20]))  # Pays for the imports.
    seconds = []
    for numbers in (range(1), range(1, 11)):
        segments = [copy(segment, number) for number in numbers for segment in (*known.segments, *rest)]
        start = process_time()
        stored = json.dumps(fit(replace(known, segments=segments)).to_json(), ensure_ascii=False)
        seconds.append(process_time() - start)
        print(f"Fit on {len(segments):,} segments: {seconds[-1]:.1f} s, {len(stored.encode()) / 1e6:.1f} MB of JSON")
    print(f"Ten times the data takes {seconds[1] / seconds[0]:.1f} times as long")

    start = process_time()
    model = Fitted.from_json(json.loads(stored)).quality
    model.score(rest[:1])
    loaded = process_time()
    model.score(rest[1:101])
    print(f"Loading: {loaded - start:.1f} s. Scoring 100 segments: {process_time() - loaded:.2f} s")


if __name__ == "__main__":
    main()
