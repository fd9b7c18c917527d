"""The work page. One request takes an answer and returns the next task."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods

from marketplace import glossary, neighbours
from marketplace.errors import Refused
from marketplace.models import LeaseState, Role
from translation.reasons import CHECK_REASONS
from translation.recording import Warned
from workbench import no_work, posted, wording
from workbench.access import member_or_404, user_of, wants_fragment
from workflow import work
from workflow.answers import Answer, Receipt
from workflow.assignments import Assignment, NoWork, Question

# The lease is of no more use, so the worker moves on. After any other refusal they mend their answer.
TOO_LATE = {"skipped", "withdrawn", "task_taken", "budget"}
RECENT_LEASES = 20
# Whose instructions fit each question. A translator's quiz asks what a validator is asked.
ROLE_ASKED = {Question.TRANSLATE: Role.TRANSLATOR, Question.VOTE: Role.VALIDATOR, Question.BALLOT: Role.RANKER}


@dataclass(frozen=True)
class Step:
    """What comes next, and what became of the last thing that the worker sent."""

    task: Assignment | NoWork
    # The lease that they have just answered or skipped.
    done: str = ""
    receipt: Receipt | None = None
    flagged: bool = False
    # The lease whose answer was not taken, why not, and that answer.
    refused: str = ""
    refusal: Refused | None = None
    answer: Answer | None = None


@require_http_methods(["GET", "POST"])
def work_page(request: HttpRequest, campaign_id: int, role: str | None = None) -> HttpResponse:
    """With no role, each task is of whichever kind the campaign most needs from this worker."""
    if not request.user.is_authenticated:
        return HttpResponse(status=401) if wants_fragment(request) else redirect_to_login(request.get_full_path())
    try:
        step = _take(request, campaign_id, role) if request.method == "POST" else _open(request, campaign_id, role)
    except Refused as refusal:
        if refusal.code == "not_found":
            raise Http404 from None
        step = _after_refusal(request, campaign_id, role, refusal)
    context = _context(step)
    if wants_fragment(request):
        response = HttpResponse(render_to_string("workbench/step.html", context))
    else:
        response = render(request, "workbench/work.html", context | _frame(request, step.task, role))
    response["Cache-Control"] = "no-store"
    return response


def _next(request: HttpRequest, campaign_id: int, role: str | None) -> Assignment | NoWork:
    return work.next_task(user_of(request), campaign_id, role, request.META["REMOTE_ADDR"])


def _open(request: HttpRequest, campaign_id: int, role: str | None) -> Step:
    """The task in hand, or the one that an unsent draft belongs to."""
    earlier = "lease" in request.GET and work.recall(user_of(request), campaign_id, role, posted.lease_in(request.GET))
    return Step(earlier or _next(request, campaign_id, role))


def _take(request: HttpRequest, campaign_id: int, role: str | None) -> Step:
    user, lease = user_of(request), posted.lease_in(request.POST)
    if "skip" in request.POST:
        flag = posted.typed(request.POST, "flag").strip()
        work.skip(user, campaign_id, lease, flag)
        return Step(_next(request, campaign_id, role), str(lease), flagged=bool(flag))
    answer = posted.answer_in(request.POST)
    receipt, task = work.submit_and_continue(user, campaign_id, role, lease, answer, request.META["REMOTE_ADDR"])
    return Step(task, str(lease), receipt)


def _after_refusal(request: HttpRequest, campaign_id: int, role: str | None, refusal: Refused) -> Step:
    lease = posted.lease_in(request.POST)
    same = None if refusal.code in TOO_LATE else work.recall(user_of(request), campaign_id, role, lease)
    task = same or _next(request, campaign_id, role)
    return Step(task, refused=str(lease), refusal=refusal, answer=posted.answer_in(request.POST))


def _context(step: Step) -> dict[str, Any]:
    task, refusal = step.task, step.refusal
    context: dict[str, Any] = {"step": step, "task": task, "campaign": task.campaign}
    if refusal and (refusal.code in TOO_LATE or isinstance(task, NoWork)):
        context["too_late"] = refusal
    elif isinstance(refusal, Warned):
        context |= {"mending": step.answer, "warnings": [CHECK_REASONS[check] for check in refusal.checks]}
    elif refusal:
        context |= {"mending": step.answer, "error": refusal}
    if isinstance(task, NoWork):
        return context | {"template": "workbench/tasks/none.html", "card": no_work.card(task)}
    return context | {
        "template": f"workbench/tasks/{task.question}.html",
        "terms": glossary.terms_in(task.campaign, task.source),
        "neighbours": task.segment and neighbours.around(task.segment),
    }


def _frame(request: HttpRequest, task: Assignment | NoWork, role: str | None) -> dict[str, Any]:
    """The parts of the page that outlast a task."""
    member = member_or_404(request, task.campaign.pk)
    leases = member.leases.filter(role=role) if role else member.leases.all()
    leases = leases.filter(state__in=[LeaseState.ANSWERED, LeaseState.SKIPPED]).order_by("-pk")
    ended = dict(leases.values_list("token", "role")[:RECENT_LEASES])
    standings = member.standings.all()
    practised = {*ended.values(), *(one.role for one in standings if one.leases_taken > RECENT_LEASES)}
    shown = role or (ROLE_ASKED[task.question] if isinstance(task, Assignment) else task.role)
    # They get their other work without a word, so they would not learn that translating has stopped.
    stops = (wording.STOPS.get(one.suspension) for one in standings)
    is_told = role or (isinstance(task, NoWork) and task.detail in wording.STOPS)
    return {
        "member": member,
        "role": role,
        "shown_role": shown,
        "kinds": [("", role)] if role else ROLE_ASKED.items(),
        "practised": practised,
        "stop": None if is_told else next(filter(None, stops), None),
        # An answer may have arrived although its reply was lost. The browser then drops its draft.
        # Only translations have drafts, and a list of votes would show that skipping a decoy ends two leases.
        "ended": [str(token) for token, held_as in ended.items() if held_as == Role.TRANSLATOR],
    }
