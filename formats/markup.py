"""XML that is read a record at a time and cannot expand, and text that is safe to write into it."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse
from xml.parsers.expat import ErrorString
from xml.sax.saxutils import escape

from defusedxml import DefusedXmlException
from defusedxml import ElementTree as defused

from formats import limits
from formats.errors import FileError

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
# XML 1.0 has no way to write these, not even as references.
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
ELEMENTS_PER_RECORD = 20_000
EXPANDS = "The XML declares entities or long default values, which could expand without bound. Remove its DOCTYPE."


def root_tag(path: Path) -> str:
    """Also vets the DOCTYPE, which precedes the root, so that the fast parser can be trusted with the rest."""

    def refuse_long_default(element: str, name: str, kind: str, default: str | None, required: int) -> None:
        if len(default or "") > limits.NAME_CHARACTERS:
            raise FileError(EXPANDS)

    parser = defused.DefusedXMLParser()
    parser.parser.AttlistDeclHandler = refuse_long_default
    with path.open("rb") as file:
        try:
            return local_name(next(defused.iterparse(file, ("start",), parser))[1])
        except DefusedXmlException:
            raise FileError(EXPANDS) from None
        except ParseError as error:
            raise _broken(error) from None
        except FileError:
            raise
        except (LookupError, ValueError):
            raise FileError("The XML declares an encoding that cannot be read. Save it as UTF-8.") from None


def records(path: Path, tag: str) -> Iterator[tuple[int, Element]]:
    """Each element called `tag`, numbered from 1 and forgotten once it has been used."""
    root_tag(path)
    open_elements: list[Element] = []
    number = elements = 0
    with path.open("rb") as file:
        try:
            for event, element in iterparse(file, ("start", "end")):
                if event == "start":
                    open_elements.append(element)
                    elements += 1
                    if len(open_elements) > limits.NESTING or elements > ELEMENTS_PER_RECORD:
                        raise FileError("The XML is nested too deeply, or has too many elements in a row.", number + 1)
                    continue
                open_elements.pop()
                if local_name(element) == tag:
                    number, elements = number + 1, 0
                    yield number, element
                    if open_elements:
                        open_elements[-1].remove(element)
        except ParseError as error:
            raise _broken(error) from None


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _broken(error: ParseError) -> FileError:
    line, column = error.position
    return FileError(f"The XML is broken at character {column + 1}: {ErrorString(error.code)}.", line)


def content(text: str) -> str:
    # A parser turns a raw CR into LF.
    return escape(FORBIDDEN.sub(" ", text)).replace("\r", "&#13;")


def attribute(text: str) -> str:
    return '"{}"'.format(content(text).replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;"))
