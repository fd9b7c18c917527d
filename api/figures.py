"""Serializers made from the dataclasses that the console shows, so that the two cannot drift apart."""

from dataclasses import fields, is_dataclass
from datetime import date, datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from rest_framework import serializers

from api.fields import Money, Shape, Text
from marketplace.budget import Balance
from marketplace.dues import FIGURES, Dues
from workflow import readiness
from workflow.pay import payable, statements
from workflow.reports import costs, history, overview, progress, story, waits, workers

# The integers that are millionths of the currency.
MONEY: dict[type, set[str]] = {
    Balance: {"total", "spent", "reserved", "left"},
    Dues: {*FIGURES, "owed"},
    costs.Purchase: {"paid"},
    costs.Forecast: {"per_segment", "still_to_spend", "final_cost"},
    costs.Savings: {"amount"},
    history.Moment: {"spent"},
    overview.Overview: {"median_hourly_rate", "shortfall"},
    payable.Ready: {"amount"},
    payable.Summary: {"without_details", "in_studies", "behind_open_batches", "fractions"},
    readiness.Estimate: {"least", "likely"},
    statements.Line: {"amount"},
    story.Attempt: {"paid"},
    story.CastBallot: {"paid"},
    story.CastVote: {"paid"},
    story.Story: {"cost"},
    workers.WorkerRow: {"earned", "hourly_rate"},
}
PROPERTIES: dict[type, list[str]] = {
    Balance: ["left"],
    Dues: ["owed"],
    overview.Overview: ["shortfall"],
    progress.Progress: ["open", "total", "is_done"],
    waits.Wait: ["needs_admin"],
    workers.RoleRecord: ["is_stopped"],
    workers.WorkerRow: ["answers", "gold_accuracy"],
}
# In order, since a bool is an int and a datetime is a date.
PLAIN: dict[type, Any] = {
    bool: serializers.BooleanField,
    int: serializers.IntegerField,
    float: serializers.FloatField,
    str: Text,
    datetime: serializers.DateTimeField,
    date: serializers.DateField,
}


def shape_of(figures: type, **options: Any) -> Any:
    return _serializer_class(figures)(**options)


@cache
def _serializer_class(figures: type) -> type[Shape]:
    hints = get_type_hints(figures)
    kinds = {field.name: hints[field.name] for field in fields(figures)}
    kinds |= {name: get_type_hints(getattr(figures, name).fget)["return"] for name in PROPERTIES.get(figures, [])}
    declared = {name: _field(kind, name in MONEY.get(figures, ())) for name, kind in kinds.items()}
    return type(f"{figures.__name__}Serializer", (Shape,), declared)


def _field(kind: Any, is_money: bool = False, **options: Any) -> Any:
    if isinstance(kind, UnionType):
        [present] = set(get_args(kind)) - {NoneType}
        return _field(present, is_money, allow_null=True)
    if is_money:
        return Money(**options)
    if get_origin(kind) in (list, tuple):
        return serializers.ListField(child=_field(get_args(kind)[0]), **options)
    if get_origin(kind) is dict:
        return serializers.DictField(child=_field(get_args(kind)[1]), **options)
    if is_dataclass(kind) and isinstance(kind, type):
        return shape_of(kind, **options)
    return next(field for plain, field in PLAIN.items() if issubclass(kind, plain))(**options)
