"""Mechanical Turk's batch input and batch results, which hold several sentences in a row."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import cache

from formats.columns import NUMBERED, Vocabulary
from formats.report import Answer
from formats.safe_csv import write_csv
from formats.table import Row, Table, cell_text, name_key

FIXED_COLUMNS = (
    "HITId HITTypeId Title Description Keywords Reward CreationTime MaxAssignments RequesterAnnotation "
    "AssignmentDurationInSeconds AutoApprovalDelayInSeconds Expiration NumberOfSimilarHITs LifetimeInSeconds "
    "AssignmentId WorkerId AssignmentStatus AcceptTime SubmitTime AutoApprovalTime ApprovalTime RejectionTime "
    "RequesterFeedback WorkTimeInSeconds LifetimeApprovalRate Last30DaysApprovalRate Last7DaysApprovalRate"
)
OUR_COLUMNS = (
    "Input.id Input.source Input.translation Input.golden Answer.translation Answer.correct Answer.best Answer.reason"
)
EMPTY = "{}"  # what MTurk writes for a field left blank
# A column's name without its number, for each sentence of a row.
Slots = dict[str, dict[str, str]]


def is_results(table: Table) -> bool:
    return {"workerid", "assignmentstatus"} <= set(map(name_key, table.columns))


def is_batch_input(table: Table, vocabulary: Vocabulary) -> bool:
    """Whether the sentences stand in numbered columns, such as sentence_1 and sentence_2."""
    texts = [column for column in table.columns if vocabulary.role_of_stem(column) in ("source", "vague")]
    return bool(texts) and not any(map(vocabulary.role_of, texts))


def unfold_input(table: Table) -> Table:
    shared, slots = _slots({column: column for column in table.columns})

    def rows() -> Iterator[Row]:
        return ((number, row) for number, cells in table.rows() for row in _unfold(cells, shared, slots))

    note = f"Each row holds up to {len(slots)} sentences, as in an MTurk batch. Each becomes a row of its own."
    return replace(table, columns=_columns(shared, slots), rows=rows, notes=[*table.notes, note])


def unfold_results(table: Table, vocabulary: Vocabulary) -> Table:
    """A rejected assignment keeps its sentences and loses its answers."""
    by_key = {name_key(column): column for column in table.columns}
    fields = {column: column.partition(".") for column in table.columns}
    inputs = {column: name for column, (side, _, name) in fields.items() if side.lower() == "input"}
    answers = {column: f"Answer.{name}" for column, (side, _, name) in fields.items() if side.lower() == "answer"}
    shared, slots = _slots(inputs | answers | {by_key["workerid"]: "worker"})
    columns = _columns(shared, slots)
    answer_names = [name for name in columns if name.startswith("Answer.")]
    input_names = [name for name in columns if name not in answer_names and name != "worker"]
    translations = [name for name in answer_names if vocabulary.role_of_stem(name) in ("translation", "vague")]
    translations = [name for name in translations if name_key(name) == "answertranslation"] or translations
    roles = {
        role: names[0]
        for role, names in (("source", input_names), ("translation", translations or answer_names))
        if len(names) == 1
    }

    def rows() -> Iterator[Row]:
        for number, cells in table.rows():
            is_rejected = name_key(cell_text(cells.get(by_key["assignmentstatus"]))) == "rejected"
            kept = {
                column: cell
                for column, cell in cells.items()
                if cell_text(cell).strip() != EMPTY and not (is_rejected and column in answers)
            }
            yield from ((number, row) for row in _unfold(kept, shared, slots))

    note = "These are MTurk batch results. Rejected assignments and empty answers are left out."
    return replace(
        table, columns=columns, rows=rows, roles=roles, private={"worker", *answer_names}, notes=[*table.notes, note]
    )


def _slots(names: dict[str, str]) -> tuple[dict[str, str], Slots]:
    shared: dict[str, str] = {}
    slots: Slots = {}
    for column, name in names.items():
        if (match := NUMBERED.fullmatch(name)) and not name.startswith("column "):
            slots.setdefault(match[2], {})[match[1].rstrip("_-. ")] = column
        else:
            shared[name] = column
    return shared, dict(sorted(slots.items(), key=lambda slot: int(slot[0])))


def _columns(shared: dict[str, str], slots: Slots) -> list[str]:
    return list(dict.fromkeys([name for slot in slots.values() for name in slot] + list(shared)))


def _unfold(cells: dict[str, object], shared: dict[str, str], slots: Slots) -> Iterator[dict[str, object]]:
    common = {name: cells.get(column, "") for name, column in shared.items()}
    if not slots:
        yield common
    for place, slot in slots.items():
        own = {name: cells.get(column, "") for name, column in slot.items()}
        if any(cell_text(cell).strip() for cell in own.values()):
            # The row's one id has to tell its sentences apart.
            ids = {
                name: f"{cell_text(cell)}-{place}" for name, cell in common.items() if name_key(name) == "id" and cell
            }
            yield common | ids | own


def write_results(title: str, currency: str, lease_seconds: int, answers: Iterable[Answer]) -> Iterator[bytes]:
    """Every answer here was paid, so every assignment is Approved. As on MTurk, rows end before Approve and Reject."""
    sign = "$" if currency == "USD" else f"{currency} "

    @cache
    def reward(millionths: int) -> str:
        digits = f"{Decimal(millionths).scaleb(-6):.6f}"
        return sign + digits[:-4] + digits[-4:].rstrip("0")

    def row(answer: Answer) -> list[object]:
        kind = "validation" if answer.correct else "ranking" if answer.best else "translation"
        started, submitted = _time(answer.started_at), _time(answer.submitted_at)
        seconds = round((answer.submitted_at - answer.started_at).total_seconds())
        return [
            *(answer.unit, kind, title, "", kind, reward(answer.price), started, "", ""),
            *(lease_seconds, 0, "", "", "", answer.id, answer.worker, "Approved", started, submitted, submitted),
            *(submitted, "", "", seconds, "", "", ""),
            *(answer.segment, answer.source, answer.shown, "true" if answer.golden else "false"),
            *(answer.translation or EMPTY, answer.correct or EMPTY, answer.best or EMPTY, answer.reason or EMPTY),
        ]

    return write_csv(f"{FIXED_COLUMNS} {OUR_COLUMNS} Approve Reject".split(), map(row, answers), quote_all=True)


def _time(moment: datetime) -> str:
    # ctime's names are English in every locale: "Tue Apr  5 02:10:00 2016".
    text = moment.ctime()
    return f"{text[:8]}{moment.day:02}{text[10:19]} GMT{text[19:]}"
