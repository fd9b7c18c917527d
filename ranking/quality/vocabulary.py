"""How common a translation's words are in the language at large: the part of the web's n-grams that can be had.

The lists are those of the wordfreq package, which has about forty languages. Other languages go without.
"""

from functools import lru_cache
from itertools import chain, repeat

import numpy as np

from ranking.quality.batch import Batch, Columns
from ranking.quality.data import Floats
from ranking.quality.ngrams import Grams
from ranking.quality.tokens import folded

# On the Zipf scale, where 3 is once in a million words and 6 once in a thousand.
RAREST = 2.0
BANDS = {"unknown_words": RAREST - 0.01, "rare_words": 3.0, "uncommon_words": 4.5, "common_words": 6.0}
COMMONEST = 7.0


@lru_cache(maxsize=2)
def _zipf(language: str) -> dict[str, float]:
    import wordfreq

    # By exact code, since wordfreq itself would fall back on a related language.
    path = wordfreq.available_languages().get(language.partition("-")[0].lower())
    by_centibel = wordfreq.read_cBpack(path)[: round((9 - RAREST) * 100) + 1] if path else []
    return {word: 9 - n / 100 for n, words in enumerate(by_centibel) for word in words}


@lru_cache(maxsize=2**16)
def _frequency(token: str, language: str) -> float:
    """A compound is as rare as its rarest part. Numbers and punctuation count as common."""
    if not token[0].isalpha():
        return COMMONEST
    return min(_zipf(language).get(part, 0.0) for part in token.replace("’", "'").split("-"))


def word_frequencies(batch: Batch, language: str) -> Floats:
    """One value for each position of the batch's `Grams`."""
    marked = chain.from_iterable((".", *folded(text), ".") for text in batch.texts)
    return np.fromiter(map(_frequency, marked, repeat(language)), dtype=float)


def vocabulary_features(grams: Grams, frequencies: Floats) -> Columns:
    words = frequencies != COMMONEST
    values = frequencies[words]
    band = np.searchsorted(list(BANDS.values()), values)
    return {
        "word_frequency": grams.mean(values - 5, words),
        "rarest_word": np.minimum.reduceat(frequencies, np.flatnonzero(grams.position == 0)),
        **{name: grams.mean(band == n, words) for n, name in enumerate(BANDS)},
    }
