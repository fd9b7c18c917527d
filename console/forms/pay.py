from typing import Any

from django import forms

from console import wording
from console.forms.fields import MoneyField
from marketplace.models import Campaign, Channel, Study
from workflow.pay import studies


class BatchForm(forms.Form):
    channel = forms.ChoiceField(choices=Channel.choices)
    minimum = MoneyField(required=False)


class StudyForm(forms.Form):
    name = forms.CharField(max_length=80, help_text="Only admins see it.")
    role = forms.Field()
    tasks = forms.IntegerField(min_value=1, label="Tasks for each participant", help_text="After the quiz.")
    places = forms.IntegerField(min_value=1, help_text="Those who are screened out or leave take no place.")
    reward = MoneyField(help_text="As set on Prolific, without its fee.")
    screened_out_reward = MoneyField(initial=0, label="Reward if screened out", help_text="0 if Prolific pays none.")
    completion_code = forms.CharField(max_length=64, help_text="From the study's completion paths on Prolific.")
    screened_out_code = forms.CharField(max_length=64, label="Code if screened out", help_text="A second path's code.")

    def __init__(self, campaign: Campaign, data: Any, study: Study | None = None) -> None:
        super().__init__(data, initial=vars(study) if study else {})
        self.fields["role"] = forms.ChoiceField(choices={role.value: role.label for role in wording.roles_of(campaign)})
        if study:
            fixed = self.fields.keys() - studies.CHANGEABLE if study.participations.exists() else {"role"}
            for name in fixed:
                del self.fields[name]
