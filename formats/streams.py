"""Helpers for output that is produced a piece at a time."""

import time
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import IO, TypeVar

T = TypeVar("T")
# The files of a folder. Each must be read to its end before the next is asked for.
Folder = Iterator[tuple[str, Iterator[bytes]]]

CHUNK_BYTES = 1 << 20


def batches(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def encoded(pieces: Iterable[str]) -> Iterator[bytes]:
    return ("".join(batch).encode() for batch in batches(pieces))


def chunks(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, CHUNK_BYTES), b"")


class _Sink:
    """A file that cannot seek, so that `zipfile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: bytes) -> int:
        self.pieces.append(bytes(data))
        return len(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def drain(self) -> Iterator[bytes]:
        pieces, self.pieces = self.pieces, []
        yield from pieces


def zipped(folder: Folder, *, zip64: bool = True) -> Iterator[bytes]:
    """Without `zip64`, no file may reach 2 GiB."""
    sink = _Sink()
    with zipfile.ZipFile(sink, "w") as archive:
        for name, content in folder:
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w", force_zip64=zip64) as member:
                for chunk in content:
                    member.write(chunk)
                    yield from sink.drain()
    yield from sink.drain()
