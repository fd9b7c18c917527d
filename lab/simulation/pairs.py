"""Reading the file of sources and references that a simulation starts from."""

from itertools import islice
from pathlib import Path

from formats.errors import FileError, excerpt
from formats.limits import NAME_CHARACTERS, SEGMENT_CHARACTERS
from formats.reading import read_rows
from lab.simulation.texts import Pair
from marketplace.errors import Refused
from marketplace.typed import storable
from translation.checks import is_blank


def read_pairs(path: Path, limit: int | None = None) -> list[Pair]:
    """Texts come back as the platform will store them, so that the crowd knows them again."""
    pairs: dict[str, Pair] = {}
    for number, row in islice(read_rows(path, ["source", "reference"], ["id"]), limit):
        try:
            name = storable(row.get("id", ""), NAME_CHARACTERS) or f"row {number}"
            source, reference = (storable(row[column], SEGMENT_CHARACTERS) for column in ("source", "reference"))
        except Refused as refusal:
            raise FileError(str(refusal), number) from None
        if is_blank(source) or is_blank(reference):
            raise FileError("A pair needs both a source and a reference.", number)
        if name in pairs:
            raise FileError(f"The id {excerpt(name)} is used twice.", number)
        pairs[name] = Pair(name, source, reference)
    return list(pairs.values())
