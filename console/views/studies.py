from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from console.access import AdminRequest, back, campaign_view, posted, refusals_on
from console.forms.pay import StudyForm
from console.paging import paginate
from marketplace import quiz
from marketplace.models import Campaign, Outcome, Participation
from workflow.pay import studies


@campaign_view
def index(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    form = StudyForm(campaign, posted(request))
    if form.is_valid():
        with refusals_on(form):
            made = studies.create(campaign, request.user, **form.cleaned_data)
            return redirect("console:study", campaign.pk, made.pk)
    context = {
        "campaign": campaign,
        "form": form,
        "studies": studies.with_counts(campaign).order_by("-pk"),
        "is_payable": campaign.currency in studies.CURRENCIES,
    }
    return render(request, "console/studies/index.html", context)


@campaign_view
def study(request: AdminRequest, campaign: Campaign, study_id: int) -> HttpResponse:
    found = get_object_or_404(studies.with_counts(campaign), pk=study_id)
    if "close" in request.POST:
        studies.close(found, request.user)
        return back(request, campaign, "Nobody else can start. Stop the study on Prolific too.")
    form = StudyForm(campaign, posted(request), found)
    if form.is_valid():
        with refusals_on(form):
            studies.change(found, **form.cleaned_data)
            return back(request, campaign, "Saved.")
    participations = found.participations.select_related("member")
    if wanted := request.GET.get("pid", "").strip():
        participations = participations.filter(prolific_pid__iexact=wanted)
    quiz_pay = quiz.price(campaign, found.role) if quiz.is_set(campaign, found.role) else 0
    context = {
        "campaign": campaign,
        "study": found,
        "form": form,
        "link": request.build_absolute_uri("/").rstrip("/") + studies.link(found),
        "earnings": quiz_pay + found.tasks * campaign.price_for(found.role),
        "page": paginate(request, studies.with_progress(participations), newest_first=True),
        "outcomes": [outcome for outcome in Outcome if outcome != Outcome.WORKING],
    }
    return render(request, "console/studies/study.html", context)


@require_POST
@campaign_view
def participant(request: AdminRequest, campaign: Campaign, participation_id: int) -> HttpResponse:
    found = get_object_or_404(Participation, study__campaign=campaign, pk=participation_id)
    if "resume" in request.POST:
        link = request.build_absolute_uri(studies.resume_link(found, request.user))
        return render(request, "console/studies/resume.html", {"campaign": campaign, "found": found, "link": link})
    found = studies.settle(found, request.POST.get("outcome", ""), request.user)
    messages.success(request, f"{found.prolific_pid} now counts as {found.get_outcome_display().lower()}.")
    return redirect("console:study", campaign.pk, found.study_id)


urlpatterns = [
    path("", index, name="studies"),
    path("<int:study_id>/", study, name="study"),
    path("participants/<int:participation_id>/", participant, name="participant"),
]
