"""Buy recorded translations as a `best-of` campaign would, and keep the best of each item."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from lab.options import number_between
from lab.replay.files import Outcome, ReplayError, write_outcomes
from lab.replay.recorded import read_recorded
from policies.translations.asking import best_first
from policies.translations.deciding import DEFAULT_DELTA, DEFAULT_PER_ITEM, POLICIES, Decision, Funds, Rules, decide
from policies.translations.fitting import Fitted, fit, refit_due
from ranking.quality.data import MAX_TRANSLATIONS, Candidate, Evidence, Segment
from ranking.quality.estimators import ESTIMATORS
from ranking.quality.sampling import TooLittleEvidence

# Segments under way at a time.
BATCH = 150


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--policy", choices=POLICIES, default="adaptive")
    parser.add_argument(
        "--delta",
        type=number_between(0.5, 1),
        help=f"threshold: the share of the quality of buying everything to keep (default {DEFAULT_DELTA})",
    )
    parser.add_argument(
        "--per-item",
        type=number_between(1, MAX_TRANSLATIONS),
        help=f"adaptive: translations to buy for an item, on average (default {DEFAULT_PER_ITEM})",
    )
    parser.add_argument("--estimator", choices=list(ESTIMATORS), default="linear")
    parser.add_argument("--target-text", type=Path, help="good text in the target language, a sentence a line")
    parser.add_argument("--source", help="the source language; accepted, but the model needs only the files")
    parser.add_argument("--target", default="en", help="the target language, for its word frequencies (default en)")


def run(options: Namespace) -> str:
    for option, policy in (("delta", "threshold"), ("per_item", "adaptive")):
        if getattr(options, option) is not None and options.policy != policy:
            raise ReplayError(f"--{option.replace('_', '-')} goes with --policy {policy}.")
    known, offered = read_recorded(options.answers, options.known, options.workers, options.target_text)
    known = replace(known, target_language=options.target)
    rules = Rules(options.policy, options.delta or DEFAULT_DELTA)
    replay = Replay(known, offered, rules, options.per_item or DEFAULT_PER_ITEM, options.estimator)
    outcomes = replay.run()
    write_outcomes(options.out, outcomes)
    bought, on_offer = sum(len(o.bought) for o in outcomes), sum(len(segment.candidates) for segment in offered)
    summary = f"{len(outcomes)} items: bought {bought} of {on_offer} translations, {bought / len(outcomes):.2f} each."
    return " ".join([summary, *replay.notes])


class Replay:
    """A campaign whose calibration is done, and whose workers offer the recorded translations.

    An offer's text is read only once it has been bought. Given a `frozen` model, it fits none of its own.
    """

    def __init__(
        self,
        known: Evidence,
        offered: list[Segment],
        rules: Rules,
        per_item: float = DEFAULT_PER_ITEM,
        estimator: str = "linear",
        frozen: Fitted | None = None,
    ) -> None:
        self._known, self._rules, self._per_item, self._estimator = known, rules, per_item, estimator
        self._offers = {segment.id: list(segment.candidates) for segment in offered}
        self._segments = {segment.id: replace(segment, candidates=()) for segment in offered}
        self._started: dict[str, None] = {}
        self._settled: dict[str, Decision] = {}
        self._extra = 0
        self._fitted, self._learns = frozen, frozen is None
        self._fitted_at = 0
        self.notes: list[str] = []

    def run(self) -> list[Outcome]:
        if self._learns:
            self._refit()
        items = list(self._segments)
        for start in range(0, len(items), BATCH):
            if self._learns and self._fitted and self._refit_due():
                self._refit()
            under_way = items[start : start + BATCH]
            while under_way:
                under_way = self._buy_and_decide(under_way)
        return [
            Outcome(item, self._settled[item].best or "", [candidate.id for candidate in segment.candidates])
            for item, segment in self._segments.items()
        ]

    def _buy_and_decide(self, items: list[str]) -> list[str]:
        """Buy one translation for each item. Returns those that want another."""
        for item in items:
            self._buy(item)
        if self._rules.policy == "fixed":  # Nothing depends on a score until the last translation is in.
            unfinished = [item for item in items if self._has_room(item)]
            ready = [item for item in items if not self._has_room(item)]
        else:
            unfinished, ready = [], items
        funds = Funds.planned(
            segments=len(self._segments),
            open_segments=len(self._segments) - len(self._settled),
            extra_bought=self._extra,
            per_item=self._per_item,
        )
        upcoming = {item: self._next_offer(item).worker if self._offers[item] else None for item in ready}
        segments = [self._segments[item] for item in ready]
        decisions = decide(self._fitted, segments, replace(self._rules, funds=funds), upcoming)
        for item, decision in zip(ready, decisions, strict=True):
            if decision.buy:
                unfinished.append(item)
            else:
                self._settled[item] = decision
        return unfinished

    def _has_room(self, item: str) -> bool:
        return bool(self._offers[item]) and len(self._segments[item].candidates) < self._rules.max_translations

    def _buy(self, item: str) -> None:
        offer, segment = self._next_offer(item), self._segments[item]
        self._offers[item].remove(offer)
        self._segments[item] = replace(segment, candidates=(*segment.candidates, offer))
        self._extra += bool(segment.candidates)
        self._started[item] = None

    def _next_offer(self, item: str) -> Candidate:
        offers = self._offers[item]
        if self._rules.policy != "adaptive" or not self._fitted:
            return offers[0]
        workers = [offer.worker for offer in offers]
        return offers[workers.index(best_first(self._fitted.quality.ratings, workers)[0])]

    def _translations(self) -> int:
        return sum(len(segment.candidates) for segment in self._known.segments) + len(self._started) + self._extra

    def _refit_due(self) -> bool:
        labelled = len(self._known.segments)
        return refit_due(
            labelled_then=labelled,
            labelled_now=labelled,
            translations_then=self._fitted_at,
            translations_now=self._translations(),
        )

    def _refit(self) -> None:
        segments = [*self._known.segments, *(self._segments[item] for item in self._started)]
        self._fitted = None  # Frees its tables before the next are counted.
        try:
            self._fitted = fit(replace(self._known, segments=segments), self._estimator)
        except TooLittleEvidence as error:
            self.notes.append(f"{error} So it bought as `fixed` does, and kept the translation most like the others.")
        self._fitted_at = self._translations()
