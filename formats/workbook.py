"""The cells of an xlsx workbook, a row at a time. The libraries that read xlsx hold a sheet or its texts in memory."""

import os
import posixpath
import re
import tempfile
import weakref
import zipfile
import zlib
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from formats import limits, markup
from formats.errors import FileError
from formats.grid import Line
from formats.streams import batches
from formats.table import cell_text

UNREADABLE = "The workbook is damaged, locked by a password, or not a workbook. Save it again as xlsx."
SMALL_ENOUGH_BYTES = 10**7
TEXTS_AT_HAND = 500
# How a character that XML cannot hold is written, and the underscore of text that looks like this.
ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
# A date is a number with a date's format. ECMA-376, 18.8.30, lists the formats that need no definition.
BUILT_IN_FORMATS = {str(number): "d" for number in (*range(14, 23), *range(27, 37), 45, 47, *range(50, 59))}
BUILT_IN_FORMATS["46"] = "[h]"
ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)
NOT_DATE_CODES = re.compile(r'"[^"]*"|\[[^][]*\]|[\\_*].|;.*')


class Sheet(NamedTuple):
    name: str
    is_visible: bool
    part: str


class Workbook:
    def __init__(self, path: Path) -> None:
        with _readable():
            self._archive = zipfile.ZipFile(path)
            weakref.finalize(self, self._archive.close)
            if "xl/workbook.xml" not in self._archive.namelist():
                raise FileError("This is an archive, not an xlsx workbook. Unpack it, or save it again as xlsx.")
            allowed = max(path.stat().st_size * limits.WORKBOOK_EXPANSION, SMALL_ENOUGH_BYTES)
            self._allowed = min(allowed, limits.WORKBOOK_BYTES)
            self._check_size(sum(member.file_size for member in self._archive.infolist()))

            parts = self._parts()
            self.sheets = []
            for sheet in _elements(self._archive, "xl/workbook.xml", "sheet"):
                (link,) = (value for name, value in sheet.items() if name.endswith("}id"))
                if part := parts.get("worksheet", {}).get(link):
                    self.sheets.append(Sheet(sheet.attrib["name"], sheet.get("state", "visible") == "visible", part))
            settings = _elements(self._archive, "xl/workbook.xml", "workbookPr")
            is_from_1904 = any(each.get("date1904") in ("1", "true") for each in settings)
            self._epoch = datetime.fromisoformat("1904-01-01" if is_from_1904 else "1899-12-30")
            self._date_styles = self._find_date_styles(next(iter(parts.get("styles", {}).values()), ""))
            self._texts = _SharedTexts(self._archive, next(iter(parts.get("sharedStrings", {}).values()), ""))

    def lines(self, sheet: Sheet, width: int = 0) -> Iterator[Line]:
        """Each row that holds anything, filled up to `width` with empty cells."""
        number = characters = 0
        with _readable():
            for count, row in enumerate(_elements(self._archive, sheet.part, "row"), 1):
                number = int(row.get("r") or number + 1)
                limits.check_lines(count)
                if cells := self._cells(row, number):
                    # One long shared text can stand in a million cells.
                    self._check_size(characters := characters + sum(map(len, cells)))
                    yield number, cells + [""] * (width - len(cells))

    def _cells(self, row: Element, number: int) -> list[str]:
        namespace, column = row.tag.removesuffix("row"), 0
        value_tag, inline_tag = namespace + "v", namespace + "is"
        cells: list[str] = []
        for cell in row:
            address, kind = cell.get("r"), cell.get("t")
            column = _column_number(address.rstrip("0123456789")) if address else column + 1
            if kind == "inlineStr":
                text = "" if (inline := cell.find(inline_tag)) is None else _text(inline, namespace)
            elif not (text := cell.findtext(value_tag) or ""):
                continue
            elif kind == "s":
                text = self._texts.get(int(text))
            elif kind == "e":
                raise FileError(f"A cell shows the error {text[:20]}. Correct it or clear it.", number)
            elif kind == "b":
                text = cell_text(text in ("1", "true"))
            elif kind == "d":
                text = text.replace("T", " ").removesuffix(" 00:00:00").strip()
            elif kind in (None, "n"):
                text = self._number(text, cell.get("s", "0"))
            if column <= len(cells):
                raise FileError(UNREADABLE)
            if text and (column <= limits.COLUMNS or text.strip()):
                if column > len(cells) + 1:
                    cells += [""] * (column - len(cells) - 1)
                cells.append(_unescaped(text) if "_x" in text else text)
        return cells

    def _number(self, digits: str, style: str) -> str:
        value = float(digits)
        if style not in self._date_styles or not 0 <= value < 2_900_000:
            return digits if digits.isdecimal() else cell_text(value)
        span = timedelta(milliseconds=round(value * 86_400_000))
        if self._date_styles[style]:
            return str(span)
        # Excel counts a 29 February 1900 that never was.
        moment = self._epoch + span + timedelta(days=self._epoch.year < 1904 and value < 60)
        return str(moment.time() if value < 1 else moment if moment.time() != time.min else moment.date())

    def _parts(self) -> dict[str, dict[str, str]]:
        """By kind and id, the names of the archive's members."""
        names = {name.lower(): name for name in self._archive.namelist()}
        parts: dict[str, dict[str, str]] = {}
        for link in _elements(self._archive, "xl/_rels/workbook.xml.rels", "Relationship"):
            target = posixpath.normpath(posixpath.join("/xl", link.attrib["Target"])).lstrip("/")
            if name := names.get(target.lower()):
                parts.setdefault(posixpath.basename(link.attrib["Type"]), {})[link.attrib["Id"]] = name
        return parts

    def _find_date_styles(self, part: str) -> dict[str, bool]:
        """For each style that shows a date or time, whether it is a length of time."""
        codes, styles = dict(BUILT_IN_FORMATS), {}
        for defined in _elements(self._archive, part, "numFmt", inside="numFmts"):
            codes[defined.attrib["numFmtId"]] = defined.attrib["formatCode"][:255]
        for index, style in enumerate(_elements(self._archive, part, "xf", inside="cellXfs")):
            code = codes.get(style.get("numFmtId", ""), "")
            if (is_length := bool(ELAPSED.search(code))) or set(NOT_DATE_CODES.sub("", code).lower()) & set("dmyhs"):
                styles[str(index)] = is_length
        return styles

    def _check_size(self, size: int) -> None:
        if size > self._allowed:
            raise FileError(f"The workbook unpacks to over {self._allowed // 10**6:,} MB. Save it as CSV.")


