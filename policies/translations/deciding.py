"""Buy another translation, or settle on the best so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from policies.translations.fitting import Fitted
from ranking.quality.agreement import consensus
from ranking.quality.data import MAX_TRANSLATIONS, Segment
from ranking.quality.labels import known_labels

POLICIES = ("fixed", "threshold", "adaptive")
DEFAULT_DELTA = 0.95
DEFAULT_PER_ITEM = 1.6
# However much money is left, a gain below this share of the usual spread among translations is not bought.
LEAST_GAIN = 0.005


@dataclass(frozen=True)
class Funds:
    """What `adaptive` may still spend: `extra` translations, over and above a first for each open segment."""

    open_segments: int
    extra: float

    @classmethod
    def planned(
        cls,
        *,
        segments: int,
        open_segments: int,
        extra_bought: int,
        per_item: float = DEFAULT_PER_ITEM,
        affordable: float = float("inf"),
    ) -> "Funds":
        """Aim at `per_item` translations a segment, or fewer if the budget is short. Leave calibration segments out.

        `extra_bought` counts translations, bought or ordered, that were not their segment's first. `affordable` is
        how many more of those the budget can pay for, after setting aside every first translation still to come.
        """
        return cls(open_segments, min(round((per_item - 1) * segments - extra_bought, 6), affordable))


@dataclass(frozen=True)
class Rules:
    policy: str
    delta: float = DEFAULT_DELTA  # For `threshold`.
    funds: Funds | None = None  # For `adaptive`. Without them it aims at DEFAULT_PER_ITEM, unchecked.
    max_translations: int = MAX_TRANSLATIONS


@dataclass(frozen=True)
class Decision:
    """`best` is the translation to keep if no other comes, whatever `buy` says; None only when there is none.

    `scores` are by translation id: labels where they are known, else the model's scores, else empty.
    """

    buy: bool
    best: str | None
    scores: dict[str, float]
    explanation: str

    @property
    def score(self) -> float | None:
        return None if self.best is None else self.scores.get(self.best)


def decide(
    fitted: Fitted | None,
    segments: Sequence[Segment],
    rules: Rules,
    next_workers: Mapping[str, str | None] | None = None,
) -> list[Decision]:
    """One decision for each segment, from its own translations alone. Batches of a hundred or so are cheapest.

    Without a model every policy buys as `fixed` does, and so does a segment with references. Where references or
    labels tell the translations' quality, they choose the best. `next_workers` names, by segment id, who would
    write the next translation (`asking.best_first`), or None if nobody would. By default it is an average worker.
    """
    if rules.policy not in POLICIES:
        raise ValueError(f"Unknown policy {rules.policy!r}.")
    workers = {segment.id: (next_workers or {}).get(segment.id, "") for segment in segments}
    scores, gains = _forecast(fitted, [s for s in segments if s.candidates and not s.is_labelled], workers)
    decisions, priced = [], []
    for segment in segments:
        values = known_labels(segment) if segment.is_labelled else scores.get(segment.id, [])
        decisions.append(_decide_one(fitted, segment, values, rules, workers[segment.id], gains.get(segment.id, 0)))
        if decisions[-1].buy and rules.policy == "adaptive" and segment.id in gains:
            priced.append(len(decisions) - 1)
    if rules.funds:
        priced.sort(key=lambda n: -gains[segments[n].id])
        for n in priced[int(np.clip(rules.funds.extra, 0, len(priced))) :]:
            reason = f"{_kept(segments[n], decisions[n].scores)}: the money for further translations is used up."
            decisions[n] = replace(decisions[n], buy=False, explanation=reason)
    return decisions


def _forecast(
    fitted: Fitted | None, segments: list[Segment], workers: Mapping[str, str | None]
) -> tuple[dict[str, list[float]], dict[str, float]]:
    """By segment id: its translations' scores, and the gain to expect from the next."""
    if not (fitted and segments):
        return {}, {}
    model, ids = fitted.quality, [segment.id for segment in segments]
    if not fitted.gains:
        return dict(zip(ids, model.score(segments), strict=True)), {}
    scores, outlook = model.assess(segments)
    ratings, gains = np.array([model.ratings.of(workers[key] or "").mean for key in ids]), np.zeros(len(ids))
    for bought in set(map(len, scores)):
        rows = [n for n, own in enumerate(scores) if len(own) == bought]
        gains[rows] = fitted.gains.expected(model.scale, bought, outlook.of(rows), ratings[rows])
    return dict(zip(ids, scores, strict=True)), dict(zip(ids, gains.tolist(), strict=True))


def _decide_one(
    fitted: Fitted | None, segment: Segment, values: list[float], rules: Rules, worker: str | None, gain: float
) -> Decision:
    if not segment.candidates:
        return Decision(True, None, {}, "Buying the first translation.")
    ids, count = [candidate.id for candidate in segment.candidates], len(segment.candidates)
    merits = values or consensus(segment)
    best, scores = ids[merits.index(max(merits))], dict(zip(ids, values, strict=False))
    kept, buying = _kept(segment, scores), f"Buying translation {count + 1}"

    def decision(buy: bool, explanation: str) -> Decision:
        return Decision(buy, best, scores, explanation)

    if count >= rules.max_translations or (segment.is_labelled and not segment.references):
        return decision(False, f"{kept}.")
    if worker is None:
        return decision(False, f"{kept}: nobody else is there to translate it.")
    if segment.references:
        return decision(True, f"{buying} of {rules.max_translations}: calibration segments are bought in full.")
    if rules.policy == "fixed":
        return decision(True, f"{buying} of {rules.max_translations}, as the fixed policy always does.")
    if not (fitted and fitted.sweep and fitted.gains):
        return decision(True, f"{buying} of {rules.max_translations}: there is no model yet to say when to stop.")
    if rules.policy == "threshold":
        threshold = fitted.sweep.at(rules.delta).threshold
        if max(values) > threshold:
            return decision(False, f"{kept}: that is above the threshold of {threshold:.3f}.")
        return decision(True, f"{buying}: the best score, {max(values):.3f}, is not above {threshold:.3f}.")

    funds = rules.funds
    allowance = funds.extra / max(1, funds.open_segments) if funds else DEFAULT_PER_ITEM - 1
    price = max(fitted.gains.price(allowance), LEAST_GAIN * fitted.quality.scale.spread)
    if gain >= price:
        return decision(True, f"{buying}: it should add {gain:.4f}, and {price:.4f} is worth the money.")
    return decision(False, f"{kept}: another should add {gain:.4f}, and it takes {price:.4f} to be worth the money.")


def _kept(segment: Segment, scores: dict[str, float]) -> str:
    count = len(segment.candidates)
    if not scores:
        return "Kept the only translation" if count == 1 else f"Kept the one of {count} that is most like the others"
    measure = "BLEU" if segment.references else "endorsement label" if segment.is_labelled else "score"
    which = "the first translation" if count == 1 else f"the best of {count} translations"
    return f"Kept {which} ({measure} {max(scores.values()):.3f})"
