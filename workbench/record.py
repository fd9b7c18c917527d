"""A worker's own record in a campaign: pay, standing, missed questions, translations and terms."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, F, Prefetch, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.timezone import localdate
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from marketplace.errors import Refused
from marketplace.models import Action, LeaseKind, SegmentStatus, StandingStatus
from translation.models import Translation, TranslationStatus
from translation.reasons import CHECK_REASONS
from validation.models import Vote
from workbench import posted, wording
from workbench.access import member_or_404, user_of, wants_fragment
from workflow import work
from workflow.reports import tallies
from workflow.reports.pay import hourly_rates

PAGE_SIZE = 20
SETTLED = (SegmentStatus.ACCEPTED, SegmentStatus.DROPPED)
# It stays pending, in case its segment is decided again.
PASSED_OVER = Q(status=TranslationStatus.PENDING, segment__status__in=SETTLED)
HISTORY = (
    Action.JOINED,
    Action.TEAM_CHANGED,
    Action.ADMITTED,
    Action.TRUSTED,
    Action.SUSPENDED,
    Action.RESTORED,
    Action.FILTERED,
    Action.UNFILTERED,
)
HISTORY_SHOWN = 30


@never_cache
@login_required
def record(request: HttpRequest, campaign_id: int) -> HttpResponse:
    member = member_or_404(request, campaign_id)
    events = member.events.filter(action__in=HISTORY).order_by("-pk")[:HISTORY_SHOWN]
    # Roles that share a quiz change together, and one line says it for both.
    history = {(localdate(event.created_at), wording.standing_change(event)): event for event in events}
    # A contested answer stays listed after the unit is corrected, so that the worker learns the outcome.
    missed = member.gold_answers.exclude(given=F("gold__answer"), contested_at=None).select_related("gold", "lease")
    done = tallies.of(member.campaign.members.filter(pk=member.pk))
    context = {
        "member": member,
        "campaign": member.campaign,
        "hourly_rate": hourly_rates(done).get(member.pk),
        "answers": sum(tally.count for tally in done if tally.role and tally.kind != LeaseKind.QUIZ),
        "statuses": dict(member.translations.exclude(PASSED_OVER).values_list("status").annotate(Count("pk"))),
        "history": [(event, text) for (_day, text), event in history.items()],
        "page": Paginator(missed.order_by("-pk"), PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "workbench/record.html", context)


@never_cache
@login_required
def translations(request: HttpRequest, campaign_id: int) -> HttpResponse:
    member = member_or_404(request, campaign_id)
    counted = Prefetch("votes", Vote.objects.filter(standing__status=StandingStatus.TRUSTED).order_by("pk"))
    own = member.translations.select_related("segment").prefetch_related(counted).order_by("-pk")
    if (status := request.GET.get("status")) in TranslationStatus.values:
        own = own.filter(status=status).exclude(PASSED_OVER)
    page = Paginator(own, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "member": member,
        "campaign": member.campaign,
        "page": page,
        "rows": [_with_verdict(translation) for translation in page],
        "is_waiting": any(map(_is_waiting, page)),
    }
    return render(request, "workbench/translations.html", context)


def _is_waiting(translation: Translation) -> bool:
    return translation.status == TranslationStatus.PENDING and translation.segment.status not in SETTLED


def _with_verdict(translation: Translation) -> dict[str, object]:
    """What the validators said, and never who they were."""
    votes = list(translation.votes.all())
    return {
        "translation": translation,
        "is_waiting": _is_waiting(translation),
        "votes": len(votes),
        "yes": sum(vote.is_yes for vote in votes),
        "reasons": sorted({vote.reason for vote in votes if vote.reason}),
        "warnings": [CHECK_REASONS[check] for check in translation.failed_checks if check in CHECK_REASONS],
    }


@never_cache
@login_required
def terms(request: HttpRequest, campaign_id: int) -> HttpResponse:
    member = member_or_404(request, campaign_id)
    return render(request, "workbench/agreed_terms.html", {"member": member, "campaign": member.campaign})


# Signing in must not lead back here, where there is no page.
@require_POST
@login_required(redirect_field_name=None)
def contest(request: HttpRequest, campaign_id: int, lease: UUID) -> HttpResponse:
    try:
        work.contest(user_of(request), campaign_id, lease, posted.typed(request.POST, "reason").strip())
    except Refused as refusal:
        if refusal.code == "not_found":
            raise Http404 from None
        messages.error(request, str(refusal))
    else:
        thanks = _("Sent. If the admin corrects the question, it no longer counts against you.")
        if wants_fragment(request):
            return HttpResponse(thanks, content_type="text/plain; charset=utf-8")
        messages.success(request, thanks)
    return redirect("workbench:record", campaign_id)