class _SharedTexts:
    """Cells refer to these by number. They are read as far as they are asked for, and all but a few kept on disk."""

    def __init__(self, archive: zipfile.ZipFile, part: str) -> None:
        self._unread = batches(_elements(archive, part, "si"), TEXTS_AT_HAND)
        self._at_hand: dict[int, str] = {}
        self._ends = array("q", [0])
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def get(self, index: int) -> str:
        if (text := self._at_hand.get(index)) is not None:
            return text
        while index >= len(self._ends) - 1 or index < 0:
            self._read_on()
        start, end = self._ends[index], self._ends[index + 1]
        text = self._at_hand[index] = os.pread(self._file.fileno(), end - start, start).decode()
        if len(self._at_hand) > 2 * TEXTS_AT_HAND:
            self._at_hand.clear()
        return text

    def _read_on(self) -> None:
        if not (items := next(self._unread, None)):
            raise FileError(UNREADABLE)
        namespace = items[0].tag.removesuffix("si")
        texts = [_text(item, namespace) for item in items]
        self._at_hand = dict(enumerate(texts, len(self._ends) - 1))
        data = list(map(str.encode, texts))
        self._ends.extend(accumulate(map(len, data), initial=self._ends.pop()))
        self._file.write(b"".join(data))
        self._file.flush()


def _elements(archive: zipfile.ZipFile, part: str, tag: str, inside: str = "") -> Iterator[Element]:
    try:
        yield from markup.records(partial(archive.open, part), tag, inside) if part else ()
    except FileError:
        raise FileError(UNREADABLE) from None


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, KeyError, ValueError):
        raise FileError(UNREADABLE) from None


def _text(item: Element, namespace: str) -> str:
    """Plain, or in formatted runs. A guide to its pronunciation, as Japanese has, is left out."""
    if len(item) == 1 and (text := item.findtext(namespace + "t")) is not None:
        return text
    return "".join(each.findtext(namespace + "t") or "" for each in (item, *item.findall(namespace + "r")))


def _unescaped(text: str) -> str:
    """By way of UTF-16, which joins the two halves of a character that was escaped in halves."""
    halves = ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


@cache
def _column_number(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise FileError(UNREADABLE)
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))
