"""Writing CSV that a spreadsheet opens as text and never runs."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from formats.streams import batches

FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


def write_csv(
    header: Sequence[str] | None, rows: Iterable[Sequence[object]], *, quote_all: bool = False, bom: bool = False
) -> Iterator[bytes]:
    """UTF-8 CSV in chunks. Text that would start a formula gets an apostrophe; pass amounts as int or Decimal.

    Excel needs `bom` to see that the file is UTF-8.
    """
    if bom:
        yield "\ufeff".encode()
    for batch in batches(chain([header] if header else [], rows)):
        buffer = io.StringIO()
        csv.writer(buffer, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(
            [
                f"'{cell}" if cell and isinstance(cell, str) and not cell[0].isalnum() and FORMULA.match(cell) else cell
                for cell in row
            ]
            for row in batch
        )
        yield buffer.getvalue().encode()


def is_guarded(header: Sequence[str]) -> bool:
    """Whether this is one of our own exports. In anyone else's file an apostrophe is the text's own."""
    return {"status", "cycle", "translator", "licence"} <= set(header) or "Input.golden" in header


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
