"""False alarms, catches and cost of the text checks: python benchmarks/text_checks.py DATA_FOLDER"""

import csv
import re
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from translation.checks import Attempt, failed_checks


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def report(name: str, attempts: list[Attempt]) -> None:
    started = time.process_time()
    failures = [failed_checks(attempt) for attempt in attempts]
    milliseconds = (time.process_time() - started) * 1000 / len(attempts)
    flagged = sum(map(bool, failures)) / len(attempts)
    by_check = dict(Counter(check for failed in failures for check in failed))
    print(f"{name:44} {len(attempts):5} texts {flagged:7.2%} flagged {milliseconds:5.2f} ms each  {by_check}")


def reverse(attempts: list[Attempt]) -> list[Attempt]:
    return [Attempt(one.text, one.source, one.target_language, one.source_language) for one in attempts]


def main(data: Path) -> None:
    spanish = [Attempt(row["source"], row["reference"], "en", "es") for row in read(data / "files/tico19.en-es.csv")]
    urdu_sources = {row["item"]: row["source"] for row in read(data / "urdu/answers.csv")}
    urdu = [Attempt(urdu_sources[row["item"]], row["reference"], "ur", "en") for row in read(data / "urdu/truth.csv")]
    tamil_answers = {row["answer"]: row for row in read(data / "tamil/answers.csv")}
    favourites = [row for row in read(data / "tamil/truth.csv") if 2 * int(row["votes"]) > int(row["ballots"])]
    tamil_rows = [tamil_answers[row["answer"]] for row in favourites]
    tamil = [Attempt(row["source"], row["text"], "ta", "en") for row in tamil_rows]

    print("Good translations")
    report("English-Spanish, professional", spanish)
    report("  reversed", reverse(spanish))
    report("Urdu-English, professional", urdu)
    report("  reversed", reverse(urdu))
    report("Tamil-English, the rankers' favourites", tamil)
    report("  reversed", reverse(tamil))

    print("Spoiled on purpose")
    report("the source, copied", [replace(one, text=one.source) for one in spanish])
    report("the first quarter alone", [replace(one, text=one.text[: len(one.text) // 4]) for one in spanish])
    report("Spanish where Portuguese is wanted", [replace(one, target_language="pt") for one in spanish])
    report("English where Hindi is wanted", [replace(one, target_language="hi") for one in urdu])
    numbered = [one for one in spanish if re.search(r"\d", one.source) and re.search(r"\d", one.text)]
    shifted = [re.sub(r"\d", lambda digit: str(int(digit[0]) % 9 + 1), one.text, count=1) for one in numbered]
    report("one digit changed", [replace(one, text=text) for one, text in zip(numbered, shifted, strict=True)])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
