"""What a glance shows: length, case, punctuation, numbers."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache
from statistics import fmean

import numpy as np
import regex

from ranking.quality.batch import Batch, Columns
from ranking.quality.data import Floats
from ranking.quality.tokens import folded

_ENDING = regex.compile(r"\p{Sentence_Terminal}[\p{P}\s]{0,5}$")
_NO_SPACE_AFTER = regex.compile(r"[,.;:)،]\p{L}|\p{L}\(")
_SPACE_BEFORE = regex.compile(r"\s[,.;:)،]")
_COMMA = regex.compile(r"[,،] |[、，]")
_NUMBER = regex.compile(r"\d+")


def _numbers(text: str) -> set[tuple[int, ...]]:
    """By the value of their digits, so that ۲۰ is 20."""
    return {tuple(unicodedata.digit(digit, 0) for digit in number) for number in _NUMBER.findall(text)}


def _title_case(text: str) -> float:
    return 0 if text.isupper() else fmean([word[0].isupper() for word in text.split()[1:]] or [0])


_MEASURES: dict[str, Callable[[str, str], float]] = {
    "length": lambda text, _: np.log1p(len(folded(text))),
    "word_length": lambda text, _: min(12, len(text) / (len(folded(text)) + 1)),
    "repetition": lambda text, _: 1 - (len(set(folded(text))) + 1) / (len(folded(text)) + 1),
    "capital_first": lambda text, _: text[:1].isupper(),
    "all_capitals": lambda text, _: text.isupper(),
    "no_capitals": lambda text, _: text.islower(),
    "title_case": lambda text, _: _title_case(text),
    "full_stop": lambda text, _: bool(_ENDING.search(text)),
    "ends_like_source": lambda text, source: bool(_ENDING.search(text)) == bool(_ENDING.search(source)),
    "commas": lambda text, _: min(3, len(_COMMA.findall(text))),
    "missing_spaces": lambda text, _: min(2, len(_NO_SPACE_AFTER.findall(text))),
    "stray_spaces": lambda text, _: min(2, len(_SPACE_BEFORE.findall(text)) + text.count("  ")),
    "lost_numbers": lambda text, source: bool(_numbers(source) - _numbers(text)),
    "copied": lambda text, source: len(set(folded(text)) & set(folded(source))) / (len(set(folded(text))) + 1),
}


@lru_cache(maxsize=2**14)
def _measure(text: str, source: str) -> tuple[float, ...]:
    return tuple(float(measure(text, source)) for measure in _MEASURES.values())


def length_ratios(batch: Batch) -> Floats:
    """The log of each translation's length over its source's, in characters."""
    return np.log((np.array([len(text) for text in batch.texts]) + 5) / (batch.source_letters + 5))


def surface_features(batch: Batch, usual_ratio: float) -> Columns:
    rows = [_measure(c.text, segment.source) for segment in batch.segments for c in segment.candidates]
    excess = np.clip(length_ratios(batch) - usual_ratio, -2, 2)
    return {
        "too_short": np.maximum(-excess, 0),
        "too_long": np.maximum(excess, 0),
        "length_error": excess**2,
        **dict(zip(_MEASURES, np.array(rows).T, strict=True)),
    }
