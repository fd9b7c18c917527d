import csv
import io
import json
import random
import unicodedata
import zipfile
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import openpyxl
import pytest

from formats import crowdflower, limits, mturk, xlsx_writing
from formats.aligned import write_aligned
from formats.corpus import Corpus, Language, Pair
from formats.huggingface import write_dataset
from formats.jsonl import write_jsonl
from formats.kinds import Kind
from formats.records import open_file
from formats.report import Answer
from formats.rte import write_rte
from formats.safe_csv import write_csv
from formats.spreadsheets import write_corpus_csv, write_corpus_xlsx
from formats.streams import zipped
from formats.table import ReadOptions
from formats.tmx import write_tmx

CORPUS = Corpus("Test", Language("en", "English"), Language("es", "Spanish"), "CC-BY-4.0", ["topic"])
PIECES = [
    *"\t\n\r\"',;|=+-@<>& \\\u2028\u2029\x85\u200c\u200d\u00a0",
    *["\r\n", '""', '" \n', "]]>", "&amp;", "_x000D_", "<r>", "</r>", "{}", "NA", "007", "=1+1", "sep=;", "source"],
    *["café", "می\u200cروم", "தமிழ்", "日本語", "👩\u200d💻"],
]
CONTROLS = ["\x01", "\x0b", "\x0c", "\x1b", "\x1f"]
START = datetime(2024, 3, 5, 7, 8, 9, tzinfo=UTC)


def random_pairs(seed, pieces):
    chance = random.Random(seed)

    def text():
        parts = ["word", *chance.choices(pieces, k=chance.randrange(7))]
        chance.shuffle(parts)
        return unicodedata.normalize("NFC", "".join(parts))

    return [Pair(f"{n:03}", text(), text(), "accepted", text(), extra={"topic": text()}) for n in range(60)]


def read_back(tmp_path, name, chunks, kind, **options):
    path = tmp_path / name
    path.write_bytes(b"".join(chunks))
    return list(open_file(path, kind, CORPUS.source, CORPUS.target, options=ReadOptions(**options)).records())


def parsed(chunks):
    return list(csv.DictReader(io.StringIO(b"".join(chunks).decode("utf-8-sig"), newline="")))


def opened(chunks):
    return openpyxl.load_workbook(io.BytesIO(b"".join(chunks)))


def answer(number, **fields):
    return Answer(
        str(number), "u1", f"w{number}", "", 1.0, False, START, START + timedelta(seconds=42), 2000, "s1", "Hi."
    )._replace(**fields)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("name", "write"),
    [("f.jsonl", write_jsonl), ("f.csv", write_corpus_csv), ("f.xlsx", write_corpus_xlsx), ("f.tmx", write_tmx)],
)
def test_round_trip_keeps_every_character(tmp_path, name, write, seed):
    pairs = random_pairs(seed, PIECES + CONTROLS)
    records = read_back(tmp_path, name, write(CORPUS, pairs), Kind.CANDIDATES)
    assert [(each.id, each.source, each.translation) for each in records] == [pair[:3] for pair in pairs]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("name", "write"),
    [("f.jsonl", write_jsonl), ("f.csv", write_corpus_csv), ("f.xlsx", write_corpus_xlsx), ("f.tmx", write_tmx)],
)
def test_round_trip_keeps_context_and_extra_columns(tmp_path, name, write, seed):
    pairs = random_pairs(seed, PIECES)
    records = read_back(tmp_path, name, write(CORPUS, pairs), Kind.CANDIDATES)
    assert [(each.context, each.extra["topic"]) for each in records] == [(p.context, p.extra["topic"]) for p in pairs]


def test_a_workbook_keeps_every_digit_of_a_long_number(tmp_path):
    pairs = [Pair("1", "A.", "B.", "accepted", extra={"topic": 1234567890123456789})]
    (record,) = read_back(tmp_path, "f.xlsx", write_corpus_xlsx(CORPUS, pairs), Kind.SEGMENTS)
    assert record.extra["topic"] == "1234567890123456789"


@pytest.mark.parametrize("seed", range(8))
def test_rte_round_trip(tmp_path, seed):
    pairs = random_pairs(seed, PIECES)
    records = read_back(tmp_path, "f.xml", write_rte(CORPUS, pairs), Kind.SEGMENTS)
    assert [(each.id, each.source, each.context, each.extra) for each in records] == [
        (pair.id, pair.translation, pair.context, pair.extra) for pair in pairs
    ]


@pytest.mark.parametrize("seed", range(8))
def test_mturk_round_trip(tmp_path, seed):
    pairs = random_pairs(seed, PIECES + CONTROLS)
    answers = [
        answer(n, segment=pair.id, source=pair.source, translation=pair.translation) for n, pair in enumerate(pairs)
    ]
    records = read_back(tmp_path, "f.csv", mturk.write_results("T", "USD", 60, answers), Kind.SEGMENTS)
    assert [(each.id, each.source, each.translation, each.worker) for each in records] == [
        (each.segment, each.source, each.translation, each.worker) for each in answers
    ]


@pytest.mark.parametrize("seed", range(8))
def test_aligned_lines_never_shift(tmp_path, seed):
    pairs = random_pairs(seed, PIECES + CONTROLS)
    archive = zipfile.ZipFile(io.BytesIO(b"".join(zipped(write_aligned(CORPUS, pairs)))))
    assert archive.read("corpus.ids").decode().splitlines() == [pair.id for pair in pairs]
    for name, field in [("corpus.en", "source"), ("corpus.es", "translation")]:
        lines = archive.read(name).decode().splitlines()
        assert [line.split() for line in lines] == [getattr(pair, field).split() for pair in pairs]
        records = read_back(tmp_path, "f.txt", [archive.read(name)], Kind.SEGMENTS, encoding="utf-8")
        assert [record.source for record in records] == lines


