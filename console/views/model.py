"""What the platform has learnt about quality, and the choice of δ."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from console.access import AdminRequest, back, campaign_view, posted, refusals_on
from console.charts import model as charts
from console.forms.fields import ShareField
from marketplace.models import Campaign, Method, Policy
from ranking.models import QualityState
from workflow import campaigns
from workflow.models import Lesson
from workflow.quality import status


class DeltaForm(forms.Form):
    delta = ShareField(min_value=50, max_value=100)


@campaign_view
def page(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    form = DeltaForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            delta = form.cleaned_data["delta"]
            campaigns.change(campaign, request.user, policy=Policy.THRESHOLD, delta=delta)
            return back(request, campaign, f"The threshold policy now keeps {delta:.0%} of the quality.")
    model = campaign.quality_models.order_by("version").last()
    context: dict[str, Any] = {
        "campaign": campaign,
        "form": form,
        "model": model,
        "status": status.describe(campaign),
        "lesson": Lesson.objects.filter(campaign=campaign, cases__gt=0).first(),
        "state": QualityState.objects.filter(campaign=campaign).first(),
        "weights": charts.weight_bars(model.weights) if model else [],
    }
    if model and model.curve and campaign.method == Method.BEST_OF:
        points = [point | {"cost": point["translations"] * 1000 * campaign.translation_price} for point in model.curve]
        context |= {
            "curve": charts.curve(points, campaign.delta),
            "points": points,
            "is_flat": points[-1]["translations"] < 1.01,
            "chosen": charts.nearest(points, campaign.delta),
        }
    return render(request, "console/model.html", context)
