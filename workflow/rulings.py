"""An admin's decisions about one segment. They stand, whatever votes come later."""

from marketplace import events, segments
from marketplace.errors import Refused
from marketplace.models import Action, GoldState, Segment, SegmentStatus, User
from marketplace.transactions import transactional
from translation import recording
from translation.models import Origin, Translation, TranslationStatus
from validation.votes import YES
from workflow import grading
from workflow.methods import rules_of


def _lock(segment: Segment) -> Segment:
    """A copy is decided through its original."""
    return segments.lock(segment.campaign, segment.original_id or segment.pk)


def _rule(translation: Translation, status: TranslationStatus, explanation: str) -> None:
    translation.ruled = True
    recording.conclude(translation, status, explanation, translation.confidence)
    grading.retire_contradicted(translation.segment_id, translation.text, status == TranslationStatus.ACCEPTED)


def _gold_texts(segment: Segment) -> list[str]:
    """What workers are told is right for this source. See `workflow.gold.conceal`."""
    return [unit.candidates[0] for unit in segment.gold_units.curated().filter(state=GoldState.ACTIVE, answer=YES)]


def _settle(segment: Segment, translation: Translation, explanation: str) -> None:
    _rule(translation, TranslationStatus.ACCEPTED, explanation)
    recording.choose(translation)
    segments.move(segment, SegmentStatus.ACCEPTED, explanation=explanation)


@transactional
def accept(translation: Translation, actor: User | None = None) -> None:
    segment = _lock(translation.segment)
    _settle(segment, segment.translations.get(pk=translation.pk), "Accepted by the admin.")
    events.log(segment.campaign, Action.SEGMENT_ACCEPTED, actor, segment=segment, translation=translation.pk)


@transactional
def reject(translation: Translation, actor: User | None = None, reason: str = "") -> None:
    segment = _lock(translation.segment)
    translation = segment.translations.get(pk=translation.pk)
    if translation.text in _gold_texts(segment):
        raise Refused("is_gold", "This translation is gold that counts as right. Correct or retire the unit first.")
    _rule(translation, TranslationStatus.REJECTED, f"Rejected by the admin. {reason}".strip())
    if segment.status != SegmentStatus.DROPPED:
        rules_of(segment.campaign).advance(segment, recording.of_segment(segment.pk))
    events.log(segment.campaign, Action.TRANSLATION_REJECTED, actor, segment=segment, translation=translation.pk)


@transactional
def correct(segment: Segment, text: str, actor: User | None = None, explanation: str = "Written by the admin.") -> None:
    """Settle the segment with the admin's own text."""
    segment, text = _lock(segment), recording.clean(text)
    same = segment.translations.filter(text=text).first()
    translation = same or recording.add(segment, text, origin=Origin.ADMIN)
    _settle(segment, translation, explanation)
    events.log(segment.campaign, Action.SEGMENT_CORRECTED, actor, segment=segment, translation=translation.pk)


@transactional
def reopen(segment: Segment, actor: User | None = None) -> None:
    """Reject what a settled segment has, and give it a full set of cycles again."""
    segment = _lock(segment)
    if segment.status not in (SegmentStatus.ACCEPTED, SegmentStatus.STUCK, SegmentStatus.DROPPED):
        raise Refused("not_settled", "This segment is still open.")
    if _gold_texts(segment):
        raise Refused("is_gold", "Translators see this segment's translation as gold. Retire the gold unit first.")
    translations = list(segment.translations.all())
    for translation in translations:
        was_referred = segment.status == SegmentStatus.STUCK and translation.status == TranslationStatus.PENDING
        if translation.chosen or translation.status == TranslationStatus.ACCEPTED or was_referred:
            _rule(translation, TranslationStatus.REJECTED, "The admin reopened the segment.")
    segment.cycles_forgiven = len(translations)
    segment.save(update_fields=["cycles_forgiven"])
    if translations or segment.leases.exists():
        rules_of(segment.campaign).advance(segment, recording.of_segment(segment.pk))
    else:
        segments.move(segment, SegmentStatus.WAITING)
    if segment.status == SegmentStatus.STUCK and segment.wants_people:
        raise Refused("all_skipped", "Everyone who could take this segment has skipped it. Invite someone else first.")
    events.log(segment.campaign, Action.SEGMENT_REOPENED, actor, segment=segment)


@transactional
def drop(segment: Segment, actor: User | None = None) -> None:
    """Leave the segment out of the corpus, and buy nothing more for it."""
    segment = _lock(segment)
    segments.move(segment, SegmentStatus.DROPPED, explanation="Dropped by the admin.")
    events.log(segment.campaign, Action.SEGMENT_DROPPED, actor, segment=segment)
