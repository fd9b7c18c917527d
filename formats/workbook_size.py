"""Refusing a small workbook that would take gigabytes to open.

calamine holds a sheet as a full rectangle, with a copy of a shared text in each cell that uses it.
"""

import re
from array import array
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from zipfile import ZipFile

from formats import limits
from formats.errors import FileError
from formats.streams import CHUNK_BYTES

CELL_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,12})""")
SHARED_TEXT = re.compile(rb"<(?:\w{1,20}:)?si[\s/>]")
SHARED_TEXT_USE = re.compile(rb"""\st\s*=\s*["']s["'][^<]{0,200}<(?:\w{1,20}:)?v>(\d{1,12})""")
SMALL_ENOUGH_BYTES = 10**7


def check_expansion(path: Path) -> None:
    allowed = min(limits.WORKBOOK_BYTES, max(path.stat().st_size * limits.WORKBOOK_EXPANSION, SMALL_ENOUGH_BYTES))
    with ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise FileError("This is an archive, not an xlsx workbook. Unpack it, or save it again as xlsx.")
        unpacked, cells = sum(member.file_size for member in archive.infolist()), 0
        if unpacked <= allowed:
            sizes = _shared_text_sizes(archive)
            for name in archive.namelist():
                spanned, copied = _measure(archive, name, sizes)
                cells, unpacked = cells + spanned, unpacked + copied
    if unpacked > allowed:
        raise FileError(f"The workbook unpacks to {unpacked // 10**6:,} MB, which is too much. Save it as CSV.")
    if cells > limits.WORKBOOK_CELLS:
        raise FileError(
            f"The sheets span more than the limit of {limits.WORKBOOK_CELLS:,} cells. "
            "Delete stray cells far from the table, or save it as CSV."
        )


def _pieces(archive: ZipFile, name: str) -> Iterator[bytes]:
    """A member's content, cut only before an end tag, so that nothing we look for is split."""
    rest = b""
    with archive.open(name) as file:
        while chunk := file.read(CHUNK_BYTES):
            piece, cut, rest = (rest + chunk).rpartition(b"</")
            if not cut:
                piece, rest = rest, b""
            yield piece + cut
    yield rest


def _shared_text_sizes(archive: ZipFile) -> "array[int]":
    starts, offset = array("q"), 0
    for name in archive.namelist():
        if name.lower() == "xl/sharedstrings.xml":
            for piece in _pieces(archive, name):
                starts.extend(offset + match.start() for match in SHARED_TEXT.finditer(piece))
                offset += len(piece)
    starts.append(offset)
    return array("q", (end - start for start, end in pairwise(starts)))


def _measure(archive: ZipFile, name: str, sizes: "array[int]") -> tuple[int, int]:
    """The cells of a sheet's rectangle, and the bytes of shared text that they hold."""
    height = width = copied = 0
    for piece in _pieces(archive, name):
        if addresses := CELL_ADDRESS.findall(piece):
            letters, numbers = zip(*addresses, strict=True)
            height = max(height, *map(int, set(numbers)))
            width = max(width, *map(_column_number, set(letters)))
        copied += sum(sizes[index] for index in map(int, SHARED_TEXT_USE.findall(piece)) if index < len(sizes))
    return height * width, copied


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))
