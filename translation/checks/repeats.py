"""Text that is already known: the source itself, or a translation that was rejected."""

import regex
from rapidfuzz import fuzz

from translation.checks.attempt import Attempt, plain, words
from translation.checks.script import primary_language

NEAR_COPY = 97
NOT_CONTENT = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


def copies_source(attempt: Attempt) -> bool:
    if primary_language(attempt.source_language) == primary_language(attempt.target_language):
        return False
    if not fuzz.ratio(_content(attempt.source), _content(attempt.text), score_cutoff=NEAR_COPY):
        return False
    # Names, figures and codes often stay as they are. A script without case gives no sign of a name.
    return any(len(word) > 1 and not word[0].isupper() for word in words(attempt.source))


def repeats_rejected(attempt: Attempt) -> bool:
    """Case and punctuation count here, since mending them may be the whole correction."""
    text = plain(attempt.text).split()
    return any(text == plain(rejected).split() for rejected in attempt.rejected)


def _content(text: str) -> str:
    return NOT_CONTENT.sub("", plain(text).casefold())
