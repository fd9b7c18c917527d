"""An invitation's page: an account first, then the terms and the survey."""

import unicodedata
from typing import Any

from allauth.account.forms import LoginForm, SignupForm
from allauth.decorators import rate_limit
from babel import Locale
from django import forms
from django.contrib.auth import login
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from marketplace import people
from marketplace.errors import Refused
from marketplace.models import Campaign, Invitation, Member, Role
from workbench import browser_mark, language
from workbench.access import user_of
from workbench.templatetags.workbench import language_of
from workflow.campaigns import COUNTRIES

MAX_YEARS = 120


class SurveyForm(forms.Form):
    def __init__(self, campaign: Campaign, *args: Any) -> None:
        super().__init__(*args)
        for side in ("source", "target"):
            name = {"language": language_of(campaign, side)}
            self.fields[f"native_{side}"] = forms.TypedChoiceField(
                label=_("Are you a native speaker of %(language)s?") % name,
                choices=[("yes", _("Yes")), ("no", _("No"))],
                coerce=lambda answer: answer == "yes",
                widget=forms.RadioSelect,
            )
            self.fields[f"years_{side}"] = forms.IntegerField(
                label=_("For how many years have you spoken %(language)s?") % name, min_value=0, max_value=MAX_YEARS
            )
        self.fields["country"] = forms.ChoiceField(label=_("Which country do you live in?"), choices=_countries())
        self.fields["consent"] = forms.BooleanField(label=_("I have read the terms above, and I agree to them."))

    def survey(self) -> people.Survey:
        return people.Survey(**{name: value for name, value in self.cleaned_data.items() if name != "consent"})


def _countries() -> list[tuple[str, str]]:
    names = Locale.parse(get_language()).territories
    countries = [(code, names.get(code, code)) for code in COUNTRIES]
    return [("", ""), *sorted(countries, key=lambda country: unicodedata.normalize("NFD", country[1]))]


@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.objects.select_related("campaign").filter(token=token).first()
    if not invitation:
        return _dead_invitation(request)
    is_signed_in = request.user.is_authenticated
    member = user_of(request).memberships.filter(campaign=invitation.campaign).first() if is_signed_in else None
    if member and _is_coming_back(member, invitation):
        return redirect("workbench:work_any", invitation.campaign_id)
    if invitation.revoked_at:
        return _dead_invitation(request)
    if Role.VALIDATOR in invitation.roles:
        language.prefer(request, [invitation.campaign.target_language])
    if invitation.is_full:
        return _full_invitation(request, invitation, member)
    return _consent(request, invitation, member) if is_signed_in else _sign_up(request, invitation)


def _is_coming_back(member: Member, invitation: Invitation) -> bool:
    """People on phones return to their work by the link that they were sent."""
    if member.invitation_id == invitation.pk and (invitation.is_full or invitation.revoked_at):
        return True
    return not invitation.revoked_at and people.adds_nothing(invitation, member)


def _dead_invitation(request: HttpRequest) -> HttpResponse:
    return render(request, "workbench/dead_invitation.html", status=404)


def _full_invitation(request: HttpRequest, invitation: Invitation, member: Member | None) -> HttpResponse:
    """Not an error: a visitor who is signed out is most likely the person who used the link."""
    form = None if request.user.is_authenticated else _without_placeholders(LoginForm(request=request))
    context = {"campaign": invitation.campaign, "form": form, "is_member": bool(member)}
    return render(request, "workbench/full_invitation.html", context)


@rate_limit(action="signup")
def _sign_up(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    form = _without_placeholders(SignupForm(request.POST if request.method == "POST" else None))
    form.fields["email"].help_text = _("Used only to reset a forgotten password.")
    form.fields["password1"].help_text = _("At least 8 characters. A few unrelated words work well.")
    if form.is_valid():
        try:
            with transaction.atomic():
                user = form.save(request)
        except IntegrityError:  # the form was sent twice at once
            form.add_error("username", _("Somebody has just taken this name. If that was you, sign in."))
        else:
            login(request, user)
            return redirect(request.path)
    return _page(request, "workbench/sign_up.html", invitation, form)


def _without_placeholders(form: Any) -> Any:
    for field in form.fields.values():
        field.widget.attrs.pop("placeholder", None)
    return form


def _consent(request: HttpRequest, invitation: Invitation, member: Member | None) -> HttpResponse:
    user, campaign = user_of(request), invitation.campaign
    # A member has consented and answered the survey already, and only takes on another role or joins the team.
    form = None if member else SurveyForm(campaign, request.POST if request.method == "POST" else None)
    if request.method != "POST" or (form and not form.is_valid()):
        joins_team = bool(member and invitation.team and not member.team)
        return _page(request, "workbench/consent.html", invitation, form, joins_team=joins_team)
    if not user.browser:
        user.browser = browser_mark.of(request)
        user.save(update_fields=["browser"])
    try:
        people.join(invitation, user, form.survey() if form else people.Survey(), request.META["REMOTE_ADDR"])
    except Refused as refusal:
        is_full = refusal.code == "invitation_full"
        return _full_invitation(request, invitation, member) if is_full else _dead_invitation(request)
    return redirect("workbench:work_any", campaign.pk)


def _page(
    request: HttpRequest, template: str, invitation: Invitation, form: forms.Form | None, **more: Any
) -> HttpResponse:
    offer = {"campaign": invitation.campaign, "roles": invitation.roles, "team": invitation.team}
    return render(request, template, {**offer, "form": form, **more})
