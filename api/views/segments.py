"""Finding segments, their stories, and the admin's rulings."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from api.fields import Id, NoteSerializer, Remark, Row, Shape, Text
from api.figures import shape_of
from api.paging import Query
from api.routing import Call, Routes
from marketplace import flags
from marketplace.models import Flag, Segment, SegmentStatus
from translation.models import Translation, TranslationStatus
from workflow import bulk_rulings, gold, rulings
from workflow.reports import segments, story
from workflow.reports.pilot import unlabelled
from workflow.trust import caveats

routes = Routes("segments")
SEGMENT, TRANSLATION = "segments/<id:segment>/", "translations/<id:translation>/"


class TranslationSerializer(Row):
    worker = serializers.IntegerField(source="member_id", allow_null=True)
    caveats = serializers.ListField(
        child=serializers.CharField(),
        source="listed_caveats",
        help_text="The weak or suspect grounds of its acceptance.",
    )

    class Meta:
        model = Translation
        fields = [
            *("id", "segment", "worker", "text", "cycle", "origin", "status", "chosen", "confidence", "score"),
            *("explanation", "failed_checks", "caveats", "created_at"),
        ]


class SegmentSerializer(Row):
    translation = TranslationSerializer(allow_null=True, help_text="Its text if `chosen`, or else the latest try.")

    class Meta:
        model = Segment
        fields = [
            *("id", "external_id", "source", "context", "document", "extra", "original"),
            *("status", "explanation", "settled_at", "translation"),
        ]


class SegmentQuery(Query):
    status = serializers.ChoiceField(
        list(dict.fromkeys([*SegmentStatus.values, *segments.STATUS_GROUPS, *segments.MARKS])), required=False
    )
    text = serializers.CharField(required=False, max_length=200, help_text="An id, a document, or part of a text.")
    worker = Id(source="member_id", required=False, help_text="One who translated it.")


class TranslationQuery(Query):
    status = serializers.ChoiceField(TranslationStatus.values, required=False)
    segment = Id(required=False)
    worker = Id(source="member", required=False)
    unlabelled = serializers.BooleanField(source="to_label", default=False, help_text="A pilot's, to label as gold.")


class RulingSerializer(Shape):
    ruling = serializers.ChoiceField(list(bulk_rulings.RULINGS))
    segments = serializers.ListField(child=Id(), source="ids", max_length=bulk_rulings.LIMIT)


class CorrectionSerializer(Shape):
    text = Text()


class LabelSerializer(Shape):
    is_right = serializers.BooleanField()
    reason = Remark(help_text="What a worker reads after a miss.")


class FlagSerializer(Row):
    worker = serializers.IntegerField(source="lease.member_id")
    segment = serializers.IntegerField(source="lease.segment_id", allow_null=True)
    gold = serializers.IntegerField(source="lease.gold_id", allow_null=True)

    class Meta:
        model = Flag
        fields = ["id", "worker", "segment", "gold", "reason", "created_at"]


def _with_caveats(page: list[Any]) -> list[Translation]:
    found = caveats.of_each(page[0].segment.campaign, [translation.pk for translation in page]) if page else {}
    for translation in page:
        translation.listed_caveats = found[translation.pk]
    return page


def _with_translations(page: list[Any]) -> list[Segment]:
    leading = segments.leading_translations(page)
    _with_caveats(list(leading.values()))
    for segment in page:
        segment.translation = leading.get(segment.pk)
    return page


def _segment(call: Call) -> Segment:
    return call.find(call.campaign.segments, "segment")


def _translations(call: Call) -> QuerySet[Translation]:
    return Translation.objects.filter(segment__campaign=call.campaign)


@routes.listing("segments/", SegmentSerializer(), SegmentQuery(), show=_with_translations)
def list_segments(call: Call, **filters: Any) -> QuerySet[Segment]:
    return segments.search(call.campaign, **filters)


@routes.post("rulings/", RulingSerializer(), shape_of(bulk_rulings.Outcome))
def rule_on_segments(call: Call, ruling: str, ids: list[int]) -> bulk_rulings.Outcome:
    """Accept each one's best translation, reopen, drop, or close flags. Those that it does not fit stay as they are."""
    return bulk_rulings.apply(ruling, call.campaign.segments.filter(pk__in=ids), call.user)


@routes.get(SEGMENT, SegmentSerializer())
def get_segment(call: Call) -> Segment:
    return _with_translations([_segment(call)])[0]


@routes.get(SEGMENT + "story/", shape_of(story.Story))
def get_story(call: Call) -> story.Story:
    """Each translation, vote, ballot, decision, skip and flag, with its cost, and what the segment waits for."""
    return story.story(_segment(call))


@routes.post(SEGMENT + "correct/", CorrectionSerializer(), SegmentSerializer())
def correct_segment(call: Call, text: str) -> Segment:
    """Settle the segment with your own text."""
    rulings.correct(_segment(call), text, call.user)
    return get_segment(call)


@routes.listing("translations/", TranslationSerializer(), TranslationQuery(), show=_with_caveats)
def list_translations(call: Call, to_label: bool, **filters: Any) -> QuerySet[Translation]:
    return (unlabelled(call.campaign) if to_label else _translations(call)).filter(**filters)


@routes.post(TRANSLATION + "accept/")
def accept_translation(call: Call) -> None:
    rulings.accept(call.find(_translations(call), "translation"), call.user)


@routes.post(TRANSLATION + "reject/", NoteSerializer())
def reject_translation(call: Call, note: str) -> None:
    """The translator keeps their pay."""
    rulings.reject(call.find(_translations(call), "translation"), call.user, note)


@routes.post(TRANSLATION + "gold/", LabelSerializer())
def make_gold(call: Call, is_right: bool, reason: str) -> None:
    """Turn a translation into gold. The label also accepts or rejects it."""
    gold.make_from(call.find(_translations(call), "translation"), is_right, reason, call.user)


@routes.listing("flags/", FlagSerializer())
def list_open_flags(call: Call) -> QuerySet[Flag]:
    return flags.open_flags(call.campaign).select_related("lease")
