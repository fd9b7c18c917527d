"""Can the result be trusted? The audit, validators' agreement, and signs of fraud."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from console.access import AdminRequest, back, campaign_view, posted, refusals_on
from console.recent import recent
from marketplace.models import Campaign
from workflow.trust import audits, fraud
from workflow.trust.agreement import agreement

SHOWN = 50


class AuditForm(forms.Form):
    reviewer = forms.CharField(max_length=100, help_text="Someone who reads both languages and did none of the work.")
    size = forms.IntegerField(
        label="Translations to check",
        min_value=1,
        max_value=audits.MAX_SAMPLE,
        help_text=f"{audits.ENOUGH} measure the precision to about two points, however large the corpus.",
    )


def _accepted_count(campaign: Campaign) -> int:
    return audits.accepted(campaign).count()


@campaign_view
def trust(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    accepted = recent(_accepted_count, campaign)
    form = AuditForm(posted(request), initial={"size": audits.advised_size(accepted)})
    if form.is_valid():
        with refusals_on(form):
            sample = audits.draw(campaign, form.cleaned_data["reviewer"], form.cleaned_data["size"], request.user)
            return back(request, campaign, f"The sample is drawn. Send {sample.reviewer} the link below.")
    context = {
        "campaign": campaign,
        "form": form,
        "accepted": accepted,
        "precision": audits.precision(campaign),
        "agreement": recent(agreement, campaign),
        "samples": [
            (one, request.build_absolute_uri(reverse("workbench:audit", args=[one.sample.token])))
            for one in audits.samples(campaign)
        ],
        "wrong": audits.found_wrong(campaign).select_related("translation__segment").order_by("pk")[:SHOWN],
        "suspicions": fraud.open_suspicions(campaign)[:SHOWN],
        "examination": getattr(campaign, "examination", None),
    }
    return render(request, "console/trust/evidence.html", context)


@require_POST
@campaign_view
def close_audit(request: AdminRequest, campaign: Campaign, sample_id: int) -> HttpResponse:
    audits.close(get_object_or_404(campaign.audit_samples, pk=sample_id))
    return back(request, campaign, "The reviewer's link no longer works.")


@require_POST
@campaign_view
def examine(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    fraud.examine_everyone(campaign)
    return back(request, campaign, "Everyone's recent answers are being examined. Reload in a moment.")


@require_POST
@campaign_view
def dismiss_suspicion(request: AdminRequest, campaign: Campaign, suspicion_id: int) -> HttpResponse:
    fraud.dismiss(get_object_or_404(campaign.suspicions, pk=suspicion_id), request.user)
    return back(request, campaign, "Dismissed. This sign will not be raised for this worker again.")
