"""The XML of the Recognising Textual Entailment challenges. The hypothesis is translated; the text is its context."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from xml.etree.ElementTree import Element

from formats import markup
from formats.corpus import Corpus, Pair, as_text
from formats.markup import attribute, content, local_name
from formats.streams import encoded
from formats.table import Row, Table, sampled_columns


def read_rte(open_file: markup.Opener) -> Table:
    def rows() -> Iterator[Row]:
        return ((number, _cells(pair)) for number, pair in enumerate(markup.records(open_file, "pair"), 1))

    return Table("rte", sampled_columns(rows()), rows, roles={"source": "h", "context": "t"})


def _cells(pair: Element) -> dict[str, str]:
    return pair.attrib | {local_name(child): "".join(child.itertext()) for child in pair}


def write_rte(corpus: Corpus, pairs: Iterable[Pair]) -> Iterator[bytes]:
    """A hypothesis with no translation yet stays in the source language, which its xml:lang says."""
    names = _attribute_names(corpus.extra_columns)
    source, target = attribute(corpus.source.code), attribute(corpus.target.code)

    def element(pair: Pair) -> str:
        extra = "".join(f" {names[key]}={attribute(as_text(pair.extra[key]))}" for key in names if key in pair.extra)
        language, text = (source, pair.source) if pair.translation is None else (target, pair.translation)
        return (
            f"\t<pair id={attribute(pair.id)}{extra}>\n\t\t<t xml:lang={source}>{content(pair.context)}</t>\n"
            f"\t\t<h xml:lang={language} status={attribute(pair.status)}>{content(text)}</h>\n\t</pair>\n"
        )

    return encoded(
        chain([markup.DECLARATION, "<entailment-corpus>\n"], map(element, pairs), ["</entailment-corpus>\n"])
    )


def _attribute_names(columns: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for column in columns:
        name = re.sub(r"[^A-Za-z0-9_.-]", "_", column)
        while not re.match(r"(?!xml)[a-z_]", name, re.IGNORECASE) or name == "id" or name in names.values():
            name = f"_{name}"
        names[column] = name
    return names
