import io
import random
import zipfile
from datetime import date, datetime, time, timedelta

import pytest
import xlsxwriter

from formats.errors import FileError
from formats.workbook import Workbook

LINKS = "http://purl.oclc.org/ooxml/officeDocument/relationships"


@pytest.fixture
def lines(tmp_path):
    def lines(content):
        (tmp_path / "f.xlsx").write_bytes(content)
        workbook = Workbook(tmp_path / "f.xlsx")
        return list(workbook.lines(workbook.sheets[0]))

    return lines


def by_hand(rows, texts=""):
    """With the strict namespace, a prefix and an absolute path, as some writers have them."""
    space = 'xmlns:x="http://purl.oclc.org/ooxml/spreadsheetml/main"'
    members = {
        "xl/workbook.xml": f'<x:workbook {space} xmlns:r="{LINKS}"><x:sheet name="a" r:id="1"/></x:workbook>',
        "xl/_rels/workbook.xml.rels": f'<Relationships><Relationship Id="1" Type="{LINKS}/worksheet" '
        f'Target="/xl/a.xml"/><Relationship Id="2" Type="{LINKS}/sharedStrings" Target="texts.xml"/></Relationships>',
        "xl/a.xml": f"<x:worksheet {space}><x:sheetData>{rows}</x:sheetData></x:worksheet>",
        "xl/Texts.xml": f"<sst>{texts}</sst>",
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize("options", [{}, {"date_1904": True}, {"constant_memory": True}])
def test_cells_read_as_they_are_shown(lines, options):
    cells = [
        (12, "General", "12"),
        (-3.5, '0.0 "days";[Red]-0.0\\d', "-3.5"),
        (1e15, "0.00E+00", "1000000000000000"),
        (True, "General", "true"),
        (date(2024, 3, 5), 14, "2024-03-05"),
        (datetime.fromisoformat("2024-03-05 07:08:09"), "[$-409]d/m/yy h:mm", "2024-03-05 07:08:09"),
        (time(0, 1, 2, 345_000), "mm:ss.000", "00:01:02.345000"),
        (7, "0;0;yy", "7"),
        (time(7, 8), "hh:mm", "07:08:00"),
        (timedelta(hours=30), "[h]:mm", "1 day, 6:00:00"),
        (" a\r\nb_x000D_\x01 ", "@", " a\r\nb_x000D_\x01 "),
    ]
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, options) as book:
        sheet = book.add_worksheet()
        for at, (value, code, _) in enumerate(cells):
            sheet.write(0, at, value, book.add_format({"num_format": code}))
        sheet.write_rich_string("B3", "A ", book.add_format({"bold": True}), "bold", " word.")
        sheet.write_formula("D3", '="x"', None, "x")
    assert lines(buffer.getvalue()) == [(1, [text for *_, text in cells]), (3, ["", "A bold word.", "", "x"])]


def test_a_date_written_out_reads_like_any_other(lines):
    cells = "".join(f'<x:c t="d"><x:v>2024-03-05T{hour}:00:00</x:v></x:c>' for hour in ("00", "07"))
    assert lines(by_hand(f"<x:row>{cells}</x:row>")) == [(1, ["2024-03-05", "2024-03-05 07:00:00"])]


def test_shared_texts_in_any_order_and_cells_without_addresses(lines):
    order = random.Random(0).choices(range(2_000), k=3_000)
    rows = "".join(f'<x:row><x:c/><x:c t="s"><x:v>{index}</x:v></x:c></x:row>' for index in order)
    texts = "".join(
        f"<si><t>東京 _xD83D__xDE00_ {index}</t><rPh><t>トウキョウ</t></rPh></si>" for index in range(2_000)
    )
    assert lines(by_hand(rows, texts)) == [(row, ["", f"東京 😀 {index}"]) for row, index in enumerate(order, 1)]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ('<x:c t="e"><x:v>#NAME?</x:v></x:c>', r"Row 7: A cell shows the error #NAME\?"),
        ('<x:c t="s"><x:v>1</x:v></x:c>', "damaged"),
        ('<x:c t="s"><x:v>-1</x:v></x:c>', "damaged"),
        ("<x:c><x:v>twelve</x:v></x:c>", "damaged"),
        ('<x:c r="AAAAAAAAA7"><x:v>1</x:v></x:c>', "damaged"),
        ('<x:c r="B7"><x:v>1</x:v></x:c><x:c r="A7"><x:v>2</x:v></x:c>', "damaged"),
        ("<x:c>", "damaged"),
    ],
)
def test_a_cell_that_cannot_be_read_is_refused(lines, cells, message):
    with pytest.raises(FileError, match=message):
        lines(by_hand(f'<x:row r="7">{cells}</x:row>', "<si><t>One.</t></si>"))
