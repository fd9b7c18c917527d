import re
from decimal import Decimal
from functools import cache
from typing import Any

from babel import Locale
from django import forms
from django.core.exceptions import ValidationError

from marketplace.amounts import to_decimal, to_millionths
from marketplace.models.campaigns import language_tag
from workflow.campaigns import COUNTRIES

ENGLISH = Locale("en")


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


class ShareField(forms.FloatField):
    """Typed as 95. Its initial and cleaned values are shares, such as 0.95."""

    def prepare_value(self, value: Any) -> Any:
        return f"{100 * value:g}" if isinstance(value, int | float) else value

    def clean(self, value: Any) -> float:
        return round(super().clean(value) / 100, 6)


class AudienceField(forms.Field):
    """Chosen as "team" or "strangers". Its initial and cleaned values say whether it is the team, or None if unsent."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return ("team" if value else "strangers") if isinstance(value, bool) else value

    def to_python(self, value: Any) -> bool | None:
        if value in self.empty_values:
            return None
        if value not in ("team", "strangers"):
            raise ValidationError("Choose your team or strangers.", code="invalid")
        return bool(value == "team")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return data not in self.empty_values and super().has_changed(initial, data)


class TextField(forms.CharField):
    """Several lines. Browsers send CRLF for every line break, which would make each save look like a change."""

    widget = forms.Textarea(attrs={"rows": 4, "dir": "auto"})

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


@cache
def language_names() -> dict[str, str]:
    """English name to code."""
    names = {name: code.replace("_", "-") for code, name in ENGLISH.languages.items() if code != "root"}
    return dict(sorted(names.items()))


class LanguageField(forms.CharField):
    """Typed as a name or a code, and cleaned to the code. The page supplies the list called `languages`."""

    widget = forms.TextInput(attrs={"list": "languages", "autocomplete": "off"})

    def prepare_value(self, value: Any) -> Any:
        return next((name for name, code in language_names().items() if code == value), value)

    def to_python(self, value: Any) -> str:
        typed = super().to_python(value) or ""
        by_name = {name.casefold(): code for name, code in language_names().items()}
        # "ga" is the code of Irish, and "Ga" the name of another language.
        if typed in by_name.values():
            return typed
        base, dash, rest = typed.replace("_", "-").partition("-")
        code = by_name.get(typed.casefold(), base.lower() + dash + rest)
        if typed and not re.match(language_tag.regex, code):
            raise ValidationError("This name is not in the list. Type the language's ISO 639 code, such as quy.")
        return code


def country_name(code: str) -> str:
    """Up to any comma, which separates countries in a list."""
    return ENGLISH.territories.get(code, code).partition(",")[0]


class CountriesField(forms.CharField):
    """Typed as "Spain, MX", and cleaned to a list of codes."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(country_name, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        known = {name.casefold(): code for code in COUNTRIES for name in (code, country_name(code))}
        typed = [name.strip() for name in re.split("[,;]", super().clean(value)) if name.strip()]
        if unknown := [name for name in typed if name.casefold() not in known]:
            raise ValidationError(
                f"Not known: {', '.join(unknown)}. Use English names or codes such as ES, with commas."
            )
        return list(dict.fromkeys(known[name.casefold()] for name in typed))
