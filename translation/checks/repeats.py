"""Text that is already known: the source itself, a translation that was rejected, or that of another sentence."""

import regex
from rapidfuzz import fuzz

from translation.checks.attempt import Attempt, plain, words
from translation.checks.script import primary_language

NEAR_COPY, NEAR_SAME = 97, 90
# Short sources, and those this alike out of 100, can rightly share a translation.
SHORT_SOURCE, ALIKE_SOURCES = 25, 60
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


def reuses_other(attempt: Attempt) -> bool:
    if len(attempt.source) <= SHORT_SOURCE:
        return False
    return any(
        fuzz.ratio(text, attempt.text, score_cutoff=NEAR_SAME) and fuzz.ratio(source, attempt.source) < ALIKE_SOURCES
        for source, text in attempt.own_latest
    )


def _content(text: str) -> str:
    return NOT_CONTENT.sub("", plain(text).casefold())
