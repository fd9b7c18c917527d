from django.http import HttpResponse
from django.shortcuts import render

from console.access import AdminRequest, campaign_view
from marketplace.models import Campaign


@campaign_view
def overview(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    return render(request, "console/overview.html", {"campaign": campaign})
