"""What a `best-of` segment waits for next: translations, ballots, or its score."""

from django.db.models import QuerySet

from marketplace import compiled, queue, segments
from marketplace.models import (
    UNSTARTED,
    Campaign,
    LeaseState,
    Policy,
    Role,
    Segment,
    SegmentStatus,
    Shortfall,
    Task,
    TaskState,
)
from marketplace.queue import Wanted
from ranking.ballots import as_seen, latest_slate
from ranking.models import QualityModel
from translation import recording
from translation.models import Translation, TranslationStatus
from workflow import ballots, jobs
from workflow.quality import background

# What the thesis's threshold bought at a delta of 0.95.
THRESHOLD_PER_ITEM = 2.2
# Imported work can bring any number, and comparing them costs their square.
MOST_CANDIDATES = 16
SKIPPED = "Every translator has skipped this segment. Invite someone else, translate it yourself, or drop it."


def least_cost(campaign: Campaign) -> int:
    return campaign.translation_price


def likely_cost(campaign: Campaign) -> int:
    by_policy = {Policy.THRESHOLD.value: THRESHOLD_PER_ITEM, Policy.ADAPTIVE.value: campaign.per_item}
    translations = min(by_policy.get(campaign.policy, campaign.max_translations), campaign.max_translations)
    ranking = campaign.ballots_wanted * campaign.ballot_price if campaign.rank_every_segment else 0
    return round(translations * campaign.translation_price) + ranking


def advance(segment: Segment, translations: list[Translation]) -> None:
    _reject_twins(translations)
    if accepted := [translation for translation in translations if translation.status == TranslationStatus.ACCEPTED]:
        kept = max(accepted, key=lambda translation: (translation.ruled, translation.chosen))
        recording.choose(kept)
        segments.move(segment, SegmentStatus.ACCEPTED, explanation=kept.explanation)
        return
    # If it loses its acceptance here, its tasks come first.
    segment.urgent = segment.urgent or segment.status == SegmentStatus.ACCEPTED
    if not gather(segment, translations):
        segments.move(segment, SegmentStatus.SCORING)
        jobs.request(background.score, segment.campaign_id)


def reconsider(campaign: Campaign, batch: list[Segment]) -> None:
    for segment in batch:
        # Only ballots can stop counting; a choice that the model made stands.
        if segment.slates.exists():
            segment.translations.filter(status=TranslationStatus.ACCEPTED, ruled=False).update(
                status=TranslationStatus.PENDING
            )
        advance(segment, recording.of_segment(segment.pk))


def _reject_twins(translations: list[Translation]) -> None:
    rejected = {as_seen(each.text) for each in translations if each.status == TranslationStatus.REJECTED}
    for each in translations:
        if not each.ruled and each.status != TranslationStatus.REJECTED and as_seen(each.text) in rejected:
            recording.conclude(each, TranslationStatus.REJECTED, "The admin rejected the same text.", None)


def candidates_of(segment: Segment, translations: list[Translation]) -> list[Translation]:
    """Those that may still be chosen: not rejected, and not from before the admin reopened the segment."""
    return [
        translation
        for translation in translations
        if translation.status != TranslationStatus.REJECTED and translation.cycle > segment.cycles_forgiven
    ][:MOST_CANDIDATES]


def _has_been_slated(segment: Segment, candidates: list[Translation]) -> bool:
    slate = latest_slate(segment) if candidates else None
    return slate is not None and any(candidate.pk in slate.translation_ids for candidate in candidates)


def gather(segment: Segment, translations: list[Translation]) -> bool:
    """Post the tasks that need no score to be wanted. False if there are none, and the segment is ready to score."""
    campaign, candidates = segment.campaign, candidates_of(segment, translations)
    if not candidates and len(translations) - segment.cycles_forgiven >= campaign.max_cycles:
        segments.move(segment, SegmentStatus.STUCK, explanation=f"All {len(translations)} translations were rejected.")
        return True
    if not candidates and segment.shortfall:
        segment.shortfall = ""
        segment.save(update_fields=["shortfall"])
    if _has_been_slated(segment, candidates):
        return ballots.ask(segment, candidates)
    if segment.status not in UNSTARTED and not segment.shortfall and len(candidates) < campaign.max_translations:
        wanted = Wanted(Role.TRANSLATOR, _first_of_round(candidates, translations))
        if not candidates and _is_skipped_by_all(segment, wanted):
            segments.move(segment, SegmentStatus.STUCK, explanation=SKIPPED, wants_people=True)
            return True
        if candidates and queue.nobody_will_answer(segment, wanted):
            segment.shortfall = Shortfall.TRANSLATORS
            segment.save(update_fields=["shortfall"])
    if not segment.shortfall and (lacking := campaign.max_translations - len(candidates)) > 0:
        reason = _why_in_full(segment)
        count = lacking if reason else min(lacking, max(_being_written(segment), not candidates))
        if count:
            buy(segment, translations, count, reason)
            return True
    return segment.calibration and not segment.references.exists() and ballots.ask(segment, candidates)


def buy(segment: Segment, translations: list[Translation], count: int, explanation: str) -> None:
    """All of a round's tasks ask one question, so no translator can write two of its candidates."""
    first_of_round = _first_of_round(candidates_of(segment, translations), translations)
    segments.move(segment, SegmentStatus.TRANSLATING, Wanted(Role.TRANSLATOR, first_of_round, count), explanation)


def _first_of_round(candidates: list[Translation], translations: list[Translation]) -> int:
    return candidates[0].cycle if candidates else len(translations) + 1


def _is_skipped_by_all(segment: Segment, wanted: Wanted) -> bool:
    return not queue.able_to_answer(segment, wanted, 1) and segment.leases.filter(state=LeaseState.SKIPPED).exists()


def _why_in_full(segment: Segment) -> str:
    campaign = segment.campaign
    buying = f"Buying {campaign.max_translations} translations"
    if segment.calibration:
        return f"{buying}: calibration segments are bought in full."
    if campaign.policy == Policy.FIXED:
        return f"{buying}, as the fixed policy always does."
    if not _any_model(campaign.pk):
        return f"{buying}, as the fixed policy does: there is no model yet to say when to stop."
    return ""


def _being_written(segment: Segment) -> int:
    """These are paid for whatever the score turns out to be, so the segment waits for them."""
    return len(_held_tasks(segment.pk))


@compiled.select
def _held_tasks(segment_id: int) -> QuerySet[Task, int]:
    held = Task.objects.filter(segment=segment_id, role=Role.TRANSLATOR, state=TaskState.HELD)
    return held.values_list("pk", flat=True)


@compiled.select
def _any_model(campaign_id: int) -> QuerySet[QualityModel, int]:
    return QualityModel.objects.filter(campaign=campaign_id).values_list("pk", flat=True)[:1]
