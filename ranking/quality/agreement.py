"""How a translation compares with the others bought for its segment."""

from collections.abc import Callable

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein

from ranking.quality.batch import Batch, Columns
from ranking.quality.data import Floats, Segment
from ranking.quality.ngrams import Grams
from ranking.quality.tokens import folded, tokenise

BLEU_ORDERS = 4
MAX_LETTERS = 2000


def likeness(first: str, second: str) -> float:
    return Indel.normalized_similarity(first[:MAX_LETTERS].casefold(), second[:MAX_LETTERS].casefold())


def edit_rate(first: str, second: str) -> float:
    """Word edits over the longer length. Unlike TER it knows no shifts, and is two hundred times quicker."""
    return Levenshtein.normalized_distance(folded(first), folded(second))


def consensus(segment: Segment) -> list[float]:
    """Each translation's mean likeness to the others: the best guess at quality that needs no model."""
    texts = [candidate.text for candidate in segment.candidates]
    return [(sum(likeness(text, other) for other in texts) - 1) / max(1, len(texts) - 1) for text in texts]


def pairwise(batch: Batch, measure: Callable[[str, str], float]) -> Floats:
    """A symmetric measure between each translation and each of its `members`; 0 with itself."""
    values = np.zeros(batch.members.shape)
    ones, slots = np.nonzero(batch.members > np.arange(len(batch.texts))[:, None])
    others = batch.members[ones, slots]
    measured = [measure(batch.texts[one], batch.texts[other]) for one, other in zip(ones, others, strict=True)]
    values[ones, slots] = values[others, batch.slot[ones]] = measured
    return values


class Agreement:
    """Compares all pairs once. `weights[i, slot]` then says how far to heed each peer: 0 for one not yet bought."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self.grams = grams = Grams([tokenise(text) for text in batch.texts], BLEU_ORDERS)
        names = grams.names_within(batch.segment)
        holders = np.zeros((names.max() + 1, batch.width), dtype=bool)
        holders[names, grams.spread(batch.slot)] = True
        self._held = holders[names]
        self._edits, self._likeness = pairwise(batch, edit_rate), pairwise(batch, likeness)

    def support(self, weights: Floats) -> Floats:
        """For each position and order, the weight of the peers that have that n-gram too."""
        return np.asarray(np.einsum("pos,ps->po", self._held, weights[self.grams.text]))

    def features(self, weights: Floats, support: Floats) -> Columns:
        grams, total = self.grams, weights.sum(axis=1) + 1e-9
        shares, peers = weights / total[:, None], (weights > 0).sum(axis=1)
        peer_length = (grams.lengths[self._batch.members] * shares).sum(axis=1)
        excess = np.log((grams.lengths + 2) / (peer_length + 2)) * (peers > 0)
        features = {
            "peers": np.minimum(peers, 3).astype(float),
            "edit_rate": (self._edits * shares).sum(axis=1),
            "likeness": (self._likeness * shares).sum(axis=1),
            "closest_likeness": (self._likeness * (weights > 0)).max(axis=1),
            "shorter_than_peers": np.maximum(-excess, 0),
            "longer_than_peers": np.maximum(excess, 0),
        }
        plain = (self._likeness * (weights > 0)).sum(axis=1)
        ahead = np.sign(np.round(plain[:, None] - plain[self._batch.members], 9)) * (weights > 0)
        lone_words = grams.total(support[grams.is_word, 0] == 0, grams.is_word)
        features["likeness_place"] = ahead.sum(axis=1) / np.maximum(peers, 1)
        features["most_alike"] = (ahead.min(axis=1) >= 0) * (peers > 1) * 1.0
        features["no_lone_word"] = (lone_words == 0) * (peers > 0) * 1.0
        for n in range(BLEU_ORDERS):
            whole = grams.whole(n + 1)
            shared = grams.total(support[whole, n], whole) / total
            features[f"shared_{n + 1}"] = shared / np.maximum(grams.lengths - n, 1)
            features[f"recalled_{n + 1}"] = shared / (peer_length + 1)
        return features
