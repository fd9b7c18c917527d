"""The shape that every reader gives a file."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

# The row's number as an editor or spreadsheet shows it, and its cells by column. Only JSONL has cells that aren't text.
Row = tuple[int, dict[str, Any]]
# Says whether a cell is a column name that the caller knows. The header is found with it.
Knows = Callable[[str], bool]

SAMPLE_ROWS = 200
# The cells that hold other values.
NESTED = (dict, list)


@dataclass(frozen=True)
class ReadOptions:
    """What a person can say about a file. Whatever is left empty is worked out from the file."""

    format: str = ""
    encoding: str = ""
    sheet: str = ""
    header_row: int | None = None  # 0 for a table with no header


@dataclass
class Table:
    format: str
    columns: list[str]
    rows: Callable[[], Iterator[Row]]  # each call reads the file again from the top
    encoding: str = ""
    notes: list[str] = field(default_factory=list)  # what was assumed or left out
    roles: dict[str, str] = field(default_factory=dict)  # columns whose meaning the format itself fixes
    private: set[str] = field(default_factory=set)  # columns about workers, which must not reach the corpus


def sampled_columns(rows: Iterator[Row]) -> list[str]:
    """For a format in which each row names its own cells."""
    return list({name: None for _, cells in islice(rows, SAMPLE_ROWS) for name in cells})


def name_key(name: str) -> str:
    """A column's name without the differences of case, spacing and punctuation."""
    return re.sub(r"[\s_\-.()\[\]]+", "", unicodedata.normalize("NFKC", name).casefold())


def cell_text(value: object) -> str:
    """Spreadsheets and JSON type their cells. Give the text that the person saw: 12, not 12.0."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
