import csv
import io
import json
import zipfile

import pytest
import xlsxwriter

from formats import limits
from formats.corpus import Language
from formats.errors import FileError
from formats.kinds import Kind
from formats.reading import read_rows
from formats.records import open_file
from formats.table import ReadOptions

ENGLISH, SPANISH = Language("en", "English"), Language("es", "Spanish")
ROWS = [
    ("007", 'She said "wait", then left; he didn’t.'),
    ("8", "NA"),
    ("9", "null"),
    ("10", "Two lines,\nin one cell."),
    ("11", "The café’s menu costs €5 — a naïve price."),
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="file.csv", kind=Kind.SEGMENTS, columns=None, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        reading = open_file(path, kind, ENGLISH, SPANISH, columns=columns, options=ReadOptions(**options))
        return list(reading.records())

    return read


def table(rows=ROWS, header=("id", "source"), above="", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows([header, *rows])
    return above + buffer.getvalue()


def workbook(**sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for address, row in cells.items():
                sheet.write_row(address, row)
    return buffer.getvalue()


def sources(records):
    return [record.source for record in records]


SAVED = {
    "clean": table(),
    "bom": table().encode("utf-8-sig"),
    "utf-16": table().encode("utf-16"),
    "utf-16 with tabs": table(delimiter="\t").encode("utf-16"),
    "tabs": table(delimiter="\t"),
    "windows-1252": table().encode("cp1252"),
    "semicolons": table(delimiter=";"),
    "separator hint": table(delimiter=";", above="sep=;\r\n"),
    "lf": table(lineterminator="\n"),
    "cr": table(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "empty rows": table([(), ROWS[0], ("", ""), *ROWS[1:], ("  ",), ()]),
    "title": table(above='Sentences for "May, 2024\r\n\r\n'),
    "details": table(above="Source,Wikipedia\r\nExported,today\r\n\r\n"),
    "header case and spaces": table(header=(" ID ", "Source Text ")),
    "language name": table(header=("id", "English")),
    "language code": table(header=("Segment ID", "en-GB")),
    "trailing separator": table([(*row, "") for row in ROWS], header=("id", "text", "")),
    "offset": table([("", *row) for row in ROWS], header=("", "id", "sentence")),
    "decomposed": table().replace("é", "e\u0301"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_rows(read, form):
    assert [(record.id, record.source, record.extra) for record in read(SAVED[form])] == [(*row, {}) for row in ROWS]


def test_excels_unicode_text_is_a_table_despite_its_name(read):
    assert [(record.id, record.source) for record in read(SAVED["utf-16 with tabs"], "file.txt")] == ROWS


def test_utf8_is_recognised_after_a_long_stretch_of_ascii(read):
    assert read("Plain words.\n" * 40_000 + "Un café.\n", "file.txt")[-1].source == "Un café."


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Сегодня хорошая погода, и мы идём гулять в парк."),
        ("cp1256", "الطقس جميل اليوم ونحن ذاهبون إلى الحديقة"),
    ],
)
def test_other_windows_code_pages(read, encoding, text):
    assert sources(read(f"id;source\r\n1;{text}\r\n".encode(encoding))) == [text]


@pytest.mark.parametrize("header", ["", "sentence\n", "My list\n\nText\n"])
@pytest.mark.parametrize("quoted", [True, False])
def test_a_single_column_keeps_its_commas(read, header, quoted):
    lines = [
        "Well, then, we go.",
        "Yes, he said; no.",
        "Good.",
        "English, Spanish, or French?",
        '"Stop," she said.',
        "One, two.",
    ]
    body = table([[line] for line in lines[1:]], header=lines[:1]) if quoted else "\n".join(lines)
    assert sources(read(header + body)) == lines


def test_a_text_file_has_a_header_only_if_told_or_saved_by_excel(read):
    assert sources(read("source\nOne.\n", "f.txt")) == ["source", "One."]
    assert sources(read("source\nOne.\n", "f.txt", header_row=1)) == ["One."]
    assert sources(read('source\r\n"One, two."\r\n'.encode("utf-16"), "f.txt")) == ["One, two."]


def test_tsv_quotes_are_text(read):
    lines = ['"Never closed, he said', "Plain.", 'It is 5"', '"Whole."']
    assert sources(read("id\tsource\n" + "".join(f"{n}\t{line}\n" for n, line in enumerate(lines)), "f.tsv")) == lines


def test_plain_text_is_one_segment_a_line_as_typed(read):
    lines = ["text", '"Quoted."', " spaced\tout ", "a\u2028b", "می\u200cروم"]
    assert sources(read("\r\n\r\n".join(lines), "file.txt")) == lines


def test_workbook_numbers_read_as_shown_and_notes_sheets_are_passed_over(read):
    data = {"B2": ["Title"], "B4": ["ID", "Text"], "B5": [12, "Twelve."], "B7": ["007", 3.5]}
    records = read(workbook(notes={"A1": ["Read this first"]}, data=data), "file.xlsx")
    assert [(record.row, record.id, record.source) for record in records] == [(5, "12", "Twelve."), (7, "007", "3.5")]


def test_two_data_sheets_need_a_choice(read):
    content = workbook(May={"A1": ["text"], "A2": ["One."]}, June={"A1": ["text"], "A2": ["Two."]})
    with pytest.raises(FileError, match=r"several sheets.*May.*June"):
        read(content, "file.xlsx")
    assert sources(read(content, "file.xlsx", sheet="june")) == ["Two."]


def test_jsonl_keeps_typed_extras_and_reads_hugging_face_rows(read):
    line = '{"id": 3, "translation": {"en": "Hi.", "es": "Hola."}, "tags": ["a"], "score": NaN}\n'
    (record,) = read(line, "file.jsonl", Kind.REFERENCES)
    assert (record.id, record.source, record.translation) == ("3", "Hi.", "Hola.")
    assert record.extra == {"tags": ["a"], "score": None}


def test_tmx_drops_formatting_codes_and_matches_regional_varieties(read):
    content = """<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx version="1.4"><header/><body><tu tuid="a">
        <tuv xml:lang="fr"><seg>Non.</seg></tuv>
        <tuv xml:lang="EN-US"><seg>A <bpt i="1">{b</bpt><hi>bold</hi><ept i="1">}</ept> word.</seg></tuv>
        <tuv xml:lang="es-419"><seg>Una palabra.</seg></tuv></tu></body></tmx>"""
    (record,) = read(content, "file.tmx", Kind.REFERENCES)
    assert (record.id, record.source, record.translation) == ("a", "A bold word.", "Una palabra.")


def test_rte_with_a_doctype(read):
    content = """<?xml version="1.0"?><!DOCTYPE entailment-corpus [<!ATTLIST pair value (TRUE|FALSE) #REQUIRED>]>
        <entailment-corpus><pair id="8" value="TRUE"><t>A &amp; B.</t><h>A.</h></pair></entailment-corpus>"""
    (record,) = read(content, "file.xml")
    assert (record.id, record.context, record.source, record.extra) == ("8", "A & B.", "A.", {"value": "TRUE"})


def test_columns_can_be_chosen(read):
    (record,) = read("Nr;Satz;id\n4;Hallo.;x\n", columns={"source": "satz", "id": "Nr"})
    assert (record.id, record.source, record.extra) == ("4", "Hallo.", {"id": "x"})
    (record,) = read("Hello.\tHola.\n", "f.tsv", columns={"source": "column 1"}, header_row=0)
    assert (record.source, record.extra) == ("Hello.", {"column 2": "Hola."})


def test_gold_answers_in_every_spelling(read):
    answers = ["yes", "No", "SÍ", "si\u0301", "TRUE", "false", "1", " 0 "]
    content = "en,es,correct\n" + "".join(f"A.,B.,{answer}\n" for answer in answers)
    assert [record.answer for record in read(content, kind=Kind.GOLD)] == [1, 0, 1, 1, 1, 0, 1, 0]


def test_crowdflower_gold(read):
    content = "source,translation,_golden,ok_gold,ok_gold_reason\nA.,B.,true,no,Wrong.\nC.,D.,,,\nE.,F.,FALSE,,\n"
    (record,) = read(content, kind=Kind.GOLD)
    assert (record.source, record.answer, record.reason) == ("A.", False, "Wrong.")


def test_gold_with_poor_translations_is_a_control_question(read):
    (record,) = read("source,good,poor 1,poor 2,poor 3\nA.,B.,C.,,D.\n", kind=Kind.GOLD)
    assert (record.translation, record.others) == ("B.", ("C.", "D."))


def test_several_references_in_a_row(read):
    (record,) = read("id,translation,ref1,ref2\n1,Crowd.,One.,Two.\n", kind=Kind.REFERENCES)
    assert (record.translation, record.others) == ("One.", ("Two.",))


@pytest.mark.parametrize(("header", "expected"), [("id,text", ("A", "")), ("source,text", ("", "A"))])
def test_machine_translations_by_id_or_source(read, header, expected):
    (record,) = read(f"{header}\nA,B\n", kind=Kind.MACHINE)
    assert (record.id, record.source, record.translation) == (*expected, "B")


def test_mturk_input_has_several_sentences_a_row(read):
    records = read("id,seg1,seg2,seg10,topic\na,One.,Two.,Ten.,x\nb,Three.,,,y\n")
    assert [(record.id, record.source, record.extra["topic"]) for record in records] == [
        ("a-1", "One.", "x"),
        ("a-2", "Two.", "x"),
        ("a-10", "Ten.", "x"),
        ("b-1", "Three.", "y"),
    ]


def test_mturk_results_leave_out_rejected_and_empty_answers(read):
    content = (
        "HITId,WorkerId,AssignmentStatus,Input.q1,Input.q2,Answer.a1,Answer.a2,Answer.comment,Approve,Reject\n"
        "H,W1,Approved,One.,Two.,Uno.,{},Thanks\nH,W2,Rejected,One.,Two.,Un.,Deux.,{}\n"
    )
    records = read(content, columns={"translation": "Answer.a"})
    assert [(record.source, record.translation, record.worker) for record in records] == [
        ("One.", "Uno.", "W1"),
        ("Two.", "", "W1"),
        ("One.", "", "W2"),
        ("Two.", "", "W2"),
    ]


def zip_of(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


BROKEN = [
    ("f.csv", "", "empty"),
    ("f.csv", 'id,source\n1,Fine.\n2,"Open\n3,More.\n', "Row 3: A cell opens a quote"),
    ("f.csv", "id,source\n1,Hello, world\n", "Row 2: “world” is in column 3"),
    ("f.csv", "id,source\n1,Fine.\n2,\u200b \n", "Row 3: The source is empty"),
    ("f.csv", "source,source\nA,B\n", "Row 1: Two columns"),
    ("f.csv", "source,text\nWikipedia,Hello.\n", "More than one column could be the source"),
    ("f.csv", "Nr,Satz\n1,Hallo.\n", "No column is known to hold the source. The file has “Nr”, “Satz”"),
    ("f.csv", "Go home.\nSit down.\nText\nStand up.\n", "Row 3: “Text” looks like a header"),
    ("f.csv", "go home\nsit down\nenglish, please\n", "Row 3: “english please” looks like a header"),
    ("f.txt", "Fine.\n" + "x" * 10_001, "Row 2: The source has 10,001 characters"),
    ("f.txt", "x" * 1_000_001, "Row 1: The row is longer"),
    ("f.txt", "é\n".encode() + b"ok\n" * 100_000 + b"\xe9\n", "Row 100002: The text is not valid utf-8"),
    ("f.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
    ("f.jsonl", '{"source": "A."}\n{"source": \n', "Row 2: This is not valid JSON"),
    ("f.jsonl", '{"source": "A."}\n7\n', "Row 2: Each row must be a JSON object"),
    ("f.jsonl", '{"source": ["A."]}\n', "Row 1: The source must be text"),
    ("f.jsonl", '{"source": "A\\u0000"}\n', r"Row 1: The row holds U\+0000"),
    ("f.jsonl", '{"source": "A", "x": ["\\ud800"]}\n', r"Row 1: The row holds U\+D800"),
    ("f.jsonl", '{"source": "A.", "x": ' + "[" * 50 + "]" * 50 + "}", "nested deeper"),
    ("f.jsonl", '{"x": ' + "[" * 100_000, "nested too deeply"),
    ("f.tmx", '<!DOCTYPE tmx [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><tmx>&b;</tmx>', "expand without bound"),
    ("f.tmx", f'<!DOCTYPE tmx [<!ATTLIST tu a CDATA "{"x" * 999}">]><tmx/>', "expand without bound"),
    ("f.tmx", "<tmx>" + "<a>" * 100, "nested too deeply"),
    ("f.tmx", "<tmx><tu><tuv><seg>" + "<hi>" * 2_000 + "</hi>" * 2_000 + "</seg></tuv></tu></tmx>", "too deeply"),
    ("f.tmx", "<tmx><tu>" + "<a/>" * 30_000, "too many elements"),
    ("f.tmx", "<tmx>\n<body>\n<tu></body></tmx>", "Row 3: The XML is broken"),
    ("f.xml", "<html><p>Hi</p></html>", "must be TMX or RTE"),
    ("f.xlsx", zip_of(**{"xl/workbook.xml": " " * 20_000_000}), "unpacks to over 10 MB"),
    ("f.xlsx", workbook(a={"A1": ["text"], "XFD1048576": ["far"]}), "Row 1048576: “far” is in column 16384"),
    ("f.xlsx", workbook(a={"A1": ["text"]} | {f"A{n}": ["x" * 9_999] for n in range(2, 1_100)}), "unpacks to over"),
    ("f.csv", "," * 900_000 + "a\n", "more columns than the limit"),
    ("f.csv", f"source,{'x' * 201}\nA.,b\n", "Row 1: A column's name is longer"),
    ("f.xlsx", workbook(a={"A1": ["text"]})[:-50], "damaged"),
    ("f.zip", zip_of(a="Hi."), "archive"),
]


@pytest.mark.parametrize(("name", "content", "message"), BROKEN, ids=[case[2] for case in BROKEN])
def test_a_broken_file_is_refused_with_its_cause(read, name, content, message):
    with pytest.raises(FileError, match=message):
        read(content, name)


def test_limits_on_rows_and_size(read, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 2)
    assert len(read("A.\nB.\n", "f.txt")) == 2
    with pytest.raises(FileError, match=r"Row 3: .* limit of 2 rows"):
        read("A.\nB.\nC.\n", "f.txt")
    monkeypatch.setattr(limits, "FILE_BYTES", 3)
    with pytest.raises(FileError, match="larger than the limit"):
        read("A.\nB.\n", "f.txt")


def test_fixed_columns_are_read_by_name(tmp_path):
    path = tmp_path / "votes.jsonl"
    path.write_text(json.dumps({"Item": 1, "VOTE": "yes", "other": 2}))
    assert list(read_rows(path, ["item", "vote"], ["worker"])) == [(1, {"item": "1", "vote": "yes"})]
    with pytest.raises(FileError, match="no column “truth”"):
        read_rows(path, ["item", "truth"])
