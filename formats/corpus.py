"""What the corpus writers are given."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from formats.table import NESTED, cell_text


@dataclass(frozen=True)
class Language:
    code: str
    name: str = ""


class Pair(NamedTuple):
    """One imported row with what became of it."""

    id: str
    source: str
    translation: str | None
    status: str
    context: str = ""
    document: str = ""
    confidence: float | None = None
    score: float | None = None
    cycle: int | None = None
    translator: str | None = None  # a pseudonym
    extra: dict[str, Any] = {}
    caveats: str = ""  # with spaces between


@dataclass(frozen=True)
class Corpus:
    name: str
    source: Language
    target: Language
    licence: str = ""
    extra_columns: list[str] = field(default_factory=list)

    @property
    def language_keys(self) -> tuple[str, str]:
        """Names for the two sides, which differ even when the campaign rewrites a language into itself."""
        source, target = self.source.code, self.target.code
        return (source, target) if source != target else (f"{source}-source", f"{target}-target")


# How many of a pair's fields stand before the licence.
LEADING = Pair._fields.index("extra")
OWN_COLUMNS = (*Pair._fields[:LEADING], "licence")


def flat_columns(corpus: Corpus) -> list[str]:
    """Ours, the uploader's, and last the caveats. The uploader's get a prefix where the names would clash."""
    columns = [*OWN_COLUMNS, "caveats"]
    for name in corpus.extra_columns:
        renamed = name
        while renamed in columns or (renamed != name and renamed in corpus.extra_columns):
            renamed = f"input_{renamed}"
        columns.insert(-1, renamed)
    return columns


def flat_row(corpus: Corpus, pair: Pair) -> list[Any]:
    return [*pair[:LEADING], corpus.licence, *map(pair.extra.get, corpus.extra_columns), pair.caveats]


def as_text(value: object) -> str:
    """An extra cell for a format that has only text."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, NESTED) else cell_text(value)
