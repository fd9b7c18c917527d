"""IBM Model 1: which target words translate which source words."""

from collections.abc import Sequence

import numpy as np

from ranking.quality.batch import Batch, Columns
from ranking.quality.corpus import Corpus
from ranking.quality.data import Floats, Ints
from ranking.quality.ngrams import Grams, Table, joined, ranges
from ranking.quality.tokens import folded, stems

ROUNDS = 5
# Keeps a rare source word from claiming every word that it happened to meet.
RARE_WORD_DAMPING = 2.0
NEGLIGIBLE = 0.003


class _Links:
    """Every distinct target word of a sentence's translations, paired with each of its source words.

    The start mark of the source stands for Model 1's empty word.
    """

    def __init__(self, sources: Sequence[str], texts: Sequence[str], sentence: Ints) -> None:
        source = Grams([tuple(dict.fromkeys(stems(text))) for text in sources], 1)
        self.grams = grams = Grams([folded(text) for text in texts], 1)
        in_sentence = joined(grams.keys[:, 0], sentence[grams.text])
        _, first, self.word_at = np.unique(in_sentence, return_index=True, return_inverse=True)
        word_sentence = sentence[grams.text[first]]
        self.fan = source.lengths[word_sentence] + 1
        self.starts = np.cumsum(self.fan) - self.fan
        self.word = np.repeat(np.arange(len(first)), self.fan)
        self.sentence = word_sentence[self.word]
        self.source_at = ranges(np.flatnonzero(source.position == 0)[word_sentence], self.fan)
        self.source = source
        self.keys = joined(source.keys[self.source_at, 0], grams.keys[first, 0][self.word])


class Lexicon:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        links = _Links(corpus.sources, corpus.texts, corpus.row)
        has_source = np.array([bool(source) for source in corpus.sources])[corpus.row]
        weight = np.bincount(links.word_at, (corpus.good * has_source)[links.grams.text] * links.grams.is_word)
        pair = np.unique(links.keys, return_inverse=True)[1]
        source = np.unique(links.source.keys[:, 0], return_inverse=True)[1][links.source_at]
        chance = np.ones(len(pair))
        for _ in range(ROUNDS):
            counts = chance * (weight / (np.bincount(links.word, chance) + 1e-12))[links.word]
            chance = np.bincount(pair, counts)[pair] / (np.bincount(source, counts) + RARE_WORD_DAMPING)[source]
        kept = counts > NEGLIGIBLE
        self._pairs = Table(links.keys[kept], links.sentence[kept], corpus.height, {"count": counts[kept]})
        totals = np.bincount(links.source_at, counts, len(links.source.text)).astype(float)
        self._sources = Table(links.source.keys[:, 0], links.source.text, corpus.height, {"count": totals})

    def align(self, batch: Batch) -> tuple[Columns, Columns]:
        """Features of each translation, and how well the source explains the word at each position."""
        links = _Links([segment.source for segment in batch.segments], batch.texts, batch.segment)
        chance = self._chances(links, self._corpus.rows(batch.segments))
        grams, words = links.grams, links.grams.is_word
        best = np.maximum.reduceat(chance, links.starts)[links.word_at]
        total = np.add.reduceat(chance, links.starts)
        log_total = np.log(total + NEGLIGIBLE)[links.word_at]
        features = {
            "alignment": grams.mean(best[words], words),
            "alignment_log": grams.mean(log_total[words], words),
            "coverage": self._coverage(links, total) / (links.source.lengths[batch.segment] + 1),
        }
        return features, {"best_link": np.sqrt(best), "all_links": log_total}

    def _chances(self, links: _Links, rows: Ints) -> Floats:
        pairs = self._pairs.elsewhere("count", rows[links.sentence], self._pairs.columns(links.keys))
        columns = self._sources.columns(links.source.keys[:, 0])
        sources = self._sources.elsewhere("count", rows[links.source.text], columns)
        return np.maximum(pairs, 0) / (sources[links.source_at] + 0.5)

    @staticmethod
    def _coverage(links: _Links, total: Floats) -> Floats:
        """How much of the source each translation accounts for. A repeated word counts once."""
        grams = links.grams
        first = np.zeros(len(grams.text), dtype=bool)
        first[np.unique(grams.text * len(total) + links.word_at, return_index=True)[1]] = True
        first &= grams.is_word
        return grams.total(np.sqrt(total[links.word_at[first]]), first)
