"""The glossary terms in a sentence. They depend on its text alone, so gold shows them as real work does."""

import time
from collections import defaultdict
from functools import lru_cache

import regex

from marketplace.models import Campaign, GlossaryTerm

FRESH_FOR_SECONDS = 30
MAX_SHOWN = 20
KEY_LENGTH = 2
# The letters of scripts that put spaces between words. In the others, a term may start and end anywhere.
SPACED_WORD = regex.compile(
    r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]]+", regex.V1
)


def terms_in(campaign: Campaign, source: str) -> list[GlossaryTerm]:
    """In the order in which they appear. Each process reads the glossary twice a minute, not once an answer."""
    index = _index(campaign.pk, campaign.seed, int(time.monotonic() // FRESH_FOR_SECONDS))
    if not index:
        return []
    text = source.casefold()
    found = {}
    for start in range(len(text)):
        for key in {text[start], text[start : start + KEY_LENGTH]}:
            for folded, term in index.get(key, ()):
                if text.startswith(folded, start) and _stands_alone(text, start, start + len(folded)):
                    found[term.pk] = term
    return list(found.values())[:MAX_SHOWN]


def _stands_alone(text: str, start: int, end: int) -> bool:
    """It starts a word, and at most a short ending follows: "well" is in "wells", but "art" is not in "article"."""
    if start and SPACED_WORD.fullmatch(text, start - 1, start + 1):
        return False
    last_word = SPACED_WORD.match(text, end - 1)
    return not last_word or last_word.end() - end <= max(2, (end - start) // 2)


@lru_cache(maxsize=16)
def _index(campaign_id: int, seed: str, period: int) -> dict[str, list[tuple[str, GlossaryTerm]]]:
    """The seed and the period only key the cache."""
    index = defaultdict(list)
    for term in GlossaryTerm.objects.filter(campaign=campaign_id).order_by("pk"):
        if folded := term.source.strip().casefold():
            index[folded[:KEY_LENGTH]].append((folded, term))
    return dict(index)
