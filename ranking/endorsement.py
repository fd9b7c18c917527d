"""What a segment's ballots say about its translations: Gao's equations 5.2.1 to 5.2.4, and the ranking features."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

# A ranker who has met no control question yet is believed halfway.
UNTESTED_CONFIDENCE = 0.5


@dataclass(frozen=True)
class Ballot:
    """One ranker's answer, as translation ids by place, best first.

    Identical translations share a place. A pick has one place; translations that it leaves out tie for last.
    """

    places: tuple[frozenset[str], ...]
    confidence: float = 1.0

    def place(self, translation: str) -> int:
        return next((n for n, ids in enumerate(self.places) if translation in ids), len(self.places))


@dataclass(frozen=True)
class Ranks:
    """The ranking features of one translation (section 3.2.3)."""

    average_rank: float
    is_best: float
    is_better: float


def ranker_confidence(right: int, answered: int) -> float:
    """Equation 5.2.1: the share of control questions that a ranker got right."""
    return right / answered if answered else UNTESTED_CONFIDENCE


def endorsement(translation: str, ballots: Sequence[Ballot]) -> float:
    """Equation 5.2.3, over the real number of ballots: the confidence of those who put it first."""
    if not ballots:
        return 0.0
    return sum(ballot.confidence for ballot in ballots if ballot.place(translation) == 0) / len(ballots)


def translator_scores(endorsements: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Equation 5.2.2: each translator's mean, from (translator, endorsement) pairs."""
    by_translator = defaultdict(list)
    for translator, value in endorsements:
        by_translator[translator].append(value)
    return {translator: fmean(values) for translator, values in by_translator.items()}


def label(endorsed: float, translator_score: float) -> float:
    """Equation 5.2.4: half the translation's own endorsement, half its translator's score."""
    return (endorsed + translator_score) / 2


def labels(endorsements: Mapping[str, float], authors: Mapping[str, str]) -> dict[str, float]:
    """Equation 5.2.4 for many translations by id. One with no known author keeps its endorsement."""
    scores = translator_scores((authors[key], value) for key, value in endorsements.items() if authors.get(key))
    return {key: label(value, scores.get(authors.get(key, ""), value)) for key, value in endorsements.items()}


def ranks(translations: Sequence[str], ballots: Sequence[Ballot]) -> dict[str, Ranks]:
    """The ranking features of a segment's translations; none without ballots. A tie counts as half a win."""
    if not ballots:
        return {}
    rivals = len(translations) - 1
    result = {}
    for translation in translations:
        losses = fmean(_losses(translation, translations, ballot) for ballot in ballots)
        result[translation] = Ranks(
            average_rank=1 + losses,
            is_best=fmean(ballot.place(translation) == 0 for ballot in ballots),
            is_better=1 - losses / rivals if rivals else 0.5,
        )
    return result


def _losses(translation: str, translations: Sequence[str], ballot: Ballot) -> float:
    own = ballot.place(translation)
    others = [ballot.place(other) for other in translations if other != translation]
    return sum(place < own for place in others) + others.count(own) / 2
