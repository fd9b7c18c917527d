"""Excel workbooks."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from formats import grid
from formats.errors import FileError, excerpt, listing
from formats.streams import chunks
from formats.table import Knows, ReadOptions, Table
from formats.workbook import Sheet, Workbook

if TYPE_CHECKING:
    import xlsxwriter
    from xlsxwriter.worksheet import Worksheet

SHEET_ROWS = 1_048_576


def read_xlsx(path: Path, knows: Knows, options: ReadOptions) -> Table:
    workbook = Workbook(path)
    sheets = _wanted(workbook.sheets, options.sheet)
    tops = [(sheet, top) for sheet in sheets if (top := grid.head(workbook.lines(sheet), options.header_row))]
    if not tops:
        raise FileError("The workbook is empty.")
    found = [(sheet, top, grid.find_header(top, knows, options.header_row)) for sheet, top in tops]
    most_known = max(header.known for _, _, header in found)
    (sheet, top, header), *rivals = [each for each in found if each[2].known == most_known]
    if rivals:
        listed = listing([each[0].name for each in found])
        raise FileError(f"The workbook has several sheets that could hold the data: {listed}. Name the one to import.")
    if options.header_row is None:
        grid.check_header_is_no_sentence(top, header)
    table = grid.make_table("xlsx", partial(workbook.lines, sheet, len(header.names)), header)
    if len(found) > 1:
        table.notes.append(f"Only the sheet {excerpt(sheet.name)} is read.")
    return table


def _wanted(sheets: list[Sheet], name: str) -> list[Sheet]:
    if not name:
        return [sheet for sheet in sheets if sheet.is_visible]
    if not (named := [sheet for sheet in sheets if sheet.name.strip().casefold() == name.strip().casefold()]):
        listed = listing([sheet.name for sheet in sheets])
        raise FileError(f"There is no sheet called {excerpt(name)}. The workbook has {listed}.")
    return named


def write_xlsx(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """Text goes into text cells, which Excel never runs. Rows past a sheet's end go on in the next sheet."""
    import xlsxwriter  # slow to load, and seldom needed

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        workbook = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        sheet, at = _add_sheet(workbook, header), 1
        for row in rows:
            if at == SHEET_ROWS:
                sheet, at = _add_sheet(workbook, header), 1
            _write_row(sheet, at, row)
            at += 1
        workbook.close()
        yield from chunks(file)


def _add_sheet(workbook: "xlsxwriter.Workbook", header: Sequence[str]) -> "Worksheet":
    sheet = workbook.add_worksheet()
    sheet.freeze_panes(1, 0)
    sheet.set_column(1, 2, 60)
    sheet.set_row(0, None, workbook.add_format({"bold": True}))
    _write_row(sheet, 0, header)
    return sheet


def _write_row(sheet: "Worksheet", at: int, row: Sequence[object]) -> None:
    for column, cell in enumerate(row):
        if isinstance(cell, int) and abs(cell) >= 10**15:
            # A number cell keeps fifteen digits, and this is more likely an id.
            sheet.write_string(at, column, str(cell))
        elif isinstance(cell, int | float):
            sheet.write(at, column, cell)
        elif isinstance(cell, str) and cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter would take this for its own rich-text markup and copy it in unescaped.
            sheet.write_rich_string(at, column, cell[:1], cell[1:2], cell[2:])
        elif cell:
            sheet.write_string(at, column, cell)
