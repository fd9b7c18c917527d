"""A fitted quality model: it scores translations, and is stored as JSON."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Any

import numpy as np

from ranking.quality.batch import Batch, Columns, group_means
from ranking.quality.catalogue import CONSENSUS
from ranking.quality.data import Floats, Ints, Segment
from ranking.quality.estimators import Predictor, predictor_from
from ranking.quality.features import Reader, Reading
from ranking.quality.ratings import Ratings
from ranking.quality.sampling import LabelKind, group_size, in_groups

# Raise it whenever features or their meaning change: a stored model of another format is refitted, not read.
FORMAT = 4


class OutdatedModel(ValueError):
    """The stored model is of another format, and must be fitted again."""


@dataclass(frozen=True)
class Scale:
    """What is usual in the calibration segments."""

    kind: LabelKind
    mean: float
    spread: float  # Of labels among one sentence's translations.
    log_letters: float
    log_letters_spread: float

    def lengths(self, source_letters: Floats) -> Floats:
        return np.clip((np.log(source_letters + 5) - self.log_letters) / self.log_letters_spread, -3, 3)

    def importance(self, source_letters: Floats) -> Floats:
        """BLEU counts words, so a long sentence matters more. Ballots and verdicts count sentences."""
        if self.kind != "references":
            return np.ones(len(source_letters))
        return np.minimum((source_letters + 5) / np.exp(self.log_letters), 4)

    def trust(self, quality: Floats) -> Floats:
        """How much weight to give the wording of a translation that is expected to be this good."""
        return np.exp(np.clip(0.8 * (quality - self.mean) / self.spread, -2, 1.2))


@dataclass(frozen=True)
class Outlook:
    """Where segments stand: the best score of each, and the features of that translation and of them all."""

    best: Floats
    features: Floats
    source_letters: Floats

    def of(self, rows: Sequence[int]) -> "Outlook":
        return Outlook(self.best[rows], self.features[rows], self.source_letters[rows])


@dataclass(frozen=True)
class Scorer:
    """Features to scores.

    A translation on its own is scored by `alone`. Among several, `level` says how good they are together and `pick`
    how much better each is than the rest, from how its features differ from theirs.
    """

    names: list[str]
    alone: Predictor
    level: Predictor
    pick: Predictor

    def scores(self, columns: Columns, groups: Ints, lengths: Floats) -> Floats:
        features = np.column_stack([columns[name] for name in self.names])
        means = group_means(features, groups)
        lead = self.pick.predict(features - means, lengths)
        together = self.level.predict(means, lengths) + lead - group_means(lead, groups)
        return np.where(np.bincount(groups)[groups] > 1, together, self.alone.predict(features, lengths))

    def summaries(self, columns: Columns, groups: Ints) -> Floats:
        """Each translation's row of `Outlook.features`, were it the best."""
        features = np.column_stack([columns[name] for name in self.names if name not in CONSENSUS])
        return np.hstack([features, group_means(features, groups)])


@dataclass(frozen=True)
class QualityModel:
    scale: Scale
    reader: Reader
    ratings: Ratings
    profiles: dict[str, dict[str, float]]  # By feature and worker; 0 is average.
    scorer: Scorer

    def score(self, segments: Sequence[Segment]) -> list[list[float]]:
        """The score of each segment's translations, from 0 to 1, given only that segment's own translations.

        A score is the label to expect had the sentence been of average difficulty, so scores of different segments
        can be compared. It moves when another translation of the segment arrives. References and labels are not read.
        The first call counts the model's corpus, which takes up to a few seconds: keep the model between batches.
        """
        groups = list(in_groups(segments, group_size(self.scale.kind)))
        in_turn = chain.from_iterable(self.assess(groups)[0] if groups else [])
        return [[next(in_turn) for _ in segment.candidates] for segment in segments]

    def assess(self, segments: Sequence[Segment]) -> tuple[list[list[float]], Outlook]:
        """The scores and the outlook of one or more segments that all have translations."""
        scores, summaries = [], []
        for start in range(0, len(segments), 500):  # Bounds memory.
            batch = Batch(segments[start : start + 500])
            columns = self.features(batch)
            values = self.scorer.scores(columns, batch.segment, self.scale.lengths(batch.source_letters))
            by_segment = np.split(np.round(squashed(values), 6), np.cumsum(batch.sizes)[:-1])
            best = batch.by_slot[:, 0] + [own.argmax() for own in by_segment]
            scores += [own.tolist() for own in by_segment]
            summaries.append(self.scorer.summaries(columns, batch.segment)[best])
        letters = np.array([len(segment.source) for segment in segments], dtype=float)
        return scores, Outlook(np.array([max(own) for own in scores]), np.vstack(summaries), letters)

    def features(self, batch: Batch) -> Columns:
        quality = np.array([self.ratings.of(candidate.worker).mean for candidate in batch.candidates])
        text = Reading(self.reader, batch, self.scale.trust(quality)).features()
        return text | worker_features(self.profiles, batch) | {"calibration": quality}

    def to_json(self) -> dict[str, Any]:
        """Plain values for `json.dumps`. They include the references, so never show them to workers."""
        parts = {name: asdict(getattr(self, name)) for name in ("scale", "ratings", "scorer")}
        return {"format": FORMAT, "reader": self.reader.to_json(), "profiles": self.profiles, **parts}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "QualityModel":
        if values.get("format") != FORMAT:
            raise OutdatedModel(f"This model has format {values.get('format')}, not {FORMAT}. Fit it again.")
        scorer = values["scorer"]
        return cls(
            Scale(**values["scale"]),
            Reader.from_json(values["reader"]),
            Ratings.from_json(values["ratings"]),
            values["profiles"],
            Scorer(scorer["names"], *(predictor_from(scorer[part]) for part in ("alone", "level", "pick"))),
        )


def worker_features(profiles: dict[str, dict[str, float]], batch: Batch) -> Columns:
    return {name: np.array([values.get(c.worker, 0.0) for c in batch.candidates]) for name, values in profiles.items()}


def squashed(scores: Floats) -> Floats:
    """Keep scores between 0 and 1 without making ties of those beyond: only the outer twentieths are bent."""
    inner = np.clip(scores, 0.05, 0.95)
    excess = scores - inner
    return inner + excess / (1 + np.abs(excess) / 0.05)
