"""From a file to checked records of one kind."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import is_normalized, normalize

from formats import crowdflower, limits, mturk
from formats.answers import yes_or_no
from formats.columns import Vocabulary, match_columns, settle_columns
from formats.corpus import Language
from formats.errors import UNSTORABLE, FileError, excerpt
from formats.kinds import MORE_REFERENCES, POOR, SHAPES, Kind
from formats.reading import read_table
from formats.table import NESTED, ReadOptions, Table, cell_text, name_key

# What shows nothing: spaces, and the zero-width and directional marks.
INVISIBLE = re.compile(r"[\s\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]*")
NAME_ROLES = ("id", "document", "worker")


class Record(NamedTuple):
    """One row. Texts are in NFC and otherwise as typed; a role that the file lacks is empty."""

    row: int
    extra: dict[str, Any]
    id: str = ""
    source: str = ""
    context: str = ""
    document: str = ""
    translation: str = ""
    others: tuple[str, ...] = ()  # the poor translations of a control question, or further references
    answer: bool | None = None
    reason: str = ""
    worker: str = ""
    note: str = ""


@dataclass(frozen=True)
class Reading:
    """An opened file, with the columns that could play each role."""

    kind: Kind
    table: Table
    matches: dict[str, list[str]]

    def mapping(self) -> dict[str, str]:
        return settle_columns(self.table, self.kind, self.matches)

    def records(self) -> Iterator[Record]:
        """Reads the file from the top. Raises `FileError` at the first row that is wrong."""
        mapping = self.mapping()
        roles = [(role, column, self._limit(role)) for role, column in mapping.items()]
        required, private = self._required(), self.table.private
        needs_segment = self.kind in (Kind.REFERENCES, Kind.MACHINE)
        others = [role for role in (*POOR, *MORE_REFERENCES) if role in mapping]
        for number, cells in self.table.rows():
            # The cells that no role takes are the extra columns.
            values: dict[str, Any] = {}
            for role, column, limit in roles:
                values[role] = _text(cells.pop(column, ""), role, limit, number)
            for role in required:
                if not values[role]:
                    raise FileError(f"The {role} is empty. Fill it in, or delete the row.", number)
            if needs_segment and not (values.get("source") or values.get("id")):
                raise FileError("There is no source or id to say which segment this translates.", number)
            if "answer" in values:
                values["answer"] = yes_or_no(values["answer"], number)
            if others:
                values["others"] = tuple(text for role in others if (text := values.pop(role)))
            for column in private:
                cells.pop(column, None)
            yield Record(number, cells if _is_plain(cells) else _storable(cells, number), **values)

    def _required(self) -> list[str]:
        """A file of translations may leave some segments without one."""
        may_be_partial = self.kind in (Kind.REFERENCES, Kind.CANDIDATES, Kind.MACHINE, Kind.TARGET_TEXT)
        return [role for role in SHAPES[self.kind].required if not (may_be_partial and role == "translation")]

    def _limit(self, role: str) -> int:
        is_term = self.kind == Kind.GLOSSARY and role != "note"
        return limits.NAME_CHARACTERS if role in NAME_ROLES or is_term else limits.SEGMENT_CHARACTERS


def open_file(
    path: Path,
    kind: Kind,
    source: Language,
    target: Language,
    *,
    name: str = "",
    options: ReadOptions | None = None,
    columns: Mapping[str, str] | None = None,
) -> Reading:
    """`columns` maps roles to column names. The kind is refined where the file shows a more exact one."""
    columns = columns or {}
    vocabulary = Vocabulary(source, target)
    chosen_keys = {name_key(column) for column in columns.values() if column}
    table = read_table(
        path, lambda cell: vocabulary.knows(cell) or name_key(cell) in chosen_keys, name=name, options=options
    )
    if mturk.is_results(table):
        table = mturk.unfold_results(table, vocabulary)
        kind = Kind.CANDIDATES if kind == Kind.SEGMENTS else kind
    elif mturk.is_batch_input(table, vocabulary) and columns.get("source") not in table.columns:
        table = mturk.unfold_input(table)
    if kind == Kind.GOLD:
        table = crowdflower.gold_rows(table)
        roles = set(map(vocabulary.role_of_stem, table.columns)) | columns.keys() | table.roles.keys()
        kind = Kind.CONTROLS if roles & {"poor", *POOR} and "answer" not in roles else kind
    return Reading(kind, table, match_columns(table, kind, vocabulary, columns))


def _text(cell: object, role: str, limit: int, row: int) -> str:
    if not isinstance(cell, str):
        if isinstance(cell, NESTED):
            raise FileError(f"The {role} must be text, not {excerpt(cell)}.", row)
        cell = cell_text(cell)
    # Measured before normalising too, whose time grows faster than a long run of accents does.
    text = cell if len(cell) > 4 * limit else normalize("NFC", cell)
    if len(text) > limit:
        raise FileError(f"The {role} has {len(text):,} characters, more than the limit of {limit:,}.", row)
    if not text.isprintable():
        _check_storable(text, row)
    if role in NAME_ROLES:
        return text.strip()
    return text if text[:1].isalnum() or not INVISIBLE.fullmatch(text) else ""


def _is_plain(cells: dict[str, Any]) -> bool:
    """Whether `_storable` would have nothing to do, which is nearly always so and quicker to see all at once."""
    try:
        text = " ".join([*cells, *cells.values()])
    except TypeError:
        return False
    return len(text) <= limits.CELL_CHARACTERS and text.isprintable() and is_normalized("NFC", text)


def _storable(value: Any, row: int) -> Any:
    if isinstance(value, str):
        if not value.isprintable():
            _check_storable(value, row)
        if len(value) > limits.CELL_CHARACTERS:
            raise FileError(f"A cell has more than the limit of {limits.CELL_CHARACTERS:,} characters.", row)
        return normalize("NFC", value)
    if isinstance(value, dict):
        return {_storable(key, row): _storable(item, row) for key, item in value.items()}
    return [_storable(item, row) for item in value] if isinstance(value, list) else value


def _check_storable(text: str, row: int) -> None:
    if match := UNSTORABLE.search(text):
        raise FileError(f"The row holds U+{ord(match[0]):04X}, which is not a character of any text. Remove it.", row)
