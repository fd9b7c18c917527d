"""The guided flow that makes a campaign, and the Settings tab."""

import json
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from console import wording
from console.access import AdminRequest, admin_view, back, campaign_view, posted, refusals_on
from console.forms import settings as pages
from console.forms.fields import language_names
from marketplace import budget, managers
from marketplace.models import Campaign
from workflow import campaigns, drafts
from workflow.reports.pay import PRICE_OF, answers_a_segment, task_times
from workflow.reports.progress import progress


@dataclass(frozen=True)
class Section:
    title: str
    form: type[pages.SettingsForm]
    template: str


# By the name of their URLs.
SECTIONS = {
    "settings": Section("General", pages.GeneralForm, "general"),
    "method": Section("Method", pages.MethodForm, "method"),
    "pay": Section("Budget and pay", pages.PayForm, "pay"),
    "testing": Section("Quiz and gold", pages.TestingForm, "testing"),
    "who": Section("Who may work", pages.WorkersForm, "who"),
}
STEPS = {
    "languages": Section("Languages", pages.NewCampaignForm, "languages"),
    "method": SECTIONS["method"],
    "pay": SECTIONS["pay"],
    "countries": Section("Workers", pages.AudienceForm, "who"),
}


def _context(section: Section, form: pages.SettingsForm) -> dict[str, Any]:
    context: dict[str, Any] = {"section": section, "form": form, "body": f"console/settings/{section.template}.html"}
    if isinstance(form, pages.NewCampaignForm):
        context["languages"] = language_names()
    if isinstance(form, pages.MethodForm):
        presets = {wording.PRESET_NAMES[name]: json.dumps(values) for name, values in campaigns.PRESETS.items()}
        context |= {"methods": wording.METHODS, "policies": wording.POLICIES, "presets": presets}
    if isinstance(form, pages.AudienceForm):
        context["audiences"] = wording.AUDIENCES
    if isinstance(form, pages.PayForm):
        times, counts = task_times(form.campaign), answers_a_segment(form.campaign)
        context["prices"] = [(form[name], times[role], counts[role]) for role, name in PRICE_OF.items()]
        context["spent"] = budget.balance(form.campaign).spent
        context["open_segments"] = progress(form.campaign).open
    return context


@admin_view
def new(request: AdminRequest) -> HttpResponse:
    form = pages.NewCampaignForm(Campaign(), posted(request))
    if form.is_valid():
        with refusals_on(form):
            return redirect("console:setup", form.create(request.user).pk, "method")
    context = _context(STEPS["languages"], form) | {"steps": STEPS, "position": 1}
    return render(request, "console/setup.html", context)


@campaign_view
def setup(request: AdminRequest, campaign: Campaign, step: str) -> HttpResponse:
    if step not in STEPS:
        raise Http404
    order, form = list(STEPS), STEPS[step].form(campaign, posted(request))
    index = order.index(step)
    if form.is_valid():
        with refusals_on(form):
            form.save(request.user)
            if step == order[-1]:
                return redirect("console:overview", campaign.pk)
            return redirect("console:setup", campaign.pk, order[index + 1])
    context = _context(STEPS[step], form) | {
        "campaign": campaign,
        "steps": STEPS,
        "position": index + 1,
        "previous": order[index - 1] if index else "",
        # The step sets a budget, so without one no price has been chosen yet.
        "suggests_prices": step == "pay" and not form.is_bound and not form.initial["budget"],
    }
    return render(request, "console/setup.html", context)


@campaign_view
def section(request: AdminRequest, campaign: Campaign, name: str) -> HttpResponse:
    form = SECTIONS[name].form(campaign, posted(request))
    if form.is_valid():
        with refusals_on(form):
            form.save(request.user)
            messages.success(request, "Saved.")
            return redirect(f"console:{name}", campaign.pk)
    context = _context(SECTIONS[name], form) | {"campaign": campaign, "sections": SECTIONS, "current": name}
    return render(request, "console/settings/section.html", context)


class ManagerForm(forms.Form):
    username = forms.CharField(
        label="Add a manager", help_text="The username of an admin of this site.", max_length=150
    )


@campaign_view
def manager_list(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    form = ManagerForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            managers.add(campaign, form.cleaned_data["username"], request.user)
            return back(request, campaign, "They now manage this campaign with you.")
    context = {
        "campaign": campaign,
        "sections": SECTIONS,
        "current": "managers",
        "form": form,
        "managers": campaign.managers.order_by("username"),
    }
    return render(request, "console/settings/managers.html", context)


@require_POST
@campaign_view
def remove_manager(request: AdminRequest, campaign: Campaign, user_id: int) -> HttpResponse:
    manager = get_object_or_404(campaign.managers, pk=user_id)
    managers.remove(campaign, manager, request.user)
    messages.success(request, f"{manager.username} no longer manages {campaign.name}.")
    return redirect("console:campaigns") if manager == request.user else redirect("console:managers", campaign.pk)


@require_POST
@campaign_view
def delete(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    drafts.delete(campaign)
    messages.success(request, f"Deleted {campaign.name}.")
    return redirect("console:campaigns")
