"""What the checks look at, and how they cut it into words."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

# The braille blank is a symbol to Unicode, and shows nothing.
VISIBLE = regex.compile(r"[^\p{Z}\p{Cc}\p{Cf}\p{M}\p{Default_Ignorable_Code_Point}\u2800]")
INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# Latin letters end a word in a script without spaces, so a name inside Chinese or Thai is a word of its own.
WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{M}]*|[\p{L}--\p{Latin}][[\p{L}--\p{Latin}]\p{M}]*", regex.V1)


@dataclass(frozen=True)
class Attempt:
    """A translation on its way in. Languages are BCP 47 codes."""

    source: str
    text: str
    source_language: str
    target_language: str
    rejected: Sequence[str] = ()
    # The same translator's latest work, as (source, text).
    own_latest: Sequence[tuple[str, str]] = ()

    @cached_property
    def own_words(self) -> list[str]:
        """The words that were not carried over from the source, as names, terms and addresses are."""
        carried = {word.casefold() for word in words(self.source)}
        return [word for word in words(self.text) if word.casefold() not in carried]


def is_blank(text: str) -> bool:
    return VISIBLE.search(text) is None


def words(text: str) -> list[str]:
    return WORD.findall(plain(text))


def plain(text: str) -> str:
    """The text without joiners, ligatures or wide forms. For comparing, never for storing."""
    return text if text.isascii() else unicodedata.normalize("NFKC", INVISIBLE.sub("", text))
