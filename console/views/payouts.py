from django.contrib import messages
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from console.access import AdminRequest, back, campaign_view
from console.forms.pay import BatchForm
from console.paging import paginate
from marketplace.errors import Refused
from marketplace.models import Campaign, Channel
from workflow.pay import batches, payable

CREDITORS_SHOWN = 100


@campaign_view
def index(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    everyone = payable.creditors(campaign)
    owed = sorted((one for one in everyone if one.dues.owed), key=lambda one: -one.dues.owed)
    summary = payable.summary(everyone)
    open_batches = {batch.channel: batch for batch in batches.with_totals(campaign).filter(status="open")}
    context = {
        "campaign": campaign,
        "summary": summary,
        "channels": [(ready, open_batches.get(ready.channel)) for ready in summary.ready],
        "creditors": owed[:CREDITORS_SHOWN],
        "creditor_count": len(owed),
        "page": paginate(request, batches.with_totals(campaign), newest_first=True, size=20),
    }
    return render(request, "console/payouts/index.html", context)


@require_POST
@campaign_view
def make(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    form = BatchForm(request.POST)
    if not form.is_valid():
        raise Refused("bad_batch", "Choose how to pay, and write the minimum like 5.00.")
    made = batches.make(campaign, form.cleaned_data["channel"], request.user, form.cleaned_data["minimum"] or 0)
    messages.success(request, f"Batch {made.number} is made. No money has moved yet.")
    return redirect("console:batch", campaign.pk, made.number)


@campaign_view
def batch(request: AdminRequest, campaign: Campaign, number: int) -> HttpResponse:
    found = get_object_or_404(batches.with_totals(campaign), number=number)
    if "paid" in request.POST:
        batches.mark_paid(found, request.user)
        return back(request, campaign, f"Batch {number} is marked paid.")
    if "cancel" in request.POST:
        batches.cancel(found, request.user)
        return back(request, campaign, f"Batch {number} is cancelled, and its amounts are owed again.")
    context = {
        "campaign": campaign,
        "batch": found,
        "parts": batches.parts(found),
        "page": paginate(request, found.payouts.select_related("member__user")),
        "offers_comma": found.channel != Channel.PROLIFIC and found.decimals,
    }
    return render(request, "console/payouts/batch.html", context)


@campaign_view
def file(request: AdminRequest, campaign: Campaign, number: int, part: int) -> StreamingHttpResponse:
    found = get_object_or_404(campaign.batches, number=number)
    try:
        return batches.file(found, part, decimal_comma="decimal_comma" in request.GET).response()
    except Refused:
        raise Http404 from None


urlpatterns = [
    path("", index, name="payouts"),
    path("batches/", make, name="make_batch"),
    path("batches/<int:number>/", batch, name="batch"),
    path("batches/<int:number>/<int:part>.csv", file, name="batch_file"),
]
