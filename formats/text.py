"""Bytes to lines of text."""

import codecs
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import chardet

from formats import limits
from formats.errors import FileError, excerpt

SAMPLE_BYTES = 200_000


def detect_encoding(path: Path) -> str:
    with path.open("rb") as file:
        # Plain ASCII is the same in every encoding, so the evidence starts at the first block that has more.
        blocks = iter(lambda: file.read(SAMPLE_BYTES) + file.readline(limits.ROW_CHARACTERS), b"")
        sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    found = chardet.detect(
        sample, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(sample) + 1, prefer_superset=True
    )
    if found["encoding"] is None:
        raise FileError("This is not a text file. Use plain text, CSV, TSV, xlsx, JSONL, TMX or RTE XML.")
    return codec_name(found["encoding"])


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise FileError(f"There is no encoding called {excerpt(encoding)}. Try utf-8 or windows-1252.") from None


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Lines with their ends. Only CR, LF and CRLF end a line: U+2028 and its kind are text."""
    with path.open(encoding=encoding, newline="") as file:
        try:
            for number, line in enumerate(iter(partial(file.readline, limits.ROW_CHARACTERS + 1), ""), 1):
                if len(line) > limits.ROW_CHARACTERS:
                    raise FileError(
                        f"The row is longer than the limit of {limits.ROW_CHARACTERS:,} characters.", number
                    )
                limits.check_lines(number)
                yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError:
            raise FileError(
                f"The text is not valid {encoding}. Save the file as UTF-8, or name its encoding.",
                _undecodable_line(path, encoding),
            ) from None


def _undecodable_line(path: Path, encoding: str) -> int | None:
    with path.open(encoding=encoding, errors="replace") as file:
        try:
            return next((number for number, line in enumerate(file, 1) if "\ufffd" in line), None)
        except UnicodeError:  # UTF-16 that lacks its byte-order mark has no lines at all
            return None
