"""Gold units, proposals for more, and workers' contests."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from api.fields import CountSerializer, Id, Remark, Row, Shape
from api.paging import Query
from api.routing import Call, Routes
from marketplace.models import GoldAnswer, GoldKind, GoldState, GoldUnit
from marketplace.text import normalise
from marketplace.typed import MAX_TRANSLATION
from workflow import gold
from workflow.trust import gold_health, proposals

routes = Routes("gold")
UNIT = "gold/<id:unit>/"
MAX_AT_ONCE = 1_000


class Sentence(serializers.CharField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MAX_TRANSLATION, **kwargs)

    def to_internal_value(self, data: Any) -> str:
        return normalise(super().to_internal_value(data))


class GoldUnitSerializer(Row):
    class Meta:
        model = GoldUnit
        fields = ["id", "kind", "state", "source", "context", "candidates", "answer", "reason", "segment"]


class GoldQuery(Query):
    state = serializers.ChoiceField(GoldState.values, required=False)
    kind = serializers.ChoiceField(GoldKind.values, required=False)


class NewUnit(Shape):
    source = Sentence()  # type: ignore[assignment]
    context = Sentence(default="", allow_blank=True)  # type: ignore[assignment]
    reason = Remark(help_text="What a worker reads after a miss.")


class NewPairSerializer(NewUnit):
    translation = Sentence()
    is_right = serializers.BooleanField()


class NewControlSerializer(NewUnit):
    good = Sentence()
    poor = serializers.ListField(child=Sentence(), max_length=3)


class NewGoldSerializer(Shape):
    pairs = serializers.ListField(child=NewPairSerializer(), max_length=MAX_AT_ONCE, default=list)
    controls = serializers.ListField(child=NewControlSerializer(), max_length=MAX_AT_ONCE, default=list)


class KnownAnswerSerializer(Shape):
    answer = serializers.CharField(max_length=10, help_text="`yes` or `no`; for a control, the good one's position.")
    reason = Remark()


class IdsSerializer(Shape):
    ids = serializers.ListField(child=Id(), max_length=MAX_AT_ONCE)


class UnitHealthSerializer(Shape):
    unit = GoldUnitSerializer()
    answers = serializers.IntegerField()
    misses = serializers.IntegerField()
    is_suspect = serializers.BooleanField(help_text="Missed more often than guessing explains.")


class GoldHealthSerializer(Shape):
    units = UnitHealthSerializer(many=True)


class ContestSerializer(Row):
    gold = GoldUnitSerializer()
    worker = serializers.IntegerField(source="member_id")

    class Meta:
        model = GoldAnswer
        fields = ["id", "gold", "worker", "given", "contest_reason", "contested_at"]


class VerdictSerializer(Shape):
    verdict = serializers.ChoiceField(
        ["correct", "retire", "dismiss"], help_text="`correct` takes the worker's answer, or retires a generated unit."
    )


@routes.listing("gold/", GoldUnitSerializer(), GoldQuery())
def list_gold(call: Call, **filters: str) -> QuerySet[GoldUnit]:
    """Decoys and other units that the platform made for one asking are listed only with `kind=generated`."""
    return (call.campaign.gold_units if "kind" in filters else call.campaign.gold_units.curated()).filter(**filters)


@routes.post("gold/", NewGoldSerializer(), CountSerializer())
def add_gold(call: Call, pairs: list[dict[str, Any]], controls: list[dict[str, Any]]) -> dict[str, int]:
    """Returns how many were new."""
    units = [*(gold.pair(**pair) for pair in pairs), *(gold.control(**control) for control in controls)]
    return {"count": gold.add(call.campaign, units, call.user)}


@routes.get(UNIT, GoldUnitSerializer())
def get_gold_unit(call: Call) -> GoldUnit:
    return call.find(call.campaign.gold_units, "unit")


@routes.post(UNIT + "correct/", KnownAnswerSerializer(), GoldUnitSerializer())
def correct_gold_unit(call: Call, answer: str, reason: str) -> GoldUnit:
    """Everyone who answered it is scored again. A generated unit can only be retired."""
    gold_health.correct(unit := get_gold_unit(call), answer, reason, call.user)
    return unit


@routes.post(UNIT + "retire/", gives=GoldUnitSerializer())
def retire_gold_unit(call: Call) -> GoldUnit:
    """Stop asking it, and strike it from every record."""
    gold_health.retire(unit := get_gold_unit(call), call.user)
    return unit


@routes.get("gold/health/", GoldHealthSerializer())
def get_gold_health(call: Call) -> dict[str, Any]:
    """Active units that have been missed, those most surely too hard first."""
    return {"units": gold_health.unit_health(call.campaign)}


@routes.post("gold/propose/", CountSerializer(), CountSerializer())
def propose_gold(call: Call, count: int) -> dict[str, int]:
    """Make right and wrong pairs from references and unanimous translations. List them with `state=proposed`."""
    return {"count": proposals.propose(call.campaign, count, call.user)}


@routes.post("gold/approve/", IdsSerializer(), CountSerializer())
def approve_proposals(call: Call, ids: list[int]) -> dict[str, int]:
    return {"count": proposals.approve(call.campaign, ids, call.user)}


@routes.post("gold/discard/", IdsSerializer(), CountSerializer())
def discard_proposals(call: Call, ids: list[int]) -> dict[str, int]:
    return {"count": proposals.discard(call.campaign, ids)}


@routes.listing("contests/", ContestSerializer())
def list_open_contests(call: Call) -> QuerySet[GoldAnswer]:
    return gold_health.open_contests(call.campaign)


@routes.post("contests/<id:contest>/decide/", VerdictSerializer())
def decide_contest(call: Call, verdict: str) -> None:
    gold_health.decide_contest(call.find(gold_health.open_contests(call.campaign), "contest"), verdict, call.user)
