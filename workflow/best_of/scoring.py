"""The job that scores waiting segments, and buys another translation or keeps the best.

It reads and computes outside any transaction, and locks a few segments at a time to write what it decided.
"""

from dataclasses import dataclass, replace
from itertools import islice

from django.db.models import F

from marketplace import availability, segments
from marketplace.models import Campaign, Policy, Role, Segment, SegmentStatus, Shortfall
from marketplace.transactions import transactional
from policies.translations import deciding
from policies.translations.asking import best_first
from policies.translations.fitting import Fitted
from ranking.ballots import as_seen
from ranking.models import Decision, QualityModel, QualityState
from ranking.quality import data
from translation import recording
from translation.models import Translation, TranslationStatus
from workflow import ballots
from workflow.best_of import funds, rules
from workflow.quality import calibration, evidence, versions

BATCH = 150
# Small, because on SQLite workers wait while these are written.
WRITTEN_AT_ONCE = 20


@dataclass(frozen=True)
class _Verdict:
    segment_id: int
    # The candidates that it rests on. If they have changed since, it is dropped and the segment is scored again.
    candidate_ids: list[int]
    decision: deciding.Decision
    model: QualityModel | None
    is_ranked: bool


def score_batch(campaign: Campaign) -> int:
    """Returns how many segments it looked at."""
    model, fitted = versions.load(campaign)
    waiting = campaign.segments.filter(status=SegmentStatus.SCORING)
    if not fitted and calibration.progress(campaign).model_is_coming:
        waiting = waiting.filter(calibration=True)
    batch = list(waiting.order_by("pk")[:BATCH])
    verdicts = iter(_decide(campaign, batch, model, fitted) if batch else [])
    while some := list(islice(verdicts, WRITTEN_AT_ONCE)):
        _apply_all(campaign, some)
    return len(batch)


def _decide(
    campaign: Campaign, batch: list[Segment], model: QualityModel | None, fitted: Fitted | None
) -> list[_Verdict]:
    written = evidence.translations_of(batch)
    candidates = {segment.pk: rules.candidates_of(segment, written[segment.pk]) for segment in batch}
    slates = evidence.slates_of(candidates)
    if model and model.reads_ballots:
        plain = evidence.plain_segments(batch, candidates, {}, evidence.ranks(slates))
    else:
        plain = evidence.plain_segments(batch, candidates, evidence.labels(campaign, slates), {})
    terms = deciding.Rules(campaign.policy, campaign.delta, None, campaign.max_translations)
    if fitted and campaign.policy == Policy.ADAPTIVE:
        terms = replace(terms, funds=funds.of(campaign))

    closed = {str(segment.pk) for segment in batch if segment.shortfall or segment.pk in slates}
    still_open, finished = ([each for each in plain if (each.id in closed) == side] for side in (False, True))
    decisions = [
        *deciding.decide(fitted, still_open, terms, _next_workers(campaign, fitted, still_open)),
        *deciding.decide(fitted, finished, replace(terms, max_translations=1)),
    ]
    return [
        _Verdict(
            int(each.id),
            [candidate.pk for candidate in candidates[int(each.id)]],
            decision,
            None if each.is_labelled else model,
            int(each.id) in slates,
        )
        for each, decision in zip([*still_open, *finished], decisions, strict=True)
    ]


def _next_workers(campaign: Campaign, fitted: Fitted | None, batch: list[data.Segment]) -> dict[str, str | None]:
    """The best translator present who has not written for the segment; "" stands for an average one."""
    if not fitted or campaign.policy != Policy.ADAPTIVE:
        return {}
    present = availability.present(campaign, Role.TRANSLATOR).order_by("pk").values_list("member", flat=True)
    in_order = best_first(fitted.quality.ratings, map(str, present))
    return {
        each.id: next((worker for worker in in_order if all(c.worker != worker for c in each.candidates)), "")
        for each in batch
    }


@transactional
def _apply_all(campaign: Campaign, verdicts: list[_Verdict]) -> None:
    tally = funds.Tally()
    for verdict in sorted(verdicts, key=lambda verdict: verdict.segment_id):
        segment = segments.lock(campaign, verdict.segment_id)
        if segment.status != SegmentStatus.SCORING:
            continue
        translations = recording.of_segment(segment.pk)
        candidates = rules.candidates_of(segment, translations)
        if not rules.gather(segment, translations) and [each.pk for each in candidates] == verdict.candidate_ids:
            _apply(segment, translations, verdict, tally)
    QualityState.objects.filter(pk=campaign.pk).update(
        open_segments=F("open_segments") - tally.settled,
        settled_segments=F("settled_segments") + tally.settled,
        priced_segments=F("priced_segments") + tally.priced,
        extra_translations=F("extra_translations") + tally.extra,
    )


def _apply(segment: Segment, translations: list[Translation], verdict: _Verdict, tally: funds.Tally) -> None:
    decision, candidates = verdict.decision, rules.candidates_of(segment, translations)
    wants_ballots = segment.campaign.rank_every_segment and not (decision.buy or verdict.is_ranked)
    is_useful = wants_ballots and (evidence.ballots_are_features(segment.campaign) or not segment.references.exists())
    if is_useful and ballots.ask(segment, candidates):
        return
    best = next(candidate for candidate in candidates if str(candidate.pk) == decision.best)
    explanation = f"{decision.explanation} {Shortfall(segment.shortfall).label if segment.shortfall else ''}".strip()
    tally.count(segment, len(candidates), buys_more=decision.buy)
    Decision.objects.create(
        segment=segment,
        model=verdict.model,
        best=best,
        score=decision.score,
        candidates=len(candidates),
        buys_more=decision.buy,
        explanation=explanation,
    )
    for candidate in candidates:
        candidate.score = decision.scores.get(str(candidate.pk))
        if not decision.buy:
            # Whoever wrote the same text has the same credit.
            is_best = as_seen(candidate.text) == as_seen(best.text)
            candidate.status = TranslationStatus.ACCEPTED if is_best else TranslationStatus.PENDING
            candidate.explanation = explanation if is_best else f"Not chosen: translation {best.cycle} was preferred."
        candidate.save(update_fields=["score", "status", "explanation"])
    if decision.buy:
        rules.buy(segment, translations, 1, explanation)
    else:
        recording.choose(best)
        segments.move(segment, SegmentStatus.ACCEPTED, explanation=explanation)
