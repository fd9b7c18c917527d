"""A campaign's first page: a checklist until it is launched, and from then on its figures."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from console.access import AdminRequest, campaign_view
from console.charts import overview as charts
from console.recent import recent
from marketplace import budget, gold
from marketplace.models import Campaign, Role
from workflow import readiness
from workflow.reports import attention, overview
from workflow.reports.assurance import assurance
from workflow.reports.concern import Concern, Level
from workflow.reports.overview import Overview
from workflow.reports.pay import expected_hourly_rate
from workflow.reports.pilot import unlabelled
from workflow.reports.progress import progress

GAPS_OF_STEP = {
    "segments": {"no_segments"},
    "gold": {"unbalanced_gold", "no_calibration", "too_few_controls"},
    "people": {f"too_few_{role}s" for role in Role},
    "money": {"small_budget"},
}


@campaign_view
def page(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    if campaign.launched_at:
        return render(request, "console/overview.html", _figures(campaign))
    return render(request, "console/checklist.html", recent(_checklist, campaign) | {"campaign": campaign})


def _figures_and_concerns(campaign: Campaign) -> tuple[Overview, list[Concern]]:
    figures = overview.overview(campaign)
    return figures, attention.concerns(campaign, figures)


def _figures(campaign: Campaign) -> dict[str, Any]:
    figures, concerns = recent(_figures_and_concerns, campaign)
    grounds = recent(assurance, campaign)
    return {
        "campaign": campaign,
        "figures": figures,
        "concerns": concerns,
        "pressing": sum(concern.level != Level.INFO for concern in concerns),
        "assurance": grounds,
        "precision_bar": grounds.precision and charts.precision_bar(grounds.precision),
        "progress_bar": charts.progress_bar(figures.progress),
        "money_bar": charts.money_bar(figures),
        "burn_down": charts.burn_down(figures),
        "spending": charts.spending(figures, campaign.currency),
        "funnel": charts.funnel_bars(figures.funnel),
    }


def _checklist(campaign: Campaign) -> dict[str, Any]:
    gaps = readiness.gaps(campaign)
    by_step = {step: [gap for gap in gaps if gap.code in codes] for step, codes in GAPS_OF_STEP.items()}
    return {
        "gaps": by_step,
        "other_gaps": [gap for gap in gaps if not any(gap in found for found in by_step.values())],
        "is_blocked": any(gap.blocks_launch for gap in gaps),
        "progress": progress(campaign),
        "gold_units": gold.active(campaign, Role.VALIDATOR).count(),
        "unlabelled": unlabelled(campaign).count(),
        "pilot_cost": campaign.pilot_size * campaign.translation_price,
        "members": campaign.members.filter(user__isnull=False).count(),
        "invited": sum(link.places - link.uses for link in campaign.invitations.open() if link.team and link.places),
        "hourly_rate": expected_hourly_rate(campaign),
        "balance": budget.balance(campaign),
        "estimate": readiness.estimate(campaign),
        "concerns": attention.concerns(campaign),
    }
