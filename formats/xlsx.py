"""Excel workbooks."""

import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from formats import grid
from formats.errors import FileError, excerpt, listing
from formats.streams import chunks
from formats.table import Knows, ReadOptions, Table, cell_text
from formats.workbook_size import check_expansion

if TYPE_CHECKING:
    from xlsxwriter.workbook import Workbook
    from xlsxwriter.worksheet import Worksheet

SHEET_ROWS = 1_048_576
UNREADABLE = "The workbook is damaged, locked by a password, or not a workbook. Save it again as xlsx."


def read_xlsx(path: Path, knows: Knows, options: ReadOptions) -> Table:
    try:
        check_expansion(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            names = _sheet_names(workbook, options.sheet)
            sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise FileError(UNREADABLE) from None
    tops = [(sheet, top) for sheet in sheets if sheet.height and (top := grid.head(_lines(sheet), options.header_row))]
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
    table = grid.make_table("xlsx", partial(_lines, sheet), header)
    if len(found) > 1:
        table.notes.append(f"Only the sheet {excerpt(sheet.name)} is read.")
    return table


def _sheet_names(workbook: CalamineWorkbook, wanted: str) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if not wanted:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    names = [sheet.name for sheet in sheets if sheet.name.casefold() == wanted.strip().casefold()]
    if not names:
        listed = listing([sheet.name for sheet in sheets])
        raise FileError(f"There is no sheet called {excerpt(wanted)}. The workbook has {listed}.")
    return names


def _lines(sheet: CalamineSheet) -> Iterator[grid.Line]:
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows, 1):
        for cell in cells:
            if isinstance(cell, CellError):
                raise FileError(f"A cell shows the error {cell.value}. Correct it or clear it.", number)
        yield number, list(map(cell_text, cells))


def write_xlsx(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """Text goes into text cells, which Excel never runs. Rows past a sheet's end go on in the next sheet."""
    from xlsxwriter import Workbook  # slow to load, and seldom needed

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        workbook = Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        sheet, at = _add_sheet(workbook, header), 1
        for row in rows:
            if at == SHEET_ROWS:
                sheet, at = _add_sheet(workbook, header), 1
            _write_row(sheet, at, row)
            at += 1
        workbook.close()
        yield from chunks(file)


def _add_sheet(workbook: "Workbook", header: Sequence[str]) -> "Worksheet":
    sheet = workbook.add_worksheet()
    sheet.freeze_panes(1, 0)
    sheet.set_column(1, 2, 60)
    sheet.set_row(0, None, workbook.add_format({"bold": True}))
    _write_row(sheet, 0, header)
    return sheet


def _write_row(sheet: "Worksheet", at: int, row: Sequence[object]) -> None:
    for column, cell in enumerate(row):
        if isinstance(cell, int | float):
            sheet.write(at, column, cell)
        elif isinstance(cell, str) and cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter would take this for its own rich-text markup and copy it in unescaped.
            sheet.write_rich_string(at, column, cell[:1], cell[1:2], cell[2:])
        elif cell:
            sheet.write_string(at, column, cell)
