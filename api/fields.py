"""Serializer parts that the whole API shares."""

from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from marketplace.amounts import to_decimal, to_millionths
from marketplace.typed import MAX_REASON

MISSPELT_SHOWN = 20


@extend_schema_field({"type": "string", "pattern": r"^-?[0-9]{1,13}(\.[0-9]{1,6})?$", "example": "12.5"})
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


class Remark(serializers.CharField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"allow_blank": True, "default": "", "max_length": MAX_REASON, **kwargs})


class Id(serializers.IntegerField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"min_value": 1, "max_value": 10**18, **kwargs})


class TokenPath(serializers.CharField):
    """The path of the page that a row's secret token opens."""

    def __init__(self, page: str) -> None:
        super().__init__(source="token", read_only=True, help_text="Put the site's address before it.")
        self.page = page

    def to_representation(self, value: str) -> str:
        return reverse(self.page, args=[value])


class Shape(serializers.Serializer[Any]):
    # Refuses a field that it does not know, so that a misspelt one is never silently ignored.
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [name for name in data if name not in self.fields]):
            raise serializers.ValidationError({name: ["There is no such field."] for name in unknown[:MISSPELT_SHOWN]})
        return super().to_internal_value(data)


class Row(Shape, serializers.ModelSerializer[Any]):
    pass


class CountSerializer(Shape):
    count = serializers.IntegerField()


class NoteSerializer(Shape):
    note = Remark()
