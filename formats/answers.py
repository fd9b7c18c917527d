"""Yes and no, as people write them."""

import unicodedata

from formats.errors import FileError, excerpt
from formats.table import cell_text

YES = {"yes", "y", "sí", "si", "s", "true", "t", "verdadero", "1", "1.0"}
NO = {"no", "n", "false", "f", "falso", "0", "0.0"}


def yes_or_no(cell: object, row: int) -> bool:
    word = unicodedata.normalize("NFKC", cell_text(cell)).strip().rstrip(".").casefold()
    if word in YES or word in NO:
        return word in YES
    found = f"{excerpt(cell)} is not an answer" if word else "The answer is empty"
    raise FileError(f"{found}. Write yes or no, sí or no, true or false, or 1 or 0.", row)
