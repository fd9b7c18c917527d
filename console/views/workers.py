"""The workers, one worker, and the admin's decisions about them."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from console.access import AdminRequest, back, campaign_view, posted, refusals_on
from console.charts import workers as charts
from console.charts.plot import Plot
from console.forms.fields import MoneyField
from console.history import entries
from console.paging import PAGE_SIZE
from console.recent import recent
from marketplace import availability, funding, people
from marketplace.amounts import format_money
from marketplace.errors import Refused
from marketplace.models import Campaign, Member, Role, Standing, StandingStatus
from marketplace.typed import MAX_REASON
from ranking.models import Override
from workflow import workers as decisions
from workflow.quality import filtering
from workflow.reports import quality, workers
from workflow.reports.hindrances import REGION_PROBLEMS
from workflow.reports.pay import median_of
from workflow.reports.workers import WorkerRow
from workflow.trust import conduct

LATEST_SHOWN = 10


def _has_status(status: str) -> Callable[[WorkerRow], bool]:
    return lambda row: any(record.status == status for record in row.roles)


GROUPS: dict[str, tuple[str, Callable[[WorkerRow], bool]]] = {
    "": ("All", lambda row: True),
    "team": ("Team", lambda row: row.team),
    "trusted": ("Trusted", _has_status(StandingStatus.TRUSTED)),
    "quiz": ("In quiz", _has_status(StandingStatus.QUIZ)),
    "suspended": ("Suspended", _has_status(StandingStatus.SUSPENDED)),
    "stopped": ("Stopped", lambda row: any(record.is_stopped for record in row.roles)),
    "one-browser": ("Share a browser", lambda row: row.voter is not None),
    "refused": ("Refused for region", lambda row: any(record.region_problem for record in row.roles)),
}
# By the row's attribute. Each sorts best or most first.
COLUMNS = {
    "gold_accuracy": "Gold",
    "acceptance": "Accepted",
    "rank": "Rank",
    "answers": "Answers",
    "seconds_each": "Speed",
    "earned": "Earned",
    "hourly_rate": "An hour",
}
LOWEST_FIRST = {"rank", "seconds_each"}


@dataclass(frozen=True)
class Crowd:
    rows: list[WorkerRow]
    timeline: charts.Timeline | None
    bubbles: Plot | None


def _crowd(campaign: Campaign) -> Crowd:
    records = quality.records(campaign)
    rows = workers.workers(campaign, campaign.members.all(), records)
    by_id = {row.id: row for row in rows}
    return Crowd(
        rows,
        charts.timeline(quality.timeline(campaign), by_id),
        charts.bubbles(quality.bubbles(campaign, records), by_id, campaign.first_k),
    )


def _sorted(rows: list[WorkerRow], column: str) -> list[WorkerRow]:
    known = [row for row in rows if getattr(row, column) is not None]
    known.sort(key=lambda row: getattr(row, column), reverse=column not in LOWEST_FIRST)
    return known + [row for row in rows if getattr(row, column) is None]


@campaign_view
def index(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    crowd = recent(_crowd, campaign)
    shown = request.GET.get("show", "") if request.GET.get("show") in GROUPS else ""
    column = request.GET["sort"] if request.GET.get("sort") in COLUMNS else "answers"
    text = request.GET.get("q", "").strip().casefold()
    rows = [
        row for row in crowd.rows if GROUPS[shown][1](row) and (text in row.name.casefold() or text == row.pseudonym)
    ]
    context = {
        "campaign": campaign,
        "crowd": crowd,
        "page": Paginator(_sorted(rows, column), PAGE_SIZE).get_page(request.GET.get("page")),
        "groups": [(name, label, sum(map(belongs, crowd.rows))) for name, (label, belongs) in GROUPS.items()],
        "shown": shown,
        "columns": COLUMNS,
        "column": column,
        "is_ascending": column in LOWEST_FIRST,
        "median_hourly_rate": median_of(row.hourly_rate for row in crowd.rows),
    }
    return render(request, "console/workers.html", context)


class BonusForm(forms.Form):
    amount = MoneyField(help_text="Paid out of the budget.")
    reason = forms.CharField(max_length=MAX_REASON, help_text="The worker reads it.")
    # Made when the page is drawn, so that sending the form twice pays once.
    key = forms.SlugField(widget=forms.HiddenInput, initial=secrets.token_hex, max_length=64)


def _member(campaign: Campaign, member_id: int) -> Member:
    return get_object_or_404(campaign.members.select_related("user", "invitation"), pk=member_id)


def _standing(campaign: Campaign, member_id: int, role: str) -> Standing:
    return get_object_or_404(campaign.standings, member=member_id, role=role)


@campaign_view
def detail(request: AdminRequest, campaign: Campaign, member_id: int) -> HttpResponse:
    member, form = _member(campaign, member_id), BonusForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            entry = funding.pay_bonus(member, **form.cleaned_data, actor=request.user)
            return back(request, campaign, f"Paid a bonus of {format_money(entry.amount, campaign.currency)}.")
    [row] = workers.workers(campaign, campaign.members.filter(pk=member.pk), recent(quality.records, campaign))
    standings = {standing.role: standing for standing in member.standings.select_related("rank", "rating")}
    context = {
        "campaign": campaign,
        "member": member,
        "row": row,
        "roles": [(record, standings[record.role], REGION_PROBLEMS.get(record.region_problem)) for record in row.roles],
        "is_refused": any(record.region_problem for record in row.roles),
        "is_awaited": any(map(availability.is_counted_on, standings.values())),
        "same_voter": campaign.members.filter(voter=member.voter or 0)
        .exclude(pk=member.pk)
        .select_related("user")[:LATEST_SHOWN],
        "troubles": conduct.team_troubles(campaign).get(member.pk, []) if member.team else [],
        "overrides": Override.choices,
        "form": form,
        "translations": member.translations.select_related("segment").order_by("-pk")[:LATEST_SHOWN],
        "entries": entries(campaign, member.events.order_by("-pk")[:LATEST_SHOWN]),
    }
    return render(request, "console/worker.html", context)


@require_POST
@campaign_view
def suspend(request: AdminRequest, campaign: Campaign, member_id: int, role: str) -> HttpResponse:
    decisions.suspend(_standing(campaign, member_id, role), request.user, request.POST.get("note", ""))
    return back(request, campaign, f"Suspended as a {role}. They keep what they have earned.")


@require_POST
@campaign_view
def restore(request: AdminRequest, campaign: Campaign, member_id: int, role: str) -> HttpResponse:
    decisions.restore(_standing(campaign, member_id, role), request.user, request.POST.get("note", ""))
    return back(request, campaign, f"Trusted as a {role}.")


@require_POST
@campaign_view
def set_team(request: AdminRequest, campaign: Campaign, member_id: int) -> HttpResponse:
    is_team = "undo" not in request.POST
    decisions.set_team(_member(campaign, member_id), is_team, request.user)
    return back(
        request, campaign, "They are in your team, in all their roles." if is_team else "They are a stranger again."
    )


@require_POST
@campaign_view
def stop_waiting(request: AdminRequest, campaign: Campaign, member_id: int) -> HttpResponse:
    decisions.stop_waiting_for(_member(campaign, member_id), request.user)
    return back(request, campaign, "Segments go on without them, until they next ask for work.")


@require_POST
@campaign_view
def admit(request: AdminRequest, campaign: Campaign, member_id: int) -> HttpResponse:
    admitted = "undo" not in request.POST
    people.admit(_member(campaign, member_id), request.user, admitted=admitted)
    return back(request, campaign, "Admitted, wherever they are." if admitted else "The countries apply to them again.")


@require_POST
@campaign_view
def override_filter(request: AdminRequest, campaign: Campaign, member_id: int) -> HttpResponse:
    standing = _standing(campaign, member_id, Role.TRANSLATOR)
    if (choice := request.POST.get("override", "")) not in ("", *Override.values):
        raise Refused("bad_override", "Choose one of the options.")
    filtering.override(standing, choice, request.user)
    return back(request, campaign, "Saved.")
