"""Gold that stays healthy: contests, miss rates and proposed units."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from console.access import AdminRequest, back, campaign_view
from console.paging import whole_number
from marketplace.models import Campaign, GoldAnswer
from workflow.reports.concern import counted
from workflow.trust import gold_health, proposals

SHOWN = 50


@campaign_view
def health(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    context = {
        "campaign": campaign,
        "contests": gold_health.open_contests(campaign)[:SHOWN],
        "units": gold_health.unit_health(campaign)[:SHOWN],
    }
    return render(request, "console/trust/gold_health.html", context)


@require_POST
@campaign_view
def decide_contest(request: AdminRequest, campaign: Campaign, answer_id: int) -> HttpResponse:
    answer = get_object_or_404(GoldAnswer, gold__campaign=campaign, pk=answer_id)
    verdict = request.POST.get("verdict", "")
    gold_health.decide_contest(answer, verdict, request.user)
    return back(request, campaign, "The unit stands." if verdict == "dismiss" else "Everyone has been scored again.")


@campaign_view
def propose(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    if request.method == "POST":
        count = proposals.propose(campaign, actor=request.user)
        return back(request, campaign, f"Proposed {counted(count, 'unit')}. Workers see none until you approve them.")
    units = proposals.proposed(campaign).order_by("pk")[: proposals.MAX_PROPOSALS]
    return render(request, "console/trust/proposals.html", {"campaign": campaign, "units": units})


@require_POST
@campaign_view
def decide_proposals(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    shown, ticked = ({whole_number(pk) or 0 for pk in request.POST.getlist(name)} for name in ("shown", "approve"))
    approved = proposals.approve(campaign, ticked, request.user)
    return back(request, campaign, f"Approved {approved}, and discarded {proposals.discard(campaign, shown - ticked)}.")
