"""Finding segments."""

from collections.abc import Callable
from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet

from marketplace import queue
from marketplace.flags import open_flags
from marketplace.models import UNDER_WAY, UNSTARTED, Campaign, Role, Segment
from marketplace.text import normalise
from translation.models import Translation
from workflow.reports.progress import translations_of
from workflow.trust import audits, caveats

STATUS_GROUPS = {"waiting": UNSTARTED, "in-progress": UNDER_WAY}


def _flagged(campaign: Campaign) -> Q:
    return Q(pk__in=open_flags(campaign).values("lease__segment"))


def _unreachable(campaign: Campaign) -> Q:
    return reduce(or_, (Q(pk__in=queue.unreachable(campaign, role).values("segment")) for role in Role))


def _warned(campaign: Campaign) -> Q:
    return Q(pk__in=translations_of(campaign).filter(chosen=True).exclude(failed_checks=[]).values("segment"))


def _with_caveats(campaign: Campaign) -> Q:
    accepted = caveats.annotated(campaign, audits.accepted(campaign))
    return Q(pk__in=accepted.filter(all_caveats__gt="").values("segment"))


MARKS: dict[str, Callable[[Campaign], Q]] = {
    "flagged": _flagged,
    "unreachable": _unreachable,
    "warned": _warned,
    "caveats": _with_caveats,
}


def _contains(field: str, text: str) -> Q:
    # SQLite ignores case only in ASCII.
    spellings = {text} if text.isascii() else {text, text.lower(), text.capitalize(), text.title(), text.upper()}
    return reduce(or_, (Q(**{f"{field}__icontains": spelling}) for spelling in spellings))


def search(campaign: Campaign, *, text: str = "", status: str = "", member_id: int | None = None) -> QuerySet[Segment]:
    """`text` is an id or a document's name, or part of a source or translation.

    `status` is a segment's status, one of `STATUS_GROUPS`, or one of `MARKS`.
    """
    found = campaign.segments.all()
    if status in MARKS:
        found = found.filter(MARKS[status](campaign))
    elif status:
        found = found.filter(status__in=STATUS_GROUPS.get(status, [status]))
    if member_id:
        found = found.filter(pk__in=Translation.objects.filter(member=member_id).values("segment"))
    if text := normalise(text.strip()):
        translated = Q(pk__in=Translation.objects.filter(_contains("text", text)).values("segment"))
        found = found.filter(Q(external_id=text) | Q(document=text) | _contains("source", text) | translated)
    return found


def leading_translations(segments: list[Segment]) -> dict[int, Translation]:
    """By segment id: its text, or else the latest try. A copy has its original's."""
    decided_by = {segment.pk: segment.original_id or segment.pk for segment in segments}
    ordered = Translation.objects.filter(segment__in=decided_by.values()).order_by("chosen", "cycle")
    leading = {translation.segment_id: translation for translation in ordered}
    return {pk: leading[original] for pk, original in decided_by.items() if original in leading}
