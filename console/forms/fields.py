from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from marketplace.amounts import to_decimal, to_millionths


class MoneyField(forms.Field):
    """Typed as 12.50. Its initial and cleaned values are integer millionths."""

    widget = forms.NumberInput(attrs={"min": 0, "step": "any", "inputmode": "decimal"})

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, int):
            return value
        amount = to_decimal(value)
        cents = amount.quantize(Decimal("0.01"))
        return f"{cents if cents == amount else amount:f}"

    def to_python(self, value: Any) -> int | None:
        if value in self.empty_values:
            return None
        try:
            return to_millionths(value)
        except ValueError as error:
            raise ValidationError(str(error), code="invalid") from None
