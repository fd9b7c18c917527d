"""Turns translations into features."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ranking.quality.agreement import Agreement
from ranking.quality.alignment import Lexicon
from ranking.quality.batch import Batch, Columns
from ranking.quality.catalogue import COUNTRY, FEATURES
from ranking.quality.corpus import Corpus, Sample
from ranking.quality.data import Flags, Floats, Survey
from ranking.quality.language import SHAPE_ORDERS, WORD_ORDERS, NgramModel, Shapes
from ranking.quality.lookalikes import Lookalikes
from ranking.quality.neighbours import Neighbours
from ranking.quality.overlap import Overlap, OverlapWeights, Usage
from ranking.quality.phrasing import Phrasing, letter_runs
from ranking.quality.surface import surface_features
from ranking.quality.tokens import folded
from ranking.quality.vocabulary import vocabulary_features, word_frequencies

MAX_COUNTRIES = 4
MAX_YEARS = 40


class Tables:
    """All that is counted from a corpus. A model stores the corpus, which is far smaller, and counts on first use."""

    def __init__(self, samples: list[Sample]) -> None:
        corpus = Corpus(samples)
        self.words = NgramModel(corpus, folded, WORD_ORDERS)
        self.shapes = NgramModel(corpus, Shapes(corpus), SHAPE_ORDERS)
        self.lexicon = Lexicon(corpus)
        self.neighbours = Neighbours(corpus)
        self.usage = Usage(corpus)


@dataclass
class Reader:
    """What has been learnt about text, whoever wrote it."""

    samples: list[Sample]
    usual_ratio: float
    language: str
    phrasing: dict[str, Phrasing]
    overlap: OverlapWeights = field(default_factory=list)  # With references.
    lookalikes: Lookalikes | None = None  # Without them.

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.samples)

    def to_json(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in ("samples", "usual_ratio", "language", "overlap")}
        phrasing = {form: [model.buckets, model.weights] for form, model in self.phrasing.items()}
        return plain | {"phrasing": phrasing, "lookalikes": self.lookalikes and vars(self.lookalikes)}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Reader":
        return cls(
            [Sample(*sample) for sample in values["samples"]],
            values["usual_ratio"],
            values["language"],
            {form: Phrasing(*lists) for form, lists in values["phrasing"].items()},
            values["overlap"],
            values["lookalikes"] and Lookalikes(**values["lookalikes"]),
        )


class Reading:
    """The features of a batch's texts. `trust` is how far each text's author is heeded as a witness to the others."""

    def __init__(self, reader: Reader, batch: Batch, trust: Floats) -> None:
        self._reader, self.batch, self._trust = reader, batch, trust
        tables = reader.tables
        self._agreement = Agreement(batch)
        grams = self._agreement.grams
        aligned, by_word = tables.lexicon.align(batch)
        frequencies = word_frequencies(batch, reader.language)
        by_word |= {"frequency": frequencies - 5, "unknown": (frequencies == 0) * 1.0}
        cues = tables.usage.cues(batch, grams, tables.neighbours.mixtures(batch.segments))
        shapes = {f"shape_{name}": values for name, values in tables.shapes.features(batch).items()}
        self.fixed = {
            **tables.words.features(batch),
            **{name: values for name, values in shapes.items() if name in FEATURES},
            **surface_features(batch, reader.usual_ratio),
            **aligned,
            **vocabulary_features(grams, frequencies),
            **{form: model.predict(letter_runs(batch.texts, form)) for form, model in reader.phrasing.items()},
        }
        for name in ("similar", "document"):
            seen = (cues[f"{name}_crowd"][grams.is_word, :2] > 0).mean(axis=1)
            self.fixed[f"{name}_match"] = grams.mean(seen, grams.is_word)
        if reader.lookalikes:
            self.fixed["lookalikes"] = reader.lookalikes.predict(self.fixed, batch)
        by_text = [self.fixed[name] for name in ("length", "too_short", "too_long")]
        self.overlap = Overlap(self._agreement, cues, by_word, by_text)

    def features(self, slots: Flags | bool = True) -> Columns:
        """Each translation's features as they would be if, beside itself, only `slots` had been bought."""
        peers = self.batch.peers(slots)
        heed = peers * self._trust[self.batch.members]
        support = self._agreement.support(heed)
        columns = self.fixed | self._agreement.features(heed, support) | self._ranking(peers)
        if self._reader.overlap:
            columns |= self.overlap.features(self._reader.overlap, heed, support)
        return columns

    def _ranking(self, peers: Flags) -> Columns:
        """Ranks as departures from chance. Ballots compare all translations, so they count only once all are in."""
        sizes = self.batch.sizes[self.batch.segment]
        values = np.zeros((len(sizes), 3))
        for row in np.flatnonzero(peers.sum(axis=1) == sizes - 1):
            if ranks := self.batch.candidates[row].ranks:
                size = sizes[row]
                values[row] = ranks.average_rank - (size + 1) / 2, ranks.is_best - 1 / size, ranks.is_better - 0.5
        return dict(zip(("average_rank", "is_best", "is_better"), values.T, strict=True))


def survey_features(surveys: Mapping[str, Survey]) -> dict[str, dict[str, float]]:
    """By feature and worker, as departures from the average answer, so that no answer counts as average."""
    answers: dict[str, dict[str, float]] = {}
    for name in ("native_target", "native_source", "years_target", "years_source"):
        given = {worker: getattr(survey, name) for worker, survey in surveys.items()}
        answers[name] = {worker: min(float(value), MAX_YEARS) for worker, value in given.items() if value is not None}
    countries = {worker: survey.country for worker, survey in surveys.items() if survey.country}
    for country, _ in Counter(countries.values()).most_common(MAX_COUNTRIES):
        answers[COUNTRY + country] = {worker: float(countries.get(worker) == country) for worker in surveys}
    means = {name: sum(values.values()) / len(values) for name, values in answers.items() if values}
    return {name: {w: round(v - mean, 4) for w, v in answers[name].items()} for name, mean in means.items()}
