"""The corpus as CSV and as xlsx."""

from collections.abc import Iterable, Iterator

from formats.corpus import Corpus, Pair, as_text, flat_columns, flat_row
from formats.safe_csv import write_csv
from formats.table import NESTED
from formats.xlsx_writing import write_xlsx

AS_TEXT = (*NESTED, bool)


def write_corpus_csv(corpus: Corpus, pairs: Iterable[Pair]) -> Iterator[bytes]:
    return write_csv(flat_columns(corpus), _rows(corpus, pairs), quote_all=True, bom=True)


def write_corpus_xlsx(corpus: Corpus, pairs: Iterable[Pair]) -> Iterator[bytes]:
    return write_xlsx(flat_columns(corpus), _rows(corpus, pairs))


def _rows(corpus: Corpus, pairs: Iterable[Pair]) -> Iterator[list[object]]:
    for pair in pairs:
        yield [as_text(cell) if isinstance(cell, AS_TEXT) else cell for cell in flat_row(corpus, pair)]
