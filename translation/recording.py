"""Storing translations, and choosing a segment's text. Callers hold the segment's lock."""

from typing import Any

from django.db.models import Max
from django.utils.translation import gettext as _

from marketplace.errors import Refused
from marketplace.models import Lease, MachineTranslationRule, Segment
from marketplace.typed import MAX_TRANSLATION, storable
from translation.checks import Attempt, failed_checks, is_blank
from translation.models import Origin, Translation, TranslationStatus


class Warned(Refused):
    """The text failed checks. Sent again as confirmed, it is taken and paid like any other."""

    def __init__(self, checks: list[str]) -> None:
        super().__init__("warned", _("Please look at your translation again before you send it."))
        self.checks = checks


def clean(text: str) -> str:
    text = storable(text, MAX_TRANSLATION)
    if is_blank(text):
        raise Refused("blank", _("Write a translation first."))
    return text


def add(segment: Segment, text: str, **fields: Any) -> Translation:
    last = segment.translations.aggregate(last=Max("cycle", default=0))["last"]
    return segment.translations.create(text=text, cycle=last + 1, **fields)


def record(lease: Lease, segment: Segment, text: str, *, confirmed: bool, pasted_share: float | None) -> Translation:
    text = clean(text)
    campaign = segment.campaign
    rejected = list(segment.translations.filter(status=TranslationStatus.REJECTED).values_list("text", flat=True))
    failed = failed_checks(Attempt(segment.source, text, campaign.source_language, campaign.target_language, rejected))
    if failed and not confirmed:
        raise Warned(failed)
    return add(
        segment,
        text,
        member_id=lease.member_id,
        lease=lease,
        origin=Origin.POST_EDITED if draft_for(segment) else Origin.WORKER,
        failed_checks=failed,
        pasted_share=pasted_share,
    )


def draft_for(segment: Segment) -> str:
    if segment.campaign.machine_translation != MachineTranslationRule.POST_EDIT:
        return ""
    return segment.machine_translations.order_by("pk").values_list("text", flat=True).first() or ""


def choose(translation: Translation) -> None:
    """Make it its segment's text, in place of any other."""
    if not translation.chosen:
        Translation.objects.filter(segment=translation.segment_id, chosen=True).update(chosen=False)
        translation.chosen = True
        translation.save(update_fields=["chosen"])


def conclude(translation: Translation, status: TranslationStatus, explanation: str, confidence: float | None) -> None:
    translation.status, translation.explanation, translation.confidence = status, explanation, confidence
    translation.chosen = translation.chosen and status != TranslationStatus.REJECTED
    translation.save(update_fields=["status", "explanation", "confidence", "chosen", "ruled"])
