"""Storing translations, and choosing a segment's text. Callers hold the segment's lock."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from marketplace import compiled
from marketplace.errors import Refused
from marketplace.models import Lease, MachineTranslationRule, Segment
from marketplace.typed import MAX_TRANSLATION, storable
from translation.checks import Attempt, failed_checks, is_blank
from translation.models import Origin, Translation, TranslationStatus

LATEST_COMPARED = 5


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


@compiled.select
def of_segment(segment_id: int) -> QuerySet[Translation]:
    return Translation.objects.filter(segment=segment_id).order_by("cycle")


def add(segment: Segment, text: str, earlier: list[Translation] | None = None, **fields: Any) -> Translation:
    earlier = of_segment(segment.pk) if earlier is None else earlier
    cycle = earlier[-1].cycle + 1 if earlier else 1
    return compiled.insert(Translation(segment=segment, text=text, cycle=cycle, **fields))


def record(
    lease: Lease,
    segment: Segment,
    earlier: list[Translation],
    text: str,
    *,
    confirmed: bool,
    pasted_share: float | None,
) -> Translation:
    text = clean(text)
    campaign = segment.campaign
    rejected = [translation.text for translation in earlier if translation.status == TranslationStatus.REJECTED]
    languages = (campaign.source_language, campaign.target_language)
    failed = failed_checks(Attempt(segment.source, text, *languages, rejected, _latest_texts(lease.member_id)))
    if failed and not confirmed:
        raise Warned(failed)
    return add(
        segment,
        text,
        earlier,
        member_id=lease.member_id,
        lease=lease,
        origin=Origin.POST_EDITED if draft_for(segment) else Origin.WORKER,
        failed_checks=failed,
        pasted_share=pasted_share,
    )


def latest_by(member_id: int) -> QuerySet[Translation]:
    # Given a plain equality, PostgreSQL walks everyone's translations instead of this worker's.
    return Translation.objects.filter(member__gte=member_id, member__lte=member_id).order_by("-member", "-pk")


@compiled.select
def _latest_texts(member_id: int) -> QuerySet[Translation, tuple[str, str]]:
    return latest_by(member_id).values_list("segment__source", "text")[:LATEST_COMPARED]


def draft_for(segment: Segment) -> str:
    if segment.campaign.machine_translation != MachineTranslationRule.POST_EDIT:
        return ""
    return segment.machine_translations.order_by("pk").values_list("text", flat=True).first() or ""


def choose(translation: Translation) -> None:
    """Make it its segment's text, in place of any other."""
    if not translation.chosen:
        _unchoose(translation.segment_id)
        translation.chosen = True
        compiled.save(translation, "chosen")


@compiled.write
def _unchoose(segment_id: int) -> compiled.Update:
    return Translation.objects.filter(segment=segment_id, chosen=True), {"chosen": False}


def conclude(
    translation: Translation,
    status: TranslationStatus,
    explanation: str,
    confidence: float | None,
    caveats: Iterable[str] = (),
) -> None:
    translation.caveats = " ".join(caveats)
    translation.status, translation.explanation, translation.confidence = status, explanation, confidence
    translation.chosen = translation.chosen and status != TranslationStatus.REJECTED
    compiled.save(translation, "status", "explanation", "confidence", "caveats", "chosen", "ruled")
