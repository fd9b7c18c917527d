"""Whether a text is far too short or too long to be a translation of its source."""

import regex

from translation.checks.attempt import Attempt

# About how many Latin letters one character is worth, beyond the first, where it writes a syllable or a word.
EXTRA_WEIGHTS = [
    (regex.compile(r"\p{Han}"), 2.0),
    (regex.compile(r"[\p{Hangul}\p{Yi}]"), 1.5),
    (regex.compile(r"[\p{Ethiopic}\p{Hiragana}\p{Katakana}\p{Cherokee}\p{Canadian_Aboriginal}\p{Vai}]"), 0.7),
]
MAX_RATIO = 2.5
# A short sentence can honestly triple.
SLACK = 15


def has_wild_length(attempt: Attempt) -> bool:
    shorter, longer = sorted((_weighed_length(attempt.source), _weighed_length(attempt.text)))
    return longer > MAX_RATIO * shorter + SLACK


def _weighed_length(text: str) -> float:
    length = len("".join(text.split()))
    if text.isascii():
        return length
    return length + sum(weight * len(dense.findall(text)) for dense, weight in EXTRA_WEIGHTS)
