"""What checking hands to storing. It waits in the database, as JSON."""

from typing import Any

import msgspec

from marketplace.errors import Refused

# Small enough that on SQLite workers wait about a tenth of a second while one is written.
BATCH_ROWS = 5_000

# Id, source, context, document, extra columns as JSON, and fingerprint.
NewSegment = tuple[str, str, str, str, str, int]


class Batch(msgspec.Struct):
    rows: int
    segments: list[NewSegment] = []
    # Whatever else the kind brings. Translations name their segment by its fingerprint.
    items: list[Any] = []
    untranslated: int = 0

    def pack(self) -> bytes:
        return msgspec.json.encode(self)

    @classmethod
    def unpack(cls, data: bytes | memoryview) -> "Batch":
        try:
            return msgspec.json.decode(data, type=cls)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            cause = "The checked rows were damaged before they could all be stored."
            raise Refused("bad_file", f"{cause} Import the file again to add the rest.") from None
