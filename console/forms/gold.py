from typing import Any

from django import forms

from console.forms.fields import TextField
from marketplace.models import Campaign, GoldKind, GoldUnit
from marketplace.typed import MAX_REASON, MAX_TRANSLATION, storable
from validation.votes import NO, YES
from workflow import gold

VERDICTS = {YES: "Right", NO: "Wrong"}


def _reason_field() -> forms.CharField:
    help_text = "A worker reads this after a miss, so write it in a language that they know."
    return forms.CharField(label="Reason", help_text=help_text, max_length=MAX_REASON, required=False)


class LabelForm(forms.Form):
    is_right = forms.TypedChoiceField(
        label="The translation is", choices=VERDICTS, coerce=lambda answer: answer == YES, widget=forms.RadioSelect
    )
    reason = _reason_field()


class PairForm(LabelForm):
    source = TextField(max_length=MAX_TRANSLATION)
    translation = TextField(max_length=MAX_TRANSLATION)
    context = forms.CharField(
        max_length=MAX_TRANSLATION, required=False, help_text="Give one if the segments have one, so gold looks alike."
    )
    field_order = ["source", "translation", "context"]

    def __init__(self, campaign: Campaign, data: Any) -> None:
        super().__init__(data)
        self.fields["source"].label = f"Sentence in {campaign.source_name}"
        self.fields["translation"].label = f"Translation into {campaign.target_name}"
        self.fields["source"].widget.attrs |= {"rows": 2, "lang": campaign.source_language}
        self.fields["translation"].widget.attrs |= {"rows": 2, "lang": campaign.target_language}

    def unit(self) -> GoldUnit:
        texts = ("source", "translation", "context", "reason")
        return gold.pair(
            is_right=self.cleaned_data["is_right"],
            **{name: storable(self.cleaned_data[name], MAX_TRANSLATION) for name in texts},
        )


class UnitForm(forms.Form):
    answer = forms.Field()
    reason = _reason_field()

    def __init__(self, unit: GoldUnit, data: Any) -> None:
        super().__init__(data, initial={"answer": unit.answer, "reason": unit.reason})
        numbers = {str(index): f"Number {index + 1}" for index in range(len(unit.candidates))}
        label, choices = ("The best is", numbers) if unit.kind == GoldKind.CONTROL else ("The translation is", VERDICTS)
        self.fields["answer"] = forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect)