def test_jsonl_has_one_line_a_row_for_any_reader():
    pairs = random_pairs(0, PIECES + CONTROLS)
    assert len(b"".join(write_jsonl(CORPUS, pairs)).decode().splitlines()) == len(pairs)


def test_an_extra_column_never_overwrites_ours():
    corpus = Corpus("Test", CORPUS.source, CORPUS.target, extra_columns=["status", "input_status"])
    pair = Pair("1", "A.", "B.", "accepted", extra={"status": "draft", "input_status": "x"})
    row = json.loads(b"".join(write_jsonl(corpus, [pair])))
    assert (row["status"], row["input_input_status"], row["input_status"]) == ("accepted", "draft", "x")


def test_formulas_stay_text():
    (row,) = parsed(write_csv("abcde", [["=1+1", " @x", "-a", Decimal("-1.5"), "a=b"]]))
    assert list(row.values()) == ["'=1+1", "' @x", "'-a", "-1.5", "a=b"]
    content = b"".join(write_corpus_xlsx(CORPUS, [Pair("1", "<r>a</r>", "=1+1", "accepted")]))
    sheet = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml").decode()
    assert ">=1+1</t>" in sheet
    assert "<f>" not in sheet
    assert "<r>a</r>" not in sheet


@pytest.mark.parametrize(("limit", "value"), [("SHEET_ROWS", 3), ("SHEET_CHARACTERS", 200)])
def test_rows_past_a_sheets_end_go_on_in_the_next(monkeypatch, limit, value):
    monkeypatch.setattr(xlsx_writing, limit, value)
    book = opened(xlsx_writing.write_xlsx(["text"], [[letter] for letter in "ABCD"]))
    assert {sheet.title: [text for (text,) in sheet.values] for sheet in book} == {
        "Sheet1": ["text", "A", "B"],
        "Sheet2": ["text", "C", "D"],
    }


def test_another_program_reads_a_workbooks_cells_with_their_types():
    row = ["007", " <a> & b\n", 0, 0.25, None, 10**15, *range(2 * limits.COLUMNS)]
    assert list(opened(xlsx_writing.write_xlsx(["id"], [row])).active.values)[1] == (*row[:5], str(10**15), *row[6:])
    assert list(opened(xlsx_writing.write_xlsx(["id"], [])).active.values) == [("id",)]


def test_a_list_too_long_for_excel_is_cut_so_that_the_workbook_opens():
    content = b"".join(
        write_corpus_xlsx(CORPUS, [Pair("1", "A.", "B.", "accepted", extra={"topic": ["~" * 20_000] * 2})])
    )
    sheet = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert sheet.count(b"~") == limits.CELL_CHARACTERS - len('["", "')


def test_a_workbook_begins_before_its_rows_end():
    rows = iter([["A."]] * 2_000)
    assert next(xlsx_writing.write_xlsx(["text"], rows)).startswith(b"PK")
    assert list(rows)


def test_mturk_layout():
    (row,) = parsed(mturk.write_results("T", "USD", 60, [answer(1, correct="Yes", shown="Hola.")]))
    assert list(row).index("Input.id") == 27
    assert (row["Reward"], row["AcceptTime"], row["WorkTimeInSeconds"]) == (
        "$0.002",
        "Tue Mar 05 07:08:09 GMT 2024",
        "42",
    )
    assert (row["WorkerId"], row["Answer.correct"], row["Answer.translation"], row["Approve"]) == (
        "w1",
        "Yes",
        "{}",
        None,
    )


def test_crowdflower_confidence_is_trust_behind_the_answer_over_untainted_trust():
    votes = [("Yes", 1.0, False), ("Yes", 0.8, False), ("No", 0.9, False), ("No", 1.0, True)]
    answers = [answer(n, correct=vote, trust=trust, tainted=bad) for n, (vote, trust, bad) in enumerate(votes)]
    (unit,) = parsed(crowdflower.write_aggregated(answers))
    assert (unit["correct"], unit["correct:confidence"], unit["_trusted_judgments"]) == ("Yes", "0.6667", "3")
    last = parsed(crowdflower.write_full(answers))[-1]
    assert (last["_tainted"], last["_started_at"], last["correct"], last["_ip"]) == (
        "true",
        "3/5/2024 07:08:09",
        "No",
        "",
    )


def test_dataset_card_declares_every_column():
    corpus = Corpus("A: <b>", Language("no", "Norwegian"), Language("pt-BR", "Portuguese"), "Our own", ["n"])
    pairs = [Pair("1", "Hei.", "Olá.", "accepted", extra={"n": 3})]
    files = {name: b"".join(data).decode() for name, data in write_dataset(corpus, pairs, {"Pay": {"Vote": "$0.02"}})}
    row, card = json.loads(files["data/train.jsonl"]), files["README.md"]
    assert (row["translation"], row["n"]) == ({"no": "Hei.", "pt-BR": "Olá."}, "3")
    assert card.count("  - name: ") == len(row)
    for line in ['language: ["no", "pt"]', "license: other", r"# A: \<b\>", "- **Rows:** 1", "- **Vote:** $0.02"]:
        assert line in card.splitlines()
