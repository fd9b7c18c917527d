"""Predicts, n-gram by n-gram, whether a professional would have written it too, and so a translation's BLEU.

A calibration sentence gives one label to a model of sentences, but a hundred to this one.
"""

import numpy as np
from scipy import sparse
from scipy.special import expit

from ranking.quality.agreement import BLEU_ORDERS, Agreement
from ranking.quality.batch import Batch, Columns
from ranking.quality.corpus import Corpus
from ranking.quality.data import MAX_TRANSLATIONS, Flags, Floats, Ints
from ranking.quality.ngrams import Grams, Table
from ranking.quality.tokens import tokenise

PENALTY = 3.0
NEWTON_STEPS = 5
# Weights by the number of peers, then by the n-gram's order.
OverlapWeights = list[list[list[float]]]


def _in_references(grams: Grams, names: Ints, is_reference: Flags) -> Flags:
    return np.bincount(names.ravel(), grams.spread(is_reference).ravel())[names] > 0


class Usage:
    """How each n-gram fared in other sentences: who wrote it, and whether references and peers agreed."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        grams = Grams([tokenise(text) for text in corpus.texts], BLEU_ORDERS)
        names = grams.names_within(corpus.row)
        confirmed = _in_references(grams, names, corpus.reference > 0)
        crowd, labelled = grams.spread(corpus.crowd), grams.spread(corpus.labelled)
        peers = grams.spread(np.bincount(corpus.row, corpus.crowd)[corpus.row]) - crowd
        agreeing = np.bincount(names.ravel(), crowd.ravel())[names] - crowd
        layers = {
            "reference": grams.spread(corpus.reference),
            "crowd": crowd,
            "confirmed": labelled * confirmed,
            "refuted": labelled * ~confirmed,
            "echoed": crowd * agreeing,
            "contested": crowd * np.maximum(peers - agreeing, 0),
        }
        self._table = Table(grams.keys, grams.spread(corpus.row), corpus.height, layers)

    def cues(self, batch: Batch, grams: Grams, mixtures: dict[str, sparse.csr_array]) -> Columns:
        """Arrays of one value for each position and order."""
        segment, columns = grams.spread(batch.segment), self._table.columns(grams.keys)
        rows = self._corpus.rows(batch.segments)[segment]
        cues = {}
        for layer in ("reference", "crowd", "confirmed", "refuted", "echoed", "contested"):
            cues[layer] = np.log(self._table.elsewhere(layer, rows, columns) + 0.2)
        for layer in ("reference", "crowd"):
            cues[f"any_{layer}"] = (cues[layer] > np.log(0.201)).astype(float)
        for name, floor in (("similar", 0.03), ("document", 0.2)):
            layers = ("reference", "crowd", "refuted")
            for layer, counts in zip(layers, self._table.mixed(layers, mixtures[name], segment, columns), strict=True):
                cues[f"{name}_{layer}"] = np.log1p(counts / floor)
        return cues


class Overlap:
    """One logistic regression for each order, where each also hears the verdict on the shorter n-grams inside."""

    def __init__(self, agreement: Agreement, cues: Columns, by_word: Columns, by_text: list[Floats]) -> None:
        self._agreement = agreement
        self._grams = grams = agreement.grams
        self._wholes = [grams.whole(n + 1) for n in range(BLEU_ORDERS)]
        self._familiar = cues["crowd"]
        self._fixed = []
        for n, whole in enumerate(self._wholes):
            columns = [cue[:, n] for cue in cues.values()]
            columns += [_window(values, n + 1) / (n + 1) for values in by_word.values()]
            columns += [values[grams.text] for values in by_text]
            columns += [grams.position == n + 1, grams.position == grams.lengths[grams.text], np.ones(len(whole))]
            self._fixed.append(np.array([column[whole] for column in columns], dtype=np.float32).T)

    def fit(self, batch: Batch, trust: Floats) -> OverlapWeights:
        """Learn from a batch with references, once for each number of peers that a live segment can have."""
        references = [(n, text) for n, segment in enumerate(batch.segments) for text in segment.references]
        both = Grams([tokenise(text) for text in batch.texts + [text for _, text in references]], BLEU_ORDERS)
        names = both.names_within(np.append(batch.segment, [n for n, _ in references]))
        hits = _in_references(both, names, np.arange(len(both.lengths)) >= len(batch.texts))[: len(self._grams.text)]
        steps_away = (np.arange(batch.width) - batch.slot[:, None]) % batch.sizes[batch.segment][:, None]
        fitted = []
        for peers in range(MAX_TRANSLATIONS):
            heed = batch.peers(steps_away <= peers) * trust[batch.members]
            support, by_order = self._agreement.support(heed), []
            log_chances: list[Floats] = []
            for n, whole in enumerate(self._wholes):
                inputs = np.hstack([self._fixed[n], self._varying(n, heed, support, log_chances)])
                weights = _logistic(inputs, hits[whole, n])
                log_chances.append(self._log_chances(n, inputs @ weights))
                by_order.append(weights.tolist())
            fitted.append(by_order)
        return fitted

    def features(self, fitted: OverlapWeights, heed: Floats, support: Floats) -> Columns:
        grams = self._grams
        peers = np.minimum((heed > 0).sum(axis=1), len(fitted) - 1)[grams.text]
        log_chances: list[Floats] = []
        features, smoothed = {}, []
        for n, whole in enumerate(self._wholes):
            weights, known = np.array([by_order[n] for by_order in fitted], np.float32).T, self._fixed[n].shape[1]
            logits = self._fixed[n] @ weights[:known] + self._varying(n, heed, support, log_chances) @ weights[known:]
            log_chances.append(self._log_chances(n, logits[np.arange(len(logits)), peers[whole]]))
            expected, count = grams.total(np.exp(log_chances[n][whole]), whole), np.maximum(grams.lengths - n, 0)
            features[f"expected_{n + 1}"] = expected / np.maximum(count, 1)
            smoothed.append((expected + (1 if n else 0.01)) / (count + 1))
        return features | {"expected_bleu": np.exp(np.log(smoothed).mean(axis=0))}

    def _varying(self, n: int, heed: Floats, support: Floats, log_chances: list[Floats]) -> np.ndarray:
        """The inputs that depend on which peers have been bought."""
        whole = self._wholes[n]
        at = np.flatnonzero(whole)
        total = heed.sum(axis=1)[self._grams.text[at]] + 1e-9
        backing, familiar = support[at, n], self._familiar[at, n]
        share, backed = backing / total, backing > 0
        columns = [
            share,
            backed,
            np.sqrt(backing),
            np.sqrt(np.abs(total - backing)),
            share * familiar,
            backed * familiar,
        ]
        if n:
            left, right = log_chances[n - 1][at - 1], log_chances[n - 1][at]
            columns += [np.minimum(left, right), np.maximum(left, right), _window(log_chances[0], n + 1)[at]]
        else:
            pairs = (support[at, 1] + support[at + 1, 1]) / total
            columns += [pairs, self._familiar[at, 1] + self._familiar[at + 1, 1]]
        return np.array(columns, dtype=np.float32).T

    def _log_chances(self, n: int, logits: Floats) -> Floats:
        values = np.zeros(len(self._grams.text))
        values[self._wholes[n]] = np.log(expit(logits) + 1e-6)
        return values


def _window(values: Floats, size: int) -> Floats:
    """The sum of the `size` values that end at each position."""
    return np.convolve(values, np.ones(size))[: len(values)]


def _logistic(inputs: np.ndarray, outcomes: Flags) -> np.ndarray:
    weights = np.zeros(inputs.shape[1], dtype=np.float32)
    for _ in range(NEWTON_STEPS):
        chance = expit(inputs @ weights)
        # The floor on the curvature keeps a step short where the outcomes can be told apart perfectly.
        scaled = inputs * np.sqrt(chance * (1 - chance) + 0.005)[:, None]
        curvature = scaled.T @ scaled + PENALTY * np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (outcomes - chance) - PENALTY * weights)
    return weights
