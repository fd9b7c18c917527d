"""A Prolific participant's way in and out."""

import secrets
from datetime import timedelta

from allauth.decorators import rate_limit
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from marketplace.errors import Refused
from marketplace.models import Outcome, Participation, Role, Study, User
from workbench import language
from workbench.access import member_or_404, user_of
from workbench.joining import SurveyForm
from workflow.pay import leaving, studies

# The cookie is a participant's only key, and must last until a later study or a last payment.
SIGNED_IN_FOR = timedelta(days=180)


@never_cache
@rate_limit(action="signup")
def start(request: HttpRequest, key: str) -> HttpResponse:
    study = get_object_or_404(Study.objects.select_related("campaign", "invitation"), key=key)
    user = request.user if isinstance(request.user, User) else None
    if study.role == Role.VALIDATOR:
        language.prefer(request, [study.campaign.target_language])
    form = SurveyForm(study.campaign, request.POST if request.method == "POST" else None)
    ticket = request.POST.get("ticket") or secrets.token_urlsafe()
    try:
        visitor = studies.Visitor(*(request.GET.get(name, "") for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")))
        own = studies.own_participations(visitor, user)
        if begun := own.filter(study=study).first():
            return _go_on(begun)
        if form.is_valid():
            entered = studies.enter(study, visitor, user, form.survey(), ticket, request.META["REMOTE_ADDR"])
            return _sign_in(request, entered)
        studies.check_entry(study, visitor, user)
    except Refused as refusal:
        return _refusal(request, str(refusal), 400 if refusal.code == "bad_link" else 403)
    context = {
        "study": study,
        "campaign": study.campaign,
        "form": form,
        "ticket": ticket,
        "signs_out": user and not own.exists(),
    }
    return render(request, "workbench/prolific/start.html", context)


@never_cache
def resume(request: HttpRequest, participation_id: int, key: str) -> HttpResponse:
    if not (participation := studies.resumed(participation_id, key)):
        return _refusal(request, _("This link has been used or has expired. Ask the researcher for a new one."), 404)
    # Only a POST spends the link, so that a message preview does not.
    if request.method == "POST":
        return _sign_in(request, participation)
    return render(request, "workbench/prolific/resume.html", {"campaign": participation.study.campaign})


@never_cache
@login_required
def end(request: HttpRequest, campaign_id: int) -> HttpResponse:
    participation = get_object_or_404(member_or_404(request, campaign_id).participations.order_by("-pk")[:1])
    if request.method == "POST":
        try:
            participation = leaving.finish(user_of(request), campaign_id, request.META["REMOTE_ADDR"])
        except Refused as refusal:
            messages.info(request, str(refusal))
    if request.method == "POST" or participation.outcome == Outcome.WORKING:
        return _go_on(participation)
    code = studies.code_for(participation)
    context = {"participation": participation, "code": code, "address": studies.COMPLETION_ADDRESS + code}
    return render(request, "workbench/prolific/end.html", context)


def _sign_in(request: HttpRequest, participation: Participation) -> HttpResponse:
    login(request, participation.member.user)
    request.session.set_expiry(SIGNED_IN_FOR)
    return _go_on(participation)


def _go_on(participation: Participation) -> HttpResponse:
    study = participation.study
    if participation.outcome == Outcome.WORKING:
        return redirect("workbench:work", study.campaign_id, study.role)
    return redirect("workbench:study_end", study.campaign_id)


def _refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    return render(request, "workbench/prolific/refused.html", {"message": message}, status=status)


urlpatterns = [
    path("resume/<int:participation_id>/<slug:key>/", resume, name="study_resume"),
    path("end/<int:campaign_id>/", end, name="study_end"),
    path("<slug:key>/", start, name="study"),
]
