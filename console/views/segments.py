"""Finding segments, reading one's story, and the admin's decisions about them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from console.access import AdminRequest, back, campaign_view, posted, refusals_on
from console.forms.fields import TextField
from console.forms.gold import LabelForm
from console.history import entries
from console.paging import paginate, whole_number
from marketplace import flags, neighbours
from marketplace.errors import Refused
from marketplace.models import Campaign, Segment
from marketplace.typed import MAX_TRANSLATION
from translation.models import Translation
from translation.reasons import CHECK_REASONS
from workflow import bulk_rulings, gold, rulings
from workflow.reports import segments
from workflow.reports.concern import counted
from workflow.reports.story import story
from workflow.trust import caveats

FILTERS = {
    "": "All segments",
    "accepted": "Accepted",
    "in-progress": "In progress",
    "waiting": "Not started",
    "stuck": "Stuck",
    "flagged": "Flagged by a worker",
    "unreachable": "Nobody may take",
    "caveats": "Accepted with a caveat",
    "warned": "Accepted despite a text check",
    "dropped": "Dropped",
    "copy": "Copies",
}
MAX_SEARCH = 200
EVENTS_SHOWN = 20


def _matching(request: AdminRequest, campaign: Campaign) -> QuerySet[Segment]:
    return segments.search(
        campaign,
        text=request.GET.get("q", "")[:MAX_SEARCH],
        status=request.GET.get("status", ""),
        member_id=whole_number(request.GET.get("worker")),
    )


@campaign_view
def index(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    page = paginate(request, _matching(request, campaign))
    leading = segments.leading_translations(page.rows)
    reports = dict(
        flags.open_flags(campaign).filter(lease__segment__in=page.rows).values_list("lease__segment", "reason")
    )
    context = {
        "campaign": campaign,
        "page": page,
        "rows": [(segment, leading.get(segment.pk), reports.get(segment.pk)) for segment in page.rows],
        "filters": FILTERS,
        "rulings": bulk_rulings.RULINGS,
        "limit": bulk_rulings.LIMIT,
        "worker": campaign.members.filter(pk=whole_number(request.GET.get("worker")) or 0)
        .select_related("user")
        .first(),
    }
    return render(request, "console/segments.html", context)


@require_POST
@campaign_view
def rule(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    """Decide the segments that are ticked, or all that match the query string."""
    ticked = [pk for pk in map(whole_number, request.POST.getlist("segment")) if pk]
    is_for_all = request.POST.get("scope") == "matching"
    if not (ticked or is_for_all):
        raise Refused("no_segments", "Tick the segments first.")
    chosen = _matching(request, campaign) if is_for_all else campaign.segments.filter(pk__in=ticked)
    name = request.POST.get("ruling", "")
    outcome = bulk_rulings.apply(name, chosen, request.user)
    if not outcome.done:
        raise Refused("nothing_done", "That applies to none of these segments, so nothing was changed.")
    if outcome.refused:
        messages.warning(request, f"{counted(outcome.refused, 'segment')} could not be changed. Try one to see why.")
    if outcome.has_more:
        messages.warning(request, "More segments match. Do it again to go on.")
    return back(request, campaign, f"{bulk_rulings.RULINGS[name].past} {counted(outcome.done, 'segment')}.")


class CorrectionForm(forms.Form):
    text = TextField(label="Your translation", max_length=MAX_TRANSLATION)


@campaign_view
def detail(request: AdminRequest, campaign: Campaign, segment_id: int) -> HttpResponse:
    segment = get_object_or_404(campaign.segments.select_related("original"), pk=segment_id)
    decided, told = segment.original or segment, story(segment)
    text = next((attempt.text for attempt in reversed(told.translations) if attempt.chosen), "")
    form = CorrectionForm(posted(request), initial={"text": text})
    form.fields["text"].widget.attrs |= {
        "lang": campaign.target_language,
        "dir": "rtl" if campaign.target_rtl else "ltr",
    }
    if form.is_valid():
        with refusals_on(form):
            rulings.correct(segment, form.cleaned_data["text"], request.user)
            return back(request, campaign, "Your translation is now the segment's text.")
    context: dict[str, Any] = {
        "campaign": campaign,
        "segment": segment,
        "decided": decided,
        "story": told,
        "text": text,
        "caveats": [(name, caveats.WORDS[name]) for one in told.translations if one.chosen for name in one.caveats],
        "form": form,
        "check_reasons": CHECK_REASONS,
        "neighbours": neighbours.around(segment),
        "extra": list(segment.extra.items()),
        "copies": decided.copies.count(),
        "entries": entries(campaign, decided.events.order_by("-pk")[:EVENTS_SHOWN]),
    }
    return render(request, "console/segment.html", context)


def _translation(campaign: Campaign, translation_id: int) -> Translation:
    return get_object_or_404(Translation, pk=translation_id, segment__campaign=campaign)


@require_POST
@campaign_view
def accept(request: AdminRequest, campaign: Campaign, translation_id: int) -> HttpResponse:
    rulings.accept(_translation(campaign, translation_id), request.user)
    return back(request, campaign, "Accepted. It is now the segment's text.")


@require_POST
@campaign_view
def reject(request: AdminRequest, campaign: Campaign, translation_id: int) -> HttpResponse:
    rulings.reject(_translation(campaign, translation_id), request.user)
    return back(request, campaign, "Rejected. The translator keeps their pay.")


@require_POST
@campaign_view
def make_gold(request: AdminRequest, campaign: Campaign, translation_id: int) -> HttpResponse:
    translation, form = _translation(campaign, translation_id), LabelForm(request.POST)
    if not form.is_valid():
        raise Refused("bad_label", " ".join(str(error) for errors in form.errors.values() for error in errors))
    is_right = form.cleaned_data["is_right"]
    gold.make_from(translation, is_right, form.cleaned_data["reason"], request.user)
    return back(request, campaign, f"Added to the gold as a {'right' if is_right else 'wrong'} translation.")
