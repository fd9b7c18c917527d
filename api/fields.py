"""Serializer parts that the whole API shares."""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from marketplace.amounts import to_decimal, to_millionths


@extend_schema_field({"type": "string", "pattern": r"^[0-9]{1,13}(\.[0-9]{1,6})?$", "example": "12.50"})
class Money(serializers.Field[int, Any, str, Any]):
    """Millionths inside, and outside an exact decimal string in the campaign's currency."""

    def to_representation(self, value: int) -> str:
        return f"{to_decimal(value):f}"

    def to_internal_value(self, data: Any) -> int:
        if not isinstance(data, str):
            raise serializers.ValidationError('Send an amount as a string, such as "12.50".')
        try:
            return to_millionths(data)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None


class Text(serializers.CharField):
    """Kept as typed, and may be empty."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"allow_blank": True, "trim_whitespace": False, **kwargs})


class Shape(serializers.Serializer[Any]):
    """Refuses a field that it does not know, so that a misspelt one is never silently ignored."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [name for name in data if name not in self.fields]):
            raise serializers.ValidationError({name: ["There is no such field."] for name in unknown[:20]})
        return super().to_internal_value(data)
