"""N-gram language models: of the words, and of the sentence's shape."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ranking.quality.batch import Batch, Columns
from ranking.quality.corpus import Corpus
from ranking.quality.data import Floats
from ranking.quality.ngrams import Grams, Table
from ranking.quality.tokens import Tokens, folded, tokenise

WORD_ORDERS = 5
SHAPE_ORDERS = 3
MERIT_ORDERS = 3
COMMON_WORDS = 100
COMMON_ENDINGS = 6
# Pseudo-counts: of the shorter n-gram's opinion, of an unseen word, and of "no better than its rivals".
BACK_OFF, UNSEEN, NEUTRAL = 3.0, 0.05, 2.0


class NgramModel:
    """An interpolated n-gram model, which also knows how texts with each n-gram fared against their rivals."""

    def __init__(self, corpus: Corpus, split: Callable[[str], Tokens], orders: int) -> None:
        self._corpus, self._split, self._orders = corpus, split, orders
        grams = Grams([split(text) for text in corpus.texts], orders)
        layers = {"good": corpus.good, "labelled": corpus.labelled, "merit": corpus.merit * corpus.labelled}
        spread = {name: grams.spread(weights) for name, weights in layers.items()}
        self._table = Table(grams.keys, grams.spread(corpus.row), corpus.height, spread)
        self._tokens = corpus.good @ (grams.lengths + 1) + 1

    def features(self, batch: Batch) -> Columns:
        grams = Grams([self._split(text) for text in batch.texts], self._orders)
        rows, columns = grams.spread(self._corpus.rows(batch.segments)[batch.segment]), self._table.columns(grams.keys)
        counts, labelled, merit = (self._table.elsewhere(name, rows, columns) for name in ("good", "labelled", "merit"))
        predicted = grams.position > 0

        def mean(values: Floats) -> Floats:
            return grams.mean(values[predicted], predicted)

        unigram = chance = (counts[:, 0] + UNSEEN) / self._tokens
        for n in range(1, self._orders):
            chance = (counts[:, n] + BACK_OFF * chance) / (np.roll(counts[:, n - 1], 1) + BACK_OFF)
        per_word = mean(np.log(chance))
        matches = np.column_stack([mean(np.minimum(counts[:, n], 1)) for n in range(self._orders)])
        return {
            "log_probability": per_word * (grams.lengths + 1),
            "perplexity": -per_word,
            "order_gain": per_word - mean(np.log(unigram)),
            "known_words": matches[:, 0],
            "match": matches.mean(axis=1),
            **{f"match_{n}": np.exp(np.log(matches[:, :n] + 0.02).mean(axis=1)) for n in range(3, self._orders + 1)},
            **{f"merit_{n + 1}": mean(merit[:, n] / (labelled[:, n] + NEUTRAL)) for n in range(MERIT_ORDERS)},
        }


class Shapes:
    """Keeps a text's commonest words and its punctuation, and of other words only their case and a common ending.

    A few hundred sentences are too few to learn words from, but enough to learn grammar and tidiness this way.
    """

    def __init__(self, corpus: Corpus) -> None:
        words = Counter(word for text in corpus.texts for word in folded(text))
        self._common = {word for word, _ in words.most_common(COMMON_WORDS)}
        endings = Counter(word[-2:] for word in words if len(word) > 3)
        self._endings = {ending for ending, _ in endings.most_common(COMMON_ENDINGS)}
        self._shape = lru_cache(maxsize=2**16)(self._of_token)

    def __call__(self, text: str) -> Tokens:
        return tuple(map(self._shape, tokenise(text)))

    def _of_token(self, token: str) -> str:
        word = token.casefold()
        if word in self._common or not token[0].isalnum():
            return token
        if token[0].isdigit():
            return "<0>"
        case = "AA" if token.isupper() else "Aa" if token[0].isupper() else "aa"
        return f"<{case}{word[-2:] if word[-2:] in self._endings else ''}>"
