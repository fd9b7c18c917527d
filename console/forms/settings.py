"""A campaign's settings, a page at a time. The guided flow and the Settings tab use the same forms."""

from datetime import date
from typing import Any

from babel.numbers import get_currency_name, get_territory_currencies
from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from console import wording
from console.forms.fields import AudienceField, CountriesField, LanguageField, MoneyField, ShareField, TextField
from marketplace import clock, funding
from marketplace.models import Budget, Campaign, CampaignStatus, User
from marketplace.transactions import transactional
from workflow import campaigns

MONEY = {"translation_price", "vote_price", "ballot_price", "hourly_floor"}
SHARES = {"precision_wanted", "delta"}


def _currencies(today: date) -> list[tuple[str, str]]:
    in_use = {code for country in campaigns.COUNTRIES for code in get_territory_currencies(country, today)}
    return [(code, f"{code}, {get_currency_name(code, locale='en')}") for code in sorted(in_use)]


def _field(name: str, campaign: Campaign) -> forms.Field:
    """The model's field, as an admin types it."""
    stored: Any = Campaign._meta.get_field(name)
    options: dict[str, Any] = {"label": wording.SETTINGS[name].label, "help_text": wording.SETTINGS[name].help}
    if name in MONEY:
        return MoneyField(validators=stored.validators, **options)
    if name in ("source_language", "target_language"):
        return LanguageField(max_length=60, **options)
    if name == "invites_team":
        return AudienceField(**options)
    if name == "currency":
        choices = dict(_currencies(clock.now().date()))
        return forms.ChoiceField(choices={campaign.currency: campaign.currency} | choices, **options)
    if isinstance(stored, models.TextField):
        return TextField(max_length=stored.max_length, required=False, **options)
    scale = 100 if name in SHARES else 1
    for bound, kind in (("min_value", MinValueValidator), ("max_value", MaxValueValidator)):
        if limits := [check.limit_value for check in stored._validators if isinstance(check, kind)]:
            options[bound] = round(scale * limits[0], 6)
    return ShareField(**options) if name in SHARES else stored.formfield(**options)


class SettingsForm(forms.Form):
    """Has the settings in `names` that the campaign's method and policy use.

    Each field is posted with what it showed, so that a page left open undoes nothing that another manager has changed.
    """

    names: tuple[str, ...] = ()

    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(data, initial={name: getattr(campaign, name) for name in self.names})
        self.campaign = campaign
        self.fields = {name: _field(name, campaign) for name in self.names if self.is_offered(name)} | self.fields
        locked = self.locked()
        for name, field in self.fields.items():
            field.disabled, field.show_hidden_initial = name in locked, True

    def is_offered(self, name: str) -> bool:
        return wording.way_of(self.campaign) in wording.SETTINGS[name].applies

    def locked(self) -> frozenset[str]:
        return frozenset() if self.campaign.status == CampaignStatus.DRAFT else campaigns.FIXED_AT_LAUNCH

    def settings(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.names if name in self.changed_data}

    def save(self, actor: User) -> None:
        campaigns.change(self.campaign, actor, **self.settings())


class NewCampaignForm(SettingsForm):
    names: tuple[str, ...] = ("name", "source_language", "target_language", "instructions", "context_matters")

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if Campaign.objects.filter(name=name).exclude(pk=self.campaign.pk).exists():
            raise forms.ValidationError("A campaign with this name exists. Choose another.")
        return name

    def create(self, manager: User) -> Campaign:
        settings = dict(self.cleaned_data)
        name, source, target = (settings.pop(key) for key in ("name", "source_language", "target_language"))
        return campaigns.create(name, source, target, 0, manager, invites_team=True, **settings)


class GeneralForm(NewCampaignForm):
    names = (
        *NewCampaignForm.names,
        *("source_name", "target_name", "source_rtl", "target_rtl", "machine_translation", "licence", "consent_text"),
    )

    def locked(self) -> frozenset[str]:
        return super().locked() | ({"context_matters"} if self.campaign.segments.exists() else set())


class MethodForm(SettingsForm):
    """Has every method's numbers, because the page shows and hides them as the choice changes."""

    numbers = (
        *("votes_wanted", "accept_above_percent", "precision_wanted", "max_cycles", "max_translations", "delta"),
        *("per_item", "calibration_size", "estimator", "ballots_wanted", "full_ordering", "rank_every_segment"),
    )
    names = ("method", "policy", *numbers)

    def is_offered(self, name: str) -> bool:
        return True

    def number_fields(self) -> list[tuple[forms.BoundField, tuple[str, ...]]]:
        return [(self[name], wording.SETTINGS[name].applies) for name in self.numbers]

    def way(self) -> str:
        return f"{self['method'].value()}:{self['policy'].value()}"


class PayForm(SettingsForm):
    names = ("currency", "translation_price", "vote_price", "ballot_price", "hourly_floor")
    budget = MoneyField(label="Budget", help_text="Spending never passes it. You can raise it at any time.")

    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(campaign, data)
        self.initial["budget"] = Budget.objects.get(pk=campaign.pk).total or None

    @transactional
    def save(self, actor: User) -> None:
        super().save(actor)
        if "budget" in self.changed_data:
            funding.set_budget(self.campaign, self.cleaned_data["budget"], actor)


class TestingForm(SettingsForm):
    names = ("quiz_size", "tolerated_miss_percent", "vote_gold_percent", "translation_gold_percent", "pilot_size")


class AudienceForm(SettingsForm):
    """Who will do the work, and the countries from which strangers may."""

    names: tuple[str, ...] = ("invites_team",)

    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(campaign, data)
        self.roles = wording.roles_of(campaign)
        for role in self.roles:
            self.initial[role.value] = campaign.countries.get(role, [])
            self.fields[role.value] = CountriesField(
                label=f"Countries of {role}s", required=False, max_length=10_000, show_hidden_initial=True
            )
            self.fields[role.value].widget.attrs["placeholder"] = "Anywhere"
        self.order_fields([role.value for role in self.roles])

    def settings(self) -> dict[str, Any]:
        changed = {role.value: self.cleaned_data[role] for role in self.roles if role in self.changed_data}
        countries = {role: codes for role, codes in (self.campaign.countries | changed).items() if codes}
        return super().settings() | ({"countries": countries} if changed else {})


class WorkersForm(AudienceForm):
    numbers = (
        *("max_share_percent", "head_start_minutes", "keep_top_percent", "first_k"),
        *("lease_minutes", "presence_minutes", "patience_hours"),
    )
    names = (*AudienceForm.names, *numbers)
