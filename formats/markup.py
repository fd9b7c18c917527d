"""XML that is read a record at a time and cannot expand, and text that is safe to write into it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from xml.parsers.expat import ErrorString
from xml.sax.saxutils import escape

from defusedxml import DefusedXmlException
from defusedxml import ElementTree as defused

from formats import limits
from formats.errors import FileError

Opener = Callable[[], IO[bytes]]

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
# XML 1.0 has no way to write these, not even as references.
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
ELEMENTS_PER_RECORD = 20_000
READ_BYTES = 16_384
TOO_DEEP = "The XML is nested too deeply, or has too many elements in a row."
EXPANDS = "The XML declares entities or long default values, which could expand without bound. Remove its DOCTYPE."


def root_tag(open_file: Opener) -> str:
    """Also vets the DOCTYPE, which precedes the root, so that the fast parser can be trusted with the rest."""

    def refuse_long_default(element: str, name: str, kind: str, default: str | None, required: int) -> None:
        if len(default or "") > limits.NAME_CHARACTERS:
            raise FileError(EXPANDS)

    parser = defused.DefusedXMLParser()
    parser.parser.AttlistDeclHandler = refuse_long_default
    with open_file() as file:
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


def records(open_file: Opener, tag: str, inside: str = "") -> Iterator[Element]:
    """Each element called `tag`, or only those whose parent is called `inside`. None is kept once it has been used."""
    root_tag(open_file)
    # The tree is pruned as it grows, which takes half the time of being told about every element.
    builder, in_namespace = TreeBuilder(), "}" + tag
    document, parser = builder.start("document", {}), XMLParser(target=builder)

    def take(parent: Element, depth: int, is_open: bool) -> list[Element]:
        """Cut the finished children off, and return the records among them. The last child may still be growing."""
        if depth > limits.NESTING:
            raise FileError(TOO_DEEP)
        children, found = parent[:], []
        growing = children[-1] if is_open and children else None
        del parent[: -1 if is_open else None]
        is_home = inside in ("", local_name(parent))
        for child in children:
            if not (is_home and (child.tag.endswith(in_namespace) or child.tag == tag)):
                found += take(child, depth + 1, child is growing)
            elif child is not growing:
                found.append(child)
            elif len(list(child.iter())) > ELEMENTS_PER_RECORD:
                raise FileError(TOO_DEEP)
        return found

    with open_file() as file:
        try:
            for chunk in iter(partial(file.read, READ_BYTES), b""):
                parser.feed(chunk)
                yield from take(document, 0, True)
            parser.close()
        except ParseError as error:
            raise _broken(error) from None
    yield from take(document, 0, False)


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
