"""The quality of a translation where it is known."""

from functools import lru_cache

from sacrebleu.metrics.bleu import BLEU

from ranking.quality.data import Segment
from ranking.quality.tokens import tokenise


@lru_cache(maxsize=16)
def _metric(references: tuple[str, ...]) -> BLEU:
    spaced = [[" ".join(tokenise(reference))] for reference in references]
    return BLEU(tokenize="none", smooth_method="add-k", effective_order=True, force=True, references=spaced)


@lru_cache(maxsize=2**14)
def sentence_bleu(text: str, references: tuple[str, ...]) -> float:
    """Cased BLEU from 0 to 1, add-one smoothed, on our own tokens so that it works in every script."""
    return min(1.0, float(_metric(references).corpus_score([" ".join(tokenise(text))], None).score) / 100)


def known_labels(segment: Segment) -> list[float]:
    """The labels of a labelled segment's translations. References outrank other labels."""
    if segment.references:
        return [sentence_bleu(candidate.text, tuple(segment.references)) for candidate in segment.candidates]
    return [candidate.label or 0.0 for candidate in segment.candidates]
