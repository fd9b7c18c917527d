"""Making the poor candidates of a control question. No Django."""

from collections.abc import Sequence
from random import Random

POOR_CANDIDATES = 3
# A shorter text may still read well with its words moved.
LEAST_PIECES = 5
# In a script without spaces, about a word.
PIECE_LETTERS = 3


def _pieces(text: str) -> tuple[list[str], str]:
    """The text's words, and what joins them."""
    words = text.split()
    if len(words) > 1 and len(text) / len(words) < 5 * PIECE_LETTERS:
        return words, " "
    return [text[start : start + PIECE_LETTERS] for start in range(0, len(text), PIECE_LETTERS)], ""


def _spoil(text: str, stranger: str, chance: Random) -> str:
    """Swap neighbouring words, and put a run from another sentence in place of some. Both ends stay as they are."""
    (first, *middle, last), joint = _pieces(text)
    foreign = _pieces(stranger)[0][1:-1]
    run = max(2, len(middle) // 3)
    at, start = chance.randrange(len(middle) - run + 1), chance.randrange(max(1, len(foreign) - run + 1))
    middle[at : at + run] = foreign[start : start + run]
    for index in range(chance.randrange(2), len(middle) - 1, 3):
        middle[index], middle[index + 1] = middle[index + 1], middle[index]
    return joint.join([first, *middle, last])


def poor_candidates(good: str, rivals: Sequence[str], strangers: Sequence[str], chance: Random) -> list[str]:
    """Three spoilt translations, or none if the texts are too short to spoil for certain.

    They start from the rivals of the good one where it has any. Made from the good one alone, they would look like
    three edits of it, which real work does not. `strangers` are translations of other sentences.
    """
    bases = [text for text in (*rivals, good) if len(_pieces(text)[0]) >= LEAST_PIECES]
    if good not in bases or not strangers:
        return []
    poor = [_spoil(bases[n % len(bases)], chance.choice(strangers), chance) for n in range(POOR_CANDIDATES)]
    return poor if len(set(poor) - {good, *rivals}) == POOR_CANDIDATES else []
