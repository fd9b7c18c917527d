"""Writing an xlsx workbook as its rows come. The libraries finish the whole file before they give its first byte."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from string import ascii_uppercase
from xml.sax.saxutils import escape

from formats import limits
from formats.markup import DECLARATION
from formats.streams import Folder, encoded, zipped

SHEET_ROWS = 1_048_576
# At four bytes a character this still needs no ZIP64, which Excel and LibreOffice may refuse.
SHEET_CHARACTERS = 500_000_000
# What XML cannot hold, or reads as a line feed, is written as _x000D_. Text that looks like that has its _ escaped.
TO_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"
TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"
# The header stays in view, and the source and translation have room.
SHEET_START = (
    f'{DECLARATION}<worksheet xmlns="{MAIN}"><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
    '<cols><col min="2" max="3" width="60" customWidth="1"/></cols><sheetData>'
)


def write_xlsx(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """Text goes into text cells, which Excel never runs. Rows past a sheet's end go on in the next sheet."""
    return zipped(_parts(header, iter(rows)), zip64=False)


def _parts(header: Sequence[str], rows: Iterator[Sequence[object]]) -> Folder:
    sheets: list[str] = []
    while (first := list(islice(rows, 1))) or not sheets:
        sheets.append(f"sheet{len(sheets) + 1}")
        yield f"xl/worksheets/{sheets[-1]}.xml", encoded(_sheet(chain([header], first, rows)))
    for name, xml in _contents(sheets).items():
        yield name, encoded([DECLARATION, xml])


def _sheet(rows: Iterator[Sequence[object]]) -> Iterator[str]:
    """Takes as many rows as fit."""
    yield SHEET_START
    characters = 0
    for number, row in enumerate(islice(rows, SHEET_ROWS), 1):
        cells = "".join([_cell(f"{_letters(at)}{number}", cell) for at, cell in enumerate(row) if cell or cell == 0])
        yield f'<row r="{number}">{cells}</row>'
        if (characters := characters + len(cells)) > SHEET_CHARACTERS:
            break
    yield "</sheetData></worksheet>"


@cache
def _letters(column: int) -> str:
    """A for 0, Z for 25, AA for 26."""
    return (_letters(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]


def _cell(address: str, value: object) -> str:
    # A number cell keeps fifteen digits, and a longer whole number is more likely an id.
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**15):
        return f'<c r="{address}"><v>{value}</v></c>'
    text = str(value)[: limits.CELL_CHARACTERS]
    if "_x" in text or not text.isprintable():
        text = TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    return f'<c r="{address}" t="inlineStr"><is><t xml:space="preserve">{escape(text)}</t></is></c>'


def _contents(sheets: list[str]) -> dict[str, str]:
    """The parts that say what the archive holds: ECMA-376, part 1, 12.2."""
    names = "".join(f'<sheet name="{name.title()}" sheetId="{at}" r:id="{name}"/>' for at, name in enumerate(sheets, 1))
    kinds = {"workbook": "sheet.main"} | {f"worksheets/{name}": "worksheet" for name in sheets}
    types = "".join(f'<Override PartName="/xl/{part}.xml" ContentType="{TYPES}.{kinds[part]}+xml"/>' for part in kinds)
    return {
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{names}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _links("worksheet", "worksheets", sheets),
        "_rels/.rels": _links("officeDocument", "xl", ["workbook"]),
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
    }


def _links(kind: str, folder: str, names: list[str]) -> str:
    links = "".join(f'<Relationship Id="{name}" Type="{LINKS}/{kind}" Target="{folder}/{name}.xml"/>' for name in names)
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>'
