"""Text to tokens, in any script."""

import unicodedata
from functools import lru_cache
from sys import intern

import regex

# Bounds the cost of word alignment, which grows with the product of two lengths.
MAX_TOKENS = 200
STEM_LETTERS = 5

_UNSPACED = (
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Yi}\p{Javanese}\p{Balinese}"
    r"\p{Tai_Le}\p{New_Tai_Lue}\p{Tai_Tham}\p{Tai_Viet}]"
)
# Marks are the vowels of Indic scripts, and joiners sit inside Persian and Urdu words.
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]--{_UNSPACED}]"
_TOKEN = regex.compile(
    rf"\d+(?:[.,]\d+)+|{_LETTER}+(?:['’\-]{_LETTER}+)*|[^\s\u200b\p{{Cf}}]\p{{M}}*",
    regex.VERSION1,
)

Tokens = tuple[str, ...]


@lru_cache(maxsize=2**15)
def tokenise(text: str) -> Tokens:
    """Words and single punctuation marks. In a script without spaces, each letter with its marks is a token."""
    return tuple(map(intern, _TOKEN.findall(unicodedata.normalize("NFC", text))[:MAX_TOKENS]))


@lru_cache(maxsize=2**15)
def folded(text: str) -> Tokens:
    return tuple(intern(token.casefold()) for token in tokenise(text))


@lru_cache(maxsize=2**15)
def stems(text: str) -> Tokens:
    """The first letters of each word: a crude stem, which lets a small corpus see through inflection."""
    return tuple(token[:STEM_LETTERS] for token in folded(text) if token[0].isalnum())
