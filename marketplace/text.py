"""How text is stored: in NFC, and otherwise as typed. No Django."""

import hashlib
import re
import unicodedata

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def normalise(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def is_storable(text: str) -> bool:
    """PostgreSQL has no NUL, and UTF-8 no lone surrogate."""
    return not _UNSTORABLE.search(text)


def fingerprint(*texts: str) -> int:
    """A signed 64-bit hash, short enough to index a million times."""
    digest = hashlib.blake2b("\0".join(texts).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
