"""Audit samples, agreement and signs of fraud."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from api.fields import NoteSerializer, Row, Shape, Text, TokenPath
from api.figures import shape_of
from api.paging import Query
from api.routing import Call, Routes
from workflow.trust import agreement, audits, fraud
from workflow.trust.models import AuditItem, AuditSample, Suspicion

routes = Routes("trust")
SAMPLE = "audits/<id:sample>/"


class TrustSerializer(Shape):
    precision = shape_of(audits.Precision, allow_null=True)
    agreement = shape_of(agreement.Agreement, allow_null=True)


class NewSampleSerializer(Shape):
    reviewer = serializers.CharField(max_length=100)
    size = serializers.IntegerField(min_value=1, max_value=audits.MAX_SAMPLE)


class SampleSerializer(Row):
    path = TokenPath("workbench:audit")
    size = serializers.IntegerField()
    precision = shape_of(audits.Precision, allow_null=True)

    class Meta:
        model = AuditSample
        fields = ["id", "reviewer", "path", "size", "precision", "drawn_at", "closed_at"]


class AuditItemSerializer(Row):
    source = Text(source="translation.segment.source")  # type: ignore[assignment]
    text = Text(source="translation.text")

    class Meta:
        model = AuditItem
        fields = ["id", "translation", "source", "text", "is_right", "note"]


class ItemQuery(Query):
    is_right = serializers.BooleanField(required=False)


class ReviewSerializer(NoteSerializer):
    is_right = serializers.BooleanField()


class SuspicionSerializer(Row):
    worker = serializers.IntegerField(source="member_id")

    class Meta:
        model = Suspicion
        fields = ["id", "worker", "sign", "summary", "segment_ids", "found_at"]


def _with_progress(page: list[Any]) -> list[AuditSample]:
    progress = {one.sample.pk: one for one in audits.samples(page[0].campaign)}
    for sample in page:
        sample.size, sample.precision = progress[sample.pk].size, progress[sample.pk].precision
    return page


def _sample(call: Call) -> AuditSample:
    return call.find(call.campaign.audit_samples, "sample")


@routes.get("trust/", TrustSerializer())
def get_trust(call: Call) -> dict[str, Any]:
    """The audited precision with its 95% interval, and how far validators agree."""
    return {"precision": audits.precision(call.campaign), "agreement": agreement.agreement(call.campaign)}


@routes.listing("audits/", SampleSerializer(), show=_with_progress)
def list_samples(call: Call) -> QuerySet[AuditSample]:
    return call.campaign.audit_samples.all()


@routes.create("audits/", NewSampleSerializer(), SampleSerializer())
def draw_sample(call: Call, reviewer: str, size: int) -> AuditSample:
    """Draw accepted translations at random. The reviewer needs only the link."""
    return _with_progress([audits.draw(call.campaign, reviewer, size, call.user)])[0]


@routes.post(SAMPLE + "close/")
def close_sample(call: Call) -> None:
    audits.close(_sample(call))


@routes.listing(SAMPLE + "items/", AuditItemSerializer(), ItemQuery())
def list_sample_items(call: Call, **filters: bool) -> QuerySet[AuditItem]:
    return _sample(call).items.filter(**filters).select_related("translation__segment")


@routes.put(SAMPLE + "items/<id:item>/", ReviewSerializer())
def judge_sample_item(call: Call, is_right: bool, note: str) -> None:
    audits.judge(call.find(_sample(call).items, "item"), is_right, note)


@routes.listing("suspicions/", SuspicionSerializer())
def list_suspicions(call: Call) -> QuerySet[Suspicion]:
    """Signs of fraud, with their evidence. None of them withholds pay."""
    return fraud.open_suspicions(call.campaign)


@routes.post("suspicions/examine/")
def examine_everyone(call: Call) -> None:
    """Have a job search every worker's answers now."""
    fraud.examine_everyone(call.campaign)


@routes.post("suspicions/<id:suspicion>/dismiss/")
def dismiss_suspicion(call: Call) -> None:
    fraud.dismiss(call.find(call.campaign.suspicions, "suspicion"), call.user)
