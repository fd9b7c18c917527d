"""When to fit a campaign's model, and what follows from a new fit."""

from datetime import timedelta

from marketplace import clock
from marketplace.models import Campaign, Method, Policy, Role, SegmentStatus
from policies.translations.fitting import Fitted, fit, refit_due
from policies.workers import Estimate
from ranking.limits import MIN_CALIBRATION
from ranking.models import QualityModel
from ranking.quality.sampling import TooLittleEvidence, select
from workflow import deciding, ratings
from workflow.quality import calibration, evidence, ranks, state, versions

# Between the fits that growth calls for, these keep the ratings of newcomers and of tiring workers fresh.
FRESH_FOR, FRESH_SEGMENTS = timedelta(minutes=10), 100


def is_due(campaign: Campaign) -> bool:
    model, fitted = versions.load(campaign)
    counts = state.of(campaign)
    if not model and campaign.method == Method.BEST_OF:
        return calibration.progress(campaign).is_ready
    if not model:
        return counts.settled_segments >= counts.tried_with + campaign.calibration_size
    if counts.failed_at and clock.now() - counts.failed_at < FRESH_FOR:
        return False
    if not fitted or model.estimator != campaign.estimator or model.last_target_sentence != _last_sentence(campaign):
        return True
    if model.reads_ballots and not evidence.ballots_are_features(campaign):
        return True
    is_stale = clock.now() - model.created_at > FRESH_FOR
    if counts.has_unplaced or (is_stale and counts.settled_segments >= model.settled_segments + FRESH_SEGMENTS):
        return True
    return refit_due(
        labelled_then=max(model.calibration_done, 1),
        labelled_now=calibration.progress(campaign).labelled,
        translations_then=max(model.settled_segments, 1),
        translations_now=counts.settled_segments,
    )


def _last_sentence(campaign: Campaign) -> int:
    return campaign.target_sentences.order_by("pk").values_list("pk", flat=True).last() or 0


def learn(campaign: Campaign) -> None:
    """No transaction is open while the model is fitted."""
    previous = campaign.quality_models.order_by("version").last()
    counts = {
        "settled_segments": state.of(campaign).settled_segments,
        "calibration_done": calibration.progress(campaign).labelled,
        "last_target_sentence": _last_sentence(campaign),
    }
    known = evidence.load(campaign)
    try:
        fitted = fit(known, campaign.estimator)
    except TooLittleEvidence:
        tried_with = counts["calibration_done" if campaign.method == Method.BEST_OF else "settled_segments"]
        state.update(campaign, tried_with=tried_with, failed_at=clock.now())
        return
    ranked = sum(bool(each.references and each.candidates[0].ranks) for each in known.segments)
    version = previous.version + 1 if previous else 1
    if versions.store(campaign, fitted, version, reads_ballots=ranked >= MIN_CALIBRATION, **counts):
        _put_to_work(campaign, fitted, previous)
        read = select(known)
        ranks.by_model(campaign, fitted, [*read.labelled, *read.others])


def _put_to_work(campaign: Campaign, fitted: Fitted, previous: QualityModel | None) -> None:
    """In `cycles`, the votes rate translators, and a score only adds to what is known before the first vote."""
    if campaign.method != Method.BEST_OF:
        return
    rated = fitted.quality.ratings.workers
    ratings.store(campaign, Role.TRANSLATOR, {int(worker): Estimate(*rating) for worker, rating in rated.items()})
    if not previous and campaign.policy != Policy.FIXED:
        # Tasks that were posted for want of a model are withdrawn.
        deciding.decide_again(campaign, campaign.segments.filter(status=SegmentStatus.TRANSLATING, calibration=False))
