"""What checking hands to storing."""

import marshal
from dataclasses import dataclass, field
from typing import Any

# Small enough that on SQLite workers wait about a tenth of a second while one is written.
BATCH_ROWS = 5_000


@dataclass
class Batch:
    rows: int
    # Segments to add: id, source, context, document, extra columns as JSON, and fingerprint.
    segments: list[Any] = field(default_factory=list)
    # Whatever else the kind brings. Translations name their segment by its fingerprint.
    items: list[Any] = field(default_factory=list)
    untranslated: int = 0

    def pack(self) -> bytes:
        """Plain values only, as in JSON, which takes four times as long."""
        return marshal.dumps(vars(self), 4)

    @classmethod
    def unpack(cls, data: bytes | memoryview) -> "Batch":
        return cls(**marshal.loads(data))
