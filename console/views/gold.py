"""The gold list, adding and correcting units, and labelling the pilot's translations."""

from collections import Counter

from django.contrib import messages
from django.db.models import Count, F, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from console.access import AdminRequest, back, campaign_view, posted, refusals_on
from console.forms.gold import PairForm, UnitForm
from console.paging import paginate
from marketplace import flags
from marketplace.errors import Refused
from marketplace.models import Campaign, GoldAnswer, GoldKind, GoldState
from validation.votes import NO, YES
from workflow import gold
from workflow.reports.pilot import unlabelled
from workflow.trust import gold_health

LABELLED_AT_ONCE = 10


def _tally(campaign: Campaign) -> dict[str, int]:
    active = Counter(campaign.gold_units.curated().filter(state=GoldState.ACTIVE).values_list("kind", "answer"))
    right, wrong = active[GoldKind.PAIR, YES], active[GoldKind.PAIR, NO]
    return {"right": right, "wrong": wrong, "controls": active.total() - right - wrong}


@campaign_view
def index(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    flagged = flags.open_flags(campaign).filter(lease__segment=None).values("lease__gold")
    curated = campaign.gold_units.curated()
    views = {
        "": ("Active", curated.filter(state=GoldState.ACTIVE)),
        "flagged": ("Flagged", campaign.gold_units.filter(pk__in=flagged)),
        "retired": ("Retired", curated.filter(state=GoldState.RETIRED)),
    }
    shown = request.GET.get("show", "") if request.GET.get("show") in views else ""
    page = paginate(request, views[shown][1], newest_first=True)
    answers = GoldAnswer.objects.filter(gold__in=page.rows).values_list("gold")
    marks = answers.annotate(asked=Count("pk"), missed=Count("pk", filter=~Q(given=F("gold__answer"))))
    record = {unit_id: (asked, missed) for unit_id, asked, missed in marks}
    context = {
        "campaign": campaign,
        "page": page,
        "rows": [(unit, *record.get(unit.pk, (0, 0))) for unit in page.rows],
        "views": {name: label for name, (label, _) in views.items()},
        "shown": shown,
        "tally": _tally(campaign),
        "can_label": unlabelled(campaign).exists(),
    }
    return render(request, "console/gold/index.html", context)


@campaign_view
def add(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    form = PairForm(campaign, posted(request))
    if form.is_valid():
        with refusals_on(form):
            if not gold.add(campaign, [form.unit()], request.user):
                raise Refused("gold_exists", "This pair is already in the gold.")
            messages.success(request, "Added. Here is an empty form for the next.")
            return redirect("console:add_gold", campaign.pk)
    return render(request, "console/gold/add.html", {"campaign": campaign, "form": form, "tally": _tally(campaign)})


@campaign_view
def label(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    page = paginate(request, unlabelled(campaign).select_related("segment"), size=LABELLED_AT_ONCE)
    context = {"campaign": campaign, "page": page, "tally": _tally(campaign)}
    return render(request, "console/gold/label.html", context)


@campaign_view
def detail(request: AdminRequest, campaign: Campaign, unit_id: int) -> HttpResponse:
    unit = get_object_or_404(campaign.gold_units, pk=unit_id)
    form = UnitForm(unit, posted(request))
    if form.is_valid():
        with refusals_on(form):
            gold_health.correct(unit, form.cleaned_data["answer"], form.cleaned_data["reason"], request.user)
            return back(request, campaign, "Saved. Everyone who answered it has been scored again.")
    context = {
        "campaign": campaign,
        "unit": unit,
        "form": form,
        "marks": unit.answers.aggregate(asked=Count("pk"), missed=Count("pk", filter=~Q(given=unit.answer))),
        "flags": flags.open_flags(campaign).filter(lease__gold=unit, lease__segment=None),
    }
    return render(request, "console/gold/unit.html", context)


@require_POST
@campaign_view
def retire(request: AdminRequest, campaign: Campaign, unit_id: int) -> HttpResponse:
    gold_health.retire(get_object_or_404(campaign.gold_units, pk=unit_id), request.user)
    return back(request, campaign, "Retired. It no longer counts for or against anyone.")
