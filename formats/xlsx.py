"""Finding the table in an Excel workbook."""

from functools import partial
from pathlib import Path

from formats import grid
from formats.errors import FileError, excerpt, listing
from formats.table import Knows, ReadOptions, Table
from formats.workbook import Sheet, Workbook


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
