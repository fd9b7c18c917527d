"""Finding the header in a grid of cells, for CSV, TSV and xlsx alike."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from formats import limits
from formats.errors import FileError, excerpt
from formats.table import Knows, Row, Table

Line = tuple[int, list[str]]

HEAD_ROWS = 30
HEAD_REACH = 10_000
SENTENCE_ENDS = tuple('.?!。？！؟۔।።"”»')


@dataclass(frozen=True)
class Header:
    row: int  # 0 when the table has none
    names: list[str]
    known: int = 0  # how many of the names the caller knows


def head(lines: Iterator[Line], header_row: int | None) -> list[Line]:
    """The first rows that hold anything, without their empty last cells."""
    first = header_row or 0
    near = takewhile(lambda line: line[0] <= first + HEAD_REACH, lines)
    filled = ((number, _trimmed(cells)) for number, cells in near if number >= first)
    return list(islice((line for line in filled if line[1]), HEAD_ROWS))


def find_header(lines: Sequence[Line], knows: Knows, header_row: int | None) -> Header:
    if not lines:
        raise FileError(
            "The file is empty, or begins with thousands of empty rows."
            if not header_row
            else f"There is no row {header_row}."
        )
    if header_row == 0:
        return Header(0, [""] * max(len(cells) for _, cells in lines))
    numbers = {number for number, _ in lines}
    headers = [
        Header(number, cells, 0 if _is_prose(cells) else sum(map(knows, cells[: limits.COLUMNS])))
        for number, cells in lines
    ]
    if header_row:
        return headers[0]
    # A line of export details can hold a known word too ("Source, Wikipedia"), but the data follows the header.
    best = max(headers, key=lambda header: (header.known, header.row + 1 in numbers))
    if best.known:
        return best
    width = Counter(len(cells) for _, cells in lines).most_common(1)[0][0]
    first = next(header for header in headers if len(header.names) >= width)
    return Header(0, [""] * width) if _is_one_sentence(first.names) else first


def make_table(format: str, lines: Callable[[], Iterator[Line]], header: Header) -> Table:
    columns = _column_names(header)
    unnamed = [column for column, name in zip(columns, header.names, strict=True) if not name.strip()]
    width = len(columns)

    def rows() -> Iterator[Row]:
        for number, cells in lines():
            if number <= header.row or not "".join(cells).strip():
                continue
            if len(cells) > width:
                _check_overflow(number, cells, width, format)
            row = dict(zip(columns, cells, strict=False))
            for column in unnamed:
                if row.get(column) == "":
                    del row[column]
            yield number, row

    top = head(lines(), None)
    table = Table(format, columns, rows, notes=_notes(top, header))
    filled = {columns[at] for _, cells in top for at, cell in enumerate(cells[:width]) if cell}
    if not header.row and len(filled) == 1:
        table.roles = {"only": filled.pop()}
    return table


def _notes(top: Sequence[Line], header: Header) -> list[str]:
    above = [(number, cells) for number, cells in top if number < header.row]
    if not above:
        return [] if header.row else ["The file has no header, so its first row is data."]
    return [f"The header is row {header.row}. What stands above it is left out, from {excerpt(' '.join(above[0][1]))}."]


def check_header_is_no_sentence(lines: Sequence[Line], header: Header) -> None:
    """In a list of sentences a line may just read "Text". Taking it for a header would drop those above it."""
    above = [(number, cells) for number, cells in lines if number < header.row]
    is_set_off = bool(above) and above[-1][0] < header.row - 1
    could_be_prose = all(name.startswith(" ") for name in header.names[1:])
    like_data = [cells for _, cells in above if could_be_prose or len(cells) == len(header.names)]
    if header.known and len(like_data) > (1 if header.known == 1 and not is_set_off else 5):
        raise FileError(
            f"{excerpt(' '.join(header.names))} looks like a header, but the rows above it look like data. "
            "Say which row is the header, or 0 if there is none.",
            header.row,
        )


def _column_names(header: Header) -> list[str]:
    if len(header.names) > limits.COLUMNS:
        raise FileError(f"There are more columns than the limit of {limits.COLUMNS}.", header.row or None)
    columns = [name.strip() or f"column {at}" for at, name in enumerate(header.names, 1)]
    for name, count in Counter(columns).items():
        if len(name) > limits.NAME_CHARACTERS:
            raise FileError(f"A column's name is longer than {limits.NAME_CHARACTERS} characters.", header.row)
        if count > 1:
            raise FileError(f"Two columns are called {excerpt(name)}. Rename one of them.", header.row)
    return columns


def _check_overflow(number: int, cells: list[str], width: int, format: str) -> None:
    for at, cell in enumerate(cells[width:], width + 1):
        if cell.strip():
            advice = ", or put quotes around a cell that holds the separator" if format == "csv" else ""
            raise FileError(f"{excerpt(cell)} is in column {at}, which has no name. Name the column{advice}.", number)


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def _is_prose(cells: list[str]) -> bool:
    """As "English, Spanish, or French?" is, though its commas cut it into names that we know."""
    return cells[-1].rstrip().endswith(SENTENCE_ENDS) and all(cell.startswith(" ") for cell in cells[1:])


def _is_one_sentence(cells: list[str]) -> bool:
    filled = [cell.strip() for cell in cells if cell.strip()]
    return len(filled) == 1 and (len(filled[0].split()) > 3 or filled[0].endswith(SENTENCE_ENDS))
