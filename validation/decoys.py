"""Making a translation wrong on purpose, in any language. Plain values, no Django.

Nobody reads a decoy before it is asked, so its fault is large: it is wrong whether or not the original was right.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from random import Random

import regex
from rapidfuzz import fuzz

from validation.spoiling import change_number

# The share of a text that is replaced or dropped.
SPOILT_SHARE = (0.35, 0.5)
FEWEST_TO_SPLICE, FEWEST_TO_DROP = 4, 8
# Texts this alike, out of 100, may mean the same.
ALIKE = 55
TRIES = 8
_WORD = regex.compile(r"\S+\s*")
_CHARACTER = regex.compile(r"\X\s*")
_WITHOUT_SPACES = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")
_NOT_CONTENT = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
# About this many characters make a word where there are no spaces.
CHARACTERS_A_WORD = 2


class Fault(StrEnum):
    SPLICED = "spliced"
    DROPPED = "dropped"
    NUMBER = "number"
    SWAPPED = "swapped"


@dataclass(frozen=True)
class Original:
    source: str
    text: str


@dataclass(frozen=True)
class Decoy:
    fault: Fault
    text: str


def make(original: Original, others: Sequence[Original], chance: Random) -> Decoy | None:
    """`others` are more of the campaign's translations. None for a few words with nothing to swap them for."""
    donors = [other for other in others if other.source != original.source]
    makers: dict[Fault, Callable[[], str]] = {
        Fault.SPLICED: lambda: _splice(original.text, chance.choice(donors).text, chance) if donors else "",
        Fault.DROPPED: lambda: _drop(original.text, chance),
        Fault.NUMBER: lambda: _other_number(original, chance),
        Fault.SWAPPED: lambda: _swap(original, chance.choice(donors)) if donors else "",
    }
    # A splice keeps the length and the ends, so it is the hardest to tell without reading. A swap is the last resort.
    first = chance.choices([Fault.SPLICED, Fault.NUMBER, Fault.DROPPED], [6, 3, 1])[0]
    for fault in [first, *[Fault.SPLICED] * TRIES, Fault.NUMBER, Fault.DROPPED, *[Fault.SWAPPED] * TRIES]:
        if text := makers[fault]():
            return Decoy(fault, text)
    return None


def _words(text: str) -> list[str]:
    """Each with the space after it, so that they join up again."""
    if len(_WITHOUT_SPACES.findall(text)) * 2 < len(text):
        return _WORD.findall(text)
    characters = _CHARACTER.findall(text)
    return ["".join(characters[at : at + CHARACTERS_A_WORD]) for at in range(0, len(characters), CHARACTERS_A_WORD)]


def _inner_run(words: list[str], length: int, chance: Random) -> slice:
    """The first and last words stay, with their capital and closing mark."""
    start = chance.randint(1, len(words) - 1 - length)
    return slice(start, start + length)


def _run_to_spoil(words: list[str], chance: Random) -> slice:
    return _inner_run(words, max(round(len(words) * chance.uniform(*SPOILT_SHARE)), 2), chance)


def _content(words: Sequence[str]) -> str:
    return _NOT_CONTENT.sub(" ", "".join(words).casefold()).strip()


def _splice(text: str, donor: str, chance: Random) -> str:
    words, donated = _words(text), _words(donor)
    if min(len(words), len(donated)) < FEWEST_TO_SPLICE:
        return ""
    run = _run_to_spoil(words, chance)
    new = donated[_inner_run(donated, min(run.stop - run.start, len(donated) - 2), chance)]
    if (
        not (_content(new) and _content(words[run]))
        or fuzz.token_set_ratio(_content(new), _content(words[run])) >= ALIKE
    ):
        return ""
    words[run] = new
    return "".join(words)


def _drop(text: str, chance: Random) -> str:
    if len(words := _words(text)) < FEWEST_TO_DROP:
        return ""
    run = _run_to_spoil(words, chance)
    # Without a run of little words, the sentence might say all that it did.
    if len(_content(words[run])) < SPOILT_SHARE[0] * len(_content(words)):
        return ""
    del words[run]
    return "".join(words)


def _other_number(original: Original, chance: Random) -> str:
    spoilt = change_number(original.source, original.text, chance)
    return spoilt.text if spoilt else ""


def _swap(original: Original, donor: Original) -> str:
    sides = ((original.source, donor.source), (original.text, donor.text))
    return "" if any(fuzz.ratio(own.casefold(), other.casefold()) >= ALIKE for own, other in sides) else donor.text
