"""The list of an admin's campaigns, and starting and stopping one."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from console.access import AdminRequest, admin_view, back, campaign_view
from console.charts.overview import progress_bar
from console.paging import paginate
from marketplace.models import Campaign
from workflow import campaigns
from workflow.reports.progress import progress_of_each


@admin_view
def index(request: AdminRequest) -> HttpResponse:
    page = paginate(request, Campaign.objects.managed_by(request.user).select_related("budget"), newest_first=True)
    cards = [(campaign, counts, progress_bar(counts)) for campaign, counts in progress_of_each(page.rows).items()]
    return render(request, "console/campaigns.html", {"page": page, "cards": cards})


@require_POST
@campaign_view
def start_pilot(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    campaigns.start_pilot(campaign, request.user)
    return back(request, campaign, "The pilot has started. Invite translators, and label what they write if you like.")


@require_POST
@campaign_view
def launch(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    campaigns.launch(campaign, request.user)
    return back(request, campaign, "The campaign is running.")


@require_POST
@campaign_view
def pause(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    campaigns.pause(campaign, request.user)
    return back(request, campaign, "Paused. Workers may finish the tasks in their hands, and are paid for them.")
