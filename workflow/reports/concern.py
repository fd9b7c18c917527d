from dataclasses import dataclass, field
from enum import StrEnum


class Level(StrEnum):
    """Most urgent first: work has stopped; it soon will, or someone is waiting; good to know."""

    BAD = "bad"
    WARN = "warn"
    INFO = "info"


@dataclass(frozen=True)
class Concern:
    """Something that needs the admin. `page` names the console page with the remedy, and `action` its link."""

    code: str
    level: Level
    title: str
    remedy: str
    page: str = ""
    action: str = ""
    query: dict[str, str] = field(default_factory=dict)
    # For a page about one row, such as a worker's, that row's id.
    subject: int | None = None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: list[str], most: int = 3) -> str:
    """As "Ana, Ben and Caro", or "Ana, Ben, Caro and others"."""
    *first, last = names if len(names) <= most else [*names[:most], "others"]
    return f"{', '.join(first)} and {last}" if first else last
