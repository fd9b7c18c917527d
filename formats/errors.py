import re
from collections.abc import Sequence

# NUL, and half of a surrogate pair.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class FileError(ValueError):
    """A file that cannot be read as it is. The message is for the person who supplied it."""

    def __init__(self, cause: str, row: int | None = None) -> None:
        super().__init__(cause if row is None else f"Row {row}: {cause}")
        self.row = row


def showable(text: str) -> str:
    """Unchecked text may hold what no database stores and no page can send."""
    return UNSTORABLE.sub("\ufffd", text)


def excerpt(value: object) -> str:
    """A piece of the user's file, quoted and short enough for a message."""
    text = " ".join(showable(str(value)[:200]).split())
    return f"“{text}”" if len(text) <= 60 else f"“{text[:57]}…”"


def listing(values: Sequence[object]) -> str:
    return ", ".join(map(excerpt, values[:12])) + (f" and {len(values) - 12} more" if len(values) > 12 else "")
