"""The CSV files that a replay reads and writes."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from formats import reading
from formats.answers import yes_or_no
from formats.errors import FileError, excerpt

Row = dict[str, str]
IDS = ("answer", "item", "worker")
YES_OR_NO = ("vote", "truth")


class ReplayError(Exception):
    """Input that cannot be replayed. The message is for the person who supplied it."""


@dataclass(frozen=True)
class Outcome:
    item: str
    result: str
    bought: Sequence[str]


def read_rows(path: Path, columns: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """Ids come back trimmed and checked, and votes and truths as exactly "yes" or "no"."""
    answers: set[str] = set()
    try:
        return [_checked(row, number, answers) for number, row in reading.read_rows(path, columns, optional)]
    except FileError as error:
        raise ReplayError(f"{path}: {error}") from None


def _checked(row: Row, number: int, answers: set[str]) -> Row:
    row |= {name: row[name].strip() for name in IDS if name in row}
    row |= {name: "yes" if yes_or_no(row[name], number) else "no" for name in YES_OR_NO if name in row}
    if row.get("item") == "":
        raise FileError("The item is empty.", number)
    if (answer := row.get("answer")) is not None:
        if len(answer.split()) != 1:
            raise FileError(
                "An answer needs an id without spaces, since `bought` lists ids with spaces between.", number
            )
        if answer in answers:
            raise FileError(f"The answer id {excerpt(answer)} is used twice.", number)
        answers.add(answer)
    return row


def by_item(rows: Iterable[Row]) -> dict[str, list[Row]]:
    items = defaultdict(list)
    for row in rows:
        items[row["item"]].append(row)
    return dict(items)


def write_outcomes(path: Path, outcomes: Iterable[Outcome]) -> None:
    """Ids are written exactly as they were read: scripts join this file to the answers on them."""
    rows = [(outcome.item, outcome.result, " ".join(outcome.bought)) for outcome in outcomes]
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("item", "result", "bought"), *rows])
    except OSError as error:
        raise ReplayError(f"Cannot write {path}: {error.strerror}.") from None
