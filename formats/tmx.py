"""TMX 1.4, the exchange format of translation memories."""

import re
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import chain
from xml.etree.ElementTree import Element

from formats import limits, markup
from formats.corpus import Corpus, Pair, as_text, flat_columns, flat_row
from formats.errors import FileError, excerpt
from formats.markup import attribute, content, local_name
from formats.streams import encoded
from formats.table import Row, Table, sampled_columns

# A character that XML forbids travels as a placeholder, so that it is not lost.
CHARACTER = "x-character"
CODE_POINT = re.compile(r"U\+([0-9A-F]{4})")


def read_tmx(open_file: markup.Opener) -> Table:
    def rows() -> Iterator[Row]:
        return ((number, _cells(unit, number)) for number, unit in enumerate(markup.records(open_file, "tu"), 1))

    return Table("tmx", sampled_columns(rows()), rows)


def _cells(unit: Element, number: int) -> dict[str, str]:
    texts = {"id": unit.get("tuid", "")} if "tuid" in unit.attrib else {}
    properties: dict[str, str] = {}
    for child in unit:
        if local_name(child) == "tuv":
            language = (child.get(markup.XML_LANG) or child.get("lang") or "").lower().replace("_", "-")
            if language in texts:
                raise FileError(f"The unit has two texts in the language {excerpt(language)}.", number)
            texts[language] = "".join([_text(seg) for seg in child if local_name(seg) == "seg"])
        else:
            name, text = child.get("type", "note").removeprefix("x-"), child.text or ""
            properties[name] = f"{properties[name]}\n{text}" if name in properties else text
    return texts | {f"x-{name}" if name in texts else name: text for name, text in properties.items()}


def _text(element: Element, depth: int = 0) -> str:
    """The words, without the formatting codes of the tool that they came from."""
    if not len(element):
        return element.text or ""
    if depth > limits.NESTING:
        raise FileError(markup.TOO_DEEP)
    parts = [element.text or ""]
    for child in element:
        if local_name(child) == "hi":
            parts.append(_text(child, depth + 1))
        elif child.get("type") == CHARACTER and (match := CODE_POINT.fullmatch(child.text or "")):
            parts.append(chr(int(match[1], 16)))
        parts.append(child.tail or "")
    return "".join(parts)


def write_tmx(corpus: Corpus, pairs: Iterable[Pair]) -> Iterator[bytes]:
    source, target = attribute(corpus.source.code), attribute(corpus.target.code)
    types = [attribute(f"x-{column}") for column in flat_columns(corpus)[3:]]
    header = (
        f'{markup.DECLARATION}<tmx version="1.4">\n<header creationtool="crowdplatform" '
        f'creationtoolversion="{version("crowdplatform")}" segtype="sentence" o-tmf="crowdplatform" adminlang="en" '
        f'srclang={source} datatype="plaintext"/>\n<body>\n'
    )

    def unit(pair: Pair) -> str:
        values = zip(types, map(as_text, flat_row(corpus, pair)[3:]), strict=True)
        lines = [f"<tu tuid={attribute(pair.id)}>"]
        lines += [f"  <prop type={kind}>{content(value)}</prop>" for kind, value in values if value]
        lines.append(f"  <tuv xml:lang={source}><seg>{_segment(pair.source)}</seg></tuv>")
        if pair.translation is not None:
            lines.append(f"  <tuv xml:lang={target}><seg>{_segment(pair.translation)}</seg></tuv>")
        return "\n".join(lines) + "\n</tu>\n"

    return encoded(chain([header], map(unit, pairs), ["</body>\n</tmx>\n"]))


def _segment(text: str) -> str:
    first, *rest = map(content, markup.FORBIDDEN.split(text))
    places = zip(markup.FORBIDDEN.findall(text), rest, strict=True)
    return first + "".join(f'<ph type="{CHARACTER}">U+{ord(character):04X}</ph>{after}' for character, after in places)
