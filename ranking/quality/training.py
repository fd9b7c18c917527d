"""Fits a quality model so that training matches use.

Each calibration segment is seen as it would look after every possible set of purchases, and nothing that goes into
its features was learnt from its own labels.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ranking.quality.agreement import edit_rate, pairwise
from ranking.quality.batch import Batch, Columns, group_means, stacked
from ranking.quality.catalogue import AVERAGED, CONSENSUS, FAMILIES, feature
from ranking.quality.corpus import Sample
from ranking.quality.data import MAX_TRANSLATIONS, Evidence, Flags, Floats, Ints
from ranking.quality.estimators import ESTIMATORS, Problem, fit_linear
from ranking.quality.features import Reader, Reading, survey_features
from ranking.quality.labels import known_labels
from ranking.quality.lookalikes import fit_lookalikes
from ranking.quality.model import QualityModel, Scale, Scorer, squashed, worker_features
from ranking.quality.phrasing import FORMS, fit_phrasing, letter_runs
from ranking.quality.ratings import Effects, Ratings, as_ratings, numbered, separate, still_current
from ranking.quality.rehearsal import Rehearsal, every_view
from ranking.quality.sampling import group_size, in_groups, latest_of_each_worker, select
from ranking.quality.surface import length_ratios

FOLDS = 8
# A worker's averages start from this many imagined average translations.
AVERAGE_PRIOR = 3
PLAIN_EMPHASIS = 2.0


class Study:
    """The costly part of a fit, which all estimators and feature families share. Raises `TooLittleEvidence`."""

    def __init__(self, evidence: Evidence) -> None:
        chosen = select(evidence)
        size = group_size(chosen.kind)
        self.calibration_segments = len(chosen.labelled)
        self._batch = batch = Batch(list(in_groups(chosen.labelled, size)))
        self._others = Batch(list(in_groups(chosen.others, size)))
        self._recent = Batch(latest_of_each_worker(chosen.others))
        self._workers, self._worker = numbered(c.worker for c in batch.candidates + self._recent.candidates)
        self._sentence = numbered(batch.segments[n].source for n in batch.segment.tolist())[1]
        # In a cycles campaign, references teach language but verdicts stay the labels.
        judged = batch.segments if chosen.kind == "references" else [replace(s, references=()) for s in batch.segments]
        self._labels = np.array([label for segment in judged for label in known_labels(segment)])

        usual = self._labels.mean() if size == 1 else group_means(self._labels, self._sentence)
        merit, letters = self._labels - usual, np.log(batch.source_letters + 5)
        numbers = self._labels.mean(), merit.std() + 1e-3, letters.mean(), letters.std() + 0.05
        self.scale = Scale(chosen.kind, *map(float, numbers))
        self._lengths = self.scale.lengths(batch.source_letters)
        self._importance = self.scale.importance(batch.source_letters)
        self._importance /= self._importance.mean()

        everything = np.ones(len(self._worker), dtype=bool)
        effects, quality = self._rate(np.zeros(len(self._workers)), everything)
        self._targets = self._labels - (0 if size == 1 else effects.ease[self._sentence])
        self._ratings = self._as_ratings(effects)
        reading = self._read(
            merit / self.scale.spread, self.scale.trust(quality), chosen.target_text, evidence.target_language
        )
        self._views = every_view(reading)
        self._profile(evidence, reading)

    def model(self, estimator: str = "linear", families: Collection[str] = FAMILIES) -> QualityModel:
        scorer = self._scorer(estimator, families, np.ones(len(self._labels), dtype=bool))
        return QualityModel(self.scale, self._reader, self._ratings, self._profiles, scorer)

    def rehearse(self, estimator: str = "linear") -> Rehearsal:
        """Fit on each half of the calibration segments in turn, and score the other half."""
        batch, views = self._batch, self._views
        values = np.zeros(len(views.text))
        for half in (0, 1):
            held = self._sentence % 2 == half
            scorer = self._scorer(estimator, FAMILIES, ~held if not held.all() else held)
            scores = squashed(scorer.scores(views.columns, views.group, self._lengths[views.text]))
            values = np.where(held[views.text], scores, values)
        rows = np.full((len(batch.segments), 2**batch.width, batch.width), -1)
        rows[batch.segment[views.text], views.bought, batch.slot[views.text]] = np.arange(len(values))
        return Rehearsal(
            np.append(values, -np.inf)[rows],
            rows,
            scorer.summaries(views.columns, views.group),
            np.append(self._labels, np.nan)[batch.by_slot],
            np.append(self._quality, np.nan)[batch.by_slot],
            batch.source_letters[batch.by_slot[:, 0]],
        )

    def _rate(self, hints: Floats, current: Flags) -> tuple[Effects, Floats]:
        """Workers' effects, and the quality to expect of each labelled translation, judged without its own label."""
        count = len(self._labels)
        worker, weights = self._worker[:count], np.sqrt(self._importance) * np.where(current[:count], 1, 1e-6)

        def effects_from(rows: Flags) -> Effects:
            return separate(worker[rows], self._sentence[rows], self._labels[rows], weights[rows], hints)

        effects = effects_from(np.ones(count, dtype=bool))
        quality = effects.quality[worker]
        for fold in range(FOLDS):
            held = self._sentence % FOLDS == fold
            if held.any() and not held.all():
                unseen = effects_from(~held).quality
                # Were the fold's own shift of the mean left in, it would betray the fold's labels.
                shift = (unseen - effects.quality)[worker].mean()
                quality[held] = unseen[worker[held]] - shift
        return effects, quality

    def _read(self, merit: Floats, trust: Floats, target_text: list[str], language: str) -> Reading:
        batch = self._batch
        weights = trust if self.scale.kind == "references" else self.scale.trust(self._labels)
        expected = np.array([self._ratings.of(candidate.worker).mean for candidate in self._others.candidates])
        samples = [Sample(line, reference=0.25) for line in target_text]
        samples += _samples(batch, weights, merit) + _samples(self._others, self.scale.trust(expected), None)
        self._reader = Reader(samples, float(np.median(length_ratios(batch))), language, {})
        reading = Reading(self._reader, batch, trust)
        for form in FORMS:
            runs = letter_runs(batch.texts, form)
            self._reader.phrasing[form], reading.fixed[form] = fit_phrasing(runs, merit, batch.segment, self._sentence)
        if self.scale.kind == "references":
            self._reader.overlap = reading.overlap.fit(batch, trust)
        else:
            self._reader.lookalikes, unseen = fit_lookalikes(reading.fixed, batch, merit, self._sentence)
            reading.fixed["lookalikes"] = unseen
        return reading

    def _profile(self, evidence: Evidence, reading: Reading) -> None:
        """Learn about workers from their texts too, labelled or not, and add what is known of them to the views."""
        parts = [reading.features(False)]
        for start in range(0, len(self._recent.segments), 500):  # Bounds memory.
            part = Batch(self._recent.segments[start : start + 500])
            parts.append(Reading(self._reader, part, np.ones(len(part.texts))).features())
        alone = stacked(parts)
        scores = self._text_scores(alone)
        current = self._current(evidence, scores)
        worker = self._worker[current]
        effects, self._quality = self._rate(self._averages(scores[current], worker), current)
        self._ratings = self._as_ratings(effects)

        self._profiles = survey_features(evidence.surveys)
        for name in AVERAGED:
            averages = self._edit_rates() if name == "edit_rate" else self._averages(alone[name][current], worker)
            self._profiles[f"worker_{name}"] = {w: float(v) for w, v in zip(self._workers, averages, strict=True) if w}
        columns = worker_features(self._profiles, self._batch) | {"calibration": self._quality}
        self._views.columns.update({name: values[self._views.text] for name, values in columns.items()})

    def _text_scores(self, alone: Columns) -> Floats:
        """How good the labelled and the recent translations look, judged by their text and nothing else."""
        names = [name for name in alone if feature(name).family in ("sentence", "bilingual")]
        features, count = np.column_stack([alone[name] for name in names]), len(self._labels)
        context = self._importance, self._lengths, np.arange(count), self._sentence
        predictor = fit_linear(Problem(features[:count], self._targets, *context, _emphasis(names)))
        return predictor.predict(features, np.append(self._lengths, self.scale.lengths(self._recent.source_letters)))

    def _current(self, evidence: Evidence, scores: Floats) -> Flags:
        """Which translations still tell how their author works now."""
        age = {segment.id: n for n, segment in enumerate(evidence.segments)}
        ages = [age[batch.segments[n].id] for batch in (self._batch, self._recent) for n in batch.segment.tolist()]
        order, count = np.argsort(ages, kind="stable"), len(self._labels)
        current = np.empty(len(order), dtype=bool)
        current[order] = still_current(self._worker[order], scores[order])
        current[:count] &= still_current(self._worker[:count], self._targets)
        return current | np.array([not name for name in self._workers])[self._worker]

    def _as_ratings(self, effects: Effects) -> Ratings:
        written = Counter(candidate.worker for candidate in self._batch.candidates + self._others.candidates)
        return as_ratings(self._workers, effects, np.array([written[name] for name in self._workers]))

    def _edit_rates(self) -> Floats:
        """How far each worker's edit rate to other translations is above the mean."""
        numbers, pairs = {name: n for n, name in enumerate(self._workers)}, []
        for batch in (self._batch, self._others):
            peers = batch.peers().sum(axis=1)
            rates = pairwise(batch, edit_rate).sum(axis=1) / np.maximum(peers, 1)
            authors = (numbers.get(candidate.worker) for candidate in batch.candidates)
            pairs += [(n, rate) for n, rate, some in zip(authors, rates, peers, strict=True) if some and n is not None]
        worker, rates = np.array(pairs).reshape(-1, 2).T
        return self._averages(rates, worker.astype(np.int64))

    def _averages(self, values: Floats, worker: Ints) -> Floats:
        """How far each worker's values are above the mean."""
        excess, count = values - values.sum() / max(1, len(values)), len(self._workers)
        return np.bincount(worker, excess, count) / (np.bincount(worker, minlength=count) + AVERAGE_PRIOR)

    def _scorer(self, estimator: str, families: Collection[str], texts: Flags) -> Scorer:
        views = self._views
        # Endorsement labels are made from the ballots, so ranks would only hand them back.
        allowed = set(families) - (set() if self.scale.kind == "references" else {"ranking"})
        names = [name for name in views.columns if feature(name).family in allowed]
        features, targets = np.column_stack([views.columns[name] for name in names]), self._targets[views.text]
        feature_means, target_means = group_means(features, views.group), group_means(targets, views.group)

        def problem(inputs: Floats, outputs: Floats, rows: Flags, share: float) -> Problem:
            text = views.text[rows]
            weights = self._importance[text] * views.share[rows] * share
            context = self._lengths[text], views.group[rows], self._sentence[text]
            return Problem(inputs[rows], outputs[rows], weights, *context, _emphasis(names))

        has_peers, used = views.columns["peers"] > 0, texts[views.text]
        # MERT can only order rivals.
        regression = fit_linear if estimator == "mert" else ESTIMATORS[estimator]
        alone = regression(problem(features, targets, used & ~has_peers, 1))
        if not (rivals := used & has_peers).any():
            return Scorer(names, alone, alone, alone)
        leaders = rivals & np.append(True, np.diff(views.group) != 0)
        level = fit_linear(problem(feature_means, target_means, leaders, 1))
        contrasts = problem(features - feature_means, targets - target_means, rivals, 1 / 3)
        plain = np.array([PLAIN_EMPHASIS * (name in (*CONSENSUS, "calibration")) for name in names])
        pick = ESTIMATORS[estimator](replace(contrasts, plain_emphasis=plain))
        return Scorer(names, alone, level, pick)


def _emphasis(names: list[str]) -> Floats:
    return np.array([feature(name).emphasis for name in names])


def _samples(batch: Batch, trust: Floats, merit: Floats | None) -> list[Sample]:
    share, samples = 1 / MAX_TRANSLATIONS, []
    for n, text in enumerate(batch.texts):
        segment = batch.segments[batch.segment[n]]
        judged = () if merit is None else (share, round(float(merit[n]), 3))
        samples.append(Sample(text, segment.source, segment.document, 0, round(float(trust[n]) * share, 3), *judged))
    for segment in {segment.id: segment for segment in batch.segments}.values():
        references = segment.references
        samples += [Sample(text, segment.source, segment.document, 1 / len(references)) for text in references]
    return samples
