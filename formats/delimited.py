"""Reading plain text, CSV and TSV."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from formats import grid, limits
from formats.errors import FileError
from formats.grid import Header, Line
from formats.safe_csv import is_guarded, unguard
from formats.table import Knows, Table

Lines = Callable[[], Iterator[str]]

SEPARATORS = ("\t", ",", ";", "|")
NO_SEPARATOR = "\x1f"  # `csv` needs one even for a single column
SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # Excel's first line
QUOTED_LINE = re.compile(r'"(?:[^"]|"")*+"\s*')

csv.field_size_limit(limits.ROW_CHARACTERS)


def read_plain(lines: Lines, knows: Knows, header_row: int) -> Table:
    table = grid.make_table("txt", partial(_split, lines, NO_SEPARATOR), Header(header_row, ["text"]))
    table.notes, table.roles = [], {"only": "text"}
    if not header_row and _starts_with_name(lines, knows):
        table.notes.append("Every line of a text file is imported. If the first is a header, say that its row is 1.")
    return table


def _starts_with_name(lines: Lines, knows: Knows) -> bool:
    first = next(lines(), "").strip()
    return first.isalpha() and knows(first)


def is_tabbed(lines: Lines, knows: Knows, *, from_excel: bool) -> bool:
    """Excel saves a table as "Unicode text" under the same .txt as a list of sentences."""
    top = [cells for _, cells in grid.head(_split(lines, "\t"), None)]
    has_header = any(len(cells) > 1 and any(map(knows, cells)) for cells in top[:6])
    has_header |= from_excel and _starts_with_name(lines, knows)
    return has_header or (len(top) > 1 and all(len(cells) > 1 and cells[0] for cells in top))


def read_delimited(lines: Lines, format: str, knows: Knows, header_row: int | None, *, from_excel: bool) -> Table:
    separator, header = _find_separator(lines, format, knows, header_row)
    if header_row is None:
        grid.check_header_is_no_sentence(_head(lines, separator, None), header)
    if separator == "\t" or (separator == NO_SEPARATOR and format == "tsv"):
        format, quoted = "tsv", _has_quoted_cells(lines, len(header.names), from_excel)
    else:
        format, quoted = "csv", separator != NO_SEPARATOR or _is_quoted_column(lines)
    # "id, source" says that the space belongs to the separator. Elsewhere it is the text's own.
    padded = len(header.names) > 1 and all(name.startswith(" ") for name in header.names[1:])
    cells = partial(_parse, lines, separator, padded=padded) if quoted else partial(_split, lines, separator)
    if header.row:
        header = grid.find_header(grid.head(cells(), header.row), knows, header.row)
    if is_guarded(header.names):
        return grid.make_table(format, lambda: ((number, list(map(unguard, row))) for number, row in cells()), header)
    return grid.make_table(format, cells, header)


def _find_separator(lines: Lines, format: str, knows: Knows, header_row: int | None) -> tuple[str, Header]:
    """The header decides, because sentences hold commas of their own."""
    hint = SEPARATOR_HINT.fullmatch(next(lines(), ""))
    heads = {separator: _head(lines, separator, header_row) for separator in ([hint[1]] if hint else SEPARATORS)}
    headers = {separator: grid.find_header(top, knows, header_row) for separator, top in heads.items() if top}
    whole = grid.find_header(_head(lines, NO_SEPARATOR, header_row), knows, header_row)
    separator = max(headers, key=lambda each: (headers[each].known, len(headers[each].names)), default=",")
    header = headers.get(separator, whole)
    if header.known:
        is_split = separator in next(islice(lines(), header.row - 1, None))
        return (separator if is_split else NO_SEPARATOR), header
    for separator, header in headers.items():
        if (format == "csv" or separator == "\t") and _is_regular(heads[separator], separator):
            return separator, header
    return NO_SEPARATOR, whole


def _is_regular(top: list[Line], separator: str) -> bool:
    """Whether most rows split, and not merely at the commas of prose, which a space follows."""
    split = [cells for _, cells in top if len(cells) > 1 and (separator == "\t" or not cells[1].startswith(" "))]
    return len(split) * 2 > len(top)


def _head(lines: Lines, separator: str, header_row: int | None) -> list[Line]:
    """Each line on its own, so that a stray quote cannot hide the header."""

    def loosely() -> Iterator[Line]:
        for number, line in enumerate(lines(), 1):
            if not (number == 1 and SEPARATOR_HINT.fullmatch(line)):
                with suppress(csv.Error):
                    yield number, next(csv.reader([line], delimiter=separator), [])

    return grid.head(loosely(), header_row)


def _split(lines: Lines, separator: str) -> Iterator[Line]:
    for number, line in enumerate(lines(), 1):
        text = line.rstrip("\r\n")
        yield number, [text] if separator == NO_SEPARATOR else text.split(separator)


def _parse(lines: Lines, separator: str, *, padded: bool = False) -> Iterator[Line]:
    source = lines() if separator == "\t" else _without_spaces_after_last_quote(lines(), separator)
    reader = csv.reader(source, delimiter=separator, strict=True, skipinitialspace=padded)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise FileError(
            "A cell opens a quote that does not close at the cell's end. "
            'Close it, and write each quote inside a quoted cell twice ("").',
            number,
        ) from None


def _without_spaces_after_last_quote(lines: Iterator[str], separator: str) -> Iterator[str]:
    closing = re.compile(f'(?<=[^"{re.escape(separator)}]") +(?=[\r\n]*$)')
    return (closing.sub("", line) if line.endswith((" ", " \n", " \r\n", " \r")) else line for line in lines)


def _is_quoted_column(lines: Lines) -> bool:
    """A single column was either saved by a spreadsheet, with quoting, or typed, with quotes as punctuation."""
    try:
        for _ in _parse(lines, NO_SEPARATOR):
            pass
    except FileError:
        if any(QUOTED_LINE.fullmatch(line) and '""' in line for line in lines()):
            raise
        return False
    return True


def _has_quoted_cells(lines: Lines, width: int, from_excel: bool) -> bool:
    """TSV has no quoting, but spreadsheets add it. Believe that only if every quote in the file fits it."""
    record: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines():
            record.append(line)
            yield line

    needed = from_excel
    try:
        for cells in csv.reader(remembered(), delimiter="\t", strict=True):
            raw = "".join(record)
            if '"' in raw:
                if any('"' in cell and '"{}"'.format(cell.replace('"', '""')) not in raw for cell in cells):
                    return False
                if len(record) > 1 and width > 1 and all(line.count("\t") == width - 1 for line in record):
                    return False
                all_quoted = raw.count('"\t"') == width - 1
                needed |= any('"' in cell or "\t" in cell for cell in cells)
                needed |= width > 1 and (len(record) > 1 or all_quoted)
            record.clear()
    except csv.Error:
        return False
    return needed
