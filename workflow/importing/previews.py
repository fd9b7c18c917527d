"""Showing how a file would be read, before anything is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from formats.errors import FileError, showable
from formats.kinds import Kind
from formats.records import Record
from formats.table import ReadOptions, cell_text
from marketplace.models import Campaign
from workflow.import_models import Import
from workflow.importing import uploads
from workflow.importing.checking import Check

ROWS_SHOWN = 10
CELL_SHOWN = 500
# A page must not wait for millions of rows. The import itself checks them all.
ROWS_CHECKED = 20_000


@dataclass
class Preview:
    kind: Kind
    format: str = ""
    encoding: str = ""
    columns: list[str] = field(default_factory=list)
    # The column of each role that has exactly one.
    mapping: dict[str, str] = field(default_factory=dict)
    # The first rows as they stand in the file, and as they would be stored.
    cells: list[list[str]] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rows: int = 0
    new_segments: int = 0
    # Whether the counts are of the whole file.
    is_complete: bool = False
    error: str = ""


def preview(record: Import) -> Preview:
    with uploads.local_copy(record) as path:
        return _preview(record, path, ROWS_CHECKED)


def preview_file(
    campaign: Campaign,
    path: Path,
    kind: str = Kind.SEGMENTS,
    *,
    options: ReadOptions | None = None,
    columns: Mapping[str, str] | None = None,
) -> Preview:
    """Checks every row of a local file."""
    return _preview(uploads.draft(campaign, path.name, kind, None, options, columns), path, None)


def _preview(record: Import, path: Path, enough: int | None) -> Preview:
    shown = Preview(Kind(record.kind))
    try:
        reading = uploads.read(record, path)
        table = reading.table
        shown = Preview(
            reading.kind, table.format, table.encoding, list(map(showable, table.columns)), notes=table.notes
        )
        shown.mapping = {role: columns[0] for role, columns in reading.matches.items() if len(columns) == 1}
        for _, cells in islice(table.rows(), ROWS_SHOWN):
            shown.cells.append([showable(cell_text(cells.get(column))[:CELL_SHOWN]) for column in table.columns])
        shown.records.extend(islice(reading.records(), ROWS_SHOWN))
        for batch in Check(record.campaign, reading).batches():
            shown.rows += batch.rows
            shown.new_segments += len(batch.segments)
            if enough and shown.rows > enough:
                return shown
        shown.is_complete = True
    except FileError as error:
        shown.error = str(error)
    return shown
