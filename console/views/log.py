from django.http import HttpResponse
from django.shortcuts import render

from console.access import AdminRequest, campaign_view
from console.history import entries, with_subjects
from console.paging import paginate
from marketplace.models import Action, Campaign


@campaign_view
def index(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    events = with_subjects(campaign.events.all())
    if action := request.GET.get("action"):
        events = events.filter(action=action)
    page = paginate(request, events, newest_first=True)
    context = {
        "campaign": campaign,
        "page": page,
        "entries": entries(campaign, page.rows),
        "actions": sorted((value, label.capitalize()) for value, label in Action.choices),
    }
    return render(request, "console/log.html", context)
