"""Scoring the translations of a `cycles` campaign that still await their votes.

Those already judged are left alone: the model has learnt their verdicts, so their scores would look too good.
"""

from django.db import transaction

from marketplace.models import Campaign, SegmentStatus
from translation.models import Translation, TranslationStatus
from workflow.quality import evidence, versions

BATCH = 200


def score_batch(campaign: Campaign) -> int:
    _model, fitted = versions.load(campaign)
    if not fitted:
        return 0
    unscored = Translation.objects.filter(
        segment__campaign=campaign,
        segment__status=SegmentStatus.VALIDATING,
        status=TranslationStatus.PENDING,
        score=None,
    )
    batch = list(unscored.select_related("segment")[:BATCH])
    segments = list({translation.segment_id: translation.segment for translation in batch}.values())
    written = {segment.pk: [t for t in batch if t.segment_id == segment.pk] for segment in segments}
    plain = evidence.plain_segments(segments, written, {}, {})
    scores = fitted.quality.score(plain)
    with transaction.atomic():
        for segment, own in zip(plain, scores, strict=True):
            for candidate, score in zip(segment.candidates, own, strict=True):
                Translation.objects.filter(pk=candidate.id).update(score=score)
    return len(batch)
