"""Text typed only to fill the box: a run along the keyboard, or one thing over and over."""

import regex

from translation.checks.attempt import Attempt, plain

_ROWS = (
    "qwertyuiop",
    "asdfghjkl",
    "sdfghjkl",
    "hjkl",
    "zxcvbnm",
    "azertyuiop",
    "qsdfghjklm",
    "йцукенгшщз",
    "фывапролдж",
)
# From a row's start, longest first. Runs from its middle can be words, as "Wert" is.
_KEYBOARD_RUN = regex.compile("|".join(row[:length] for row in _ROWS for length in range(len(row), 3, -1)))
_NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}]+")
# Four times, since languages do double and triple words.
_REPEATED = regex.compile(r"(.{1,12}?)\1{3,}")
MOST_OF_IT = 0.7
LETTERS_READ = 300


def is_filler(attempt: Attempt) -> bool:
    return _is_filler(attempt.text) and not _is_filler(attempt.source)


def _is_filler(text: str) -> bool:
    letters = _NOT_LETTERS.sub("", plain(text[:LETTERS_READ]).casefold())
    covered = (sum(len(match[0]) for match in pattern.finditer(letters)) for pattern in (_KEYBOARD_RUN, _REPEATED))
    return any(length > MOST_OF_IT * len(letters) for length in covered)
