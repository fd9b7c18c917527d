"""How common a translation's words are in the language at large: the part of the web's n-grams that can be had.

The lists are those of the wordfreq package, which has about forty languages. Other languages go without.
"""

from functools import lru_cache

import numpy as np

from ranking.quality.batch import Batch, Columns
from ranking.quality.data import Floats
from ranking.quality.ngrams import Grams
from ranking.quality.tokens import tokenise

# On the Zipf scale, where 3 is once in a million words and 6 once in a thousand.
BANDS = {"unknown_words": 1.5, "rare_words": 3.0, "uncommon_words": 4.5, "common_words": 6.0}
COMMONEST = 7.0


@lru_cache(maxsize=2)
def _zipf(language: str) -> dict[str, float]:
    import wordfreq

    code = language.partition("-")[0].lower()
    if code not in wordfreq.available_languages():  # wordfreq itself would fall back on a related language.
        return {}
    return {word: 9 - n / 100 for n, words in enumerate(wordfreq.get_frequency_list(code)) for word in words}


@lru_cache(maxsize=2**14)
def _frequencies(text: str, language: str) -> tuple[float, ...]:
    """Of each token. A compound is as rare as its rarest part; numbers and punctuation count as common."""
    zipf = _zipf(language)
    return tuple(
        min(zipf.get(part, 0.0) for part in token.casefold().replace("’", "'").split("-"))
        if token[0].isalpha()
        else COMMONEST
        for token in tokenise(text)
    )


def word_frequencies(batch: Batch, language: str) -> Floats:
    """One value for each position of the batch's `Grams`."""
    return np.array([f for text in batch.texts for f in (COMMONEST, *_frequencies(text, language), COMMONEST)])


def vocabulary_features(grams: Grams, frequencies: Floats) -> Columns:
    words = frequencies != COMMONEST
    values = frequencies[words]
    band = np.searchsorted(list(BANDS.values()), values)
    return {
        "word_frequency": grams.mean(values - 5, words),
        "rarest_word": np.minimum.reduceat(frequencies, np.flatnonzero(grams.position == 0)),
        **{name: grams.mean(band == n, words) for n, name in enumerate(BANDS)},
    }
