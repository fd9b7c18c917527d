from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from console import wording
from console.access import AdminRequest, back, campaign_view, posted
from console.forms.invitations import InvitationForm, PlacesForm
from console.paging import paginate, whole_number
from marketplace.errors import Refused
from marketplace.models import Campaign, Invitation
from workflow import invitations

LOCAL_HOSTS = ("localhost", "127.0.0.1", "[::1]")


def _ready(invitation: Invitation) -> str:
    if invitation.places == 1:
        return f"The link{f' for {invitation.label}' if invitation.label else ''} is ready. It works once."
    who = f"The first {invitation.places:,} people who have it" if invitation.places else "Anyone who has it"
    return f"The link is ready. {who} can join."


@campaign_view
def index(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    links = campaign.invitations.filter(study=None)
    form = InvitationForm(
        campaign, posted(request), links.filter(pk=whole_number(request.GET.get("made")) or 0).first()
    )
    if form.is_valid():
        made = form.save(request.user)
        messages.success(request, _ready(made))
        return redirect(f"{request.path}?made={made.pk}")
    page = paginate(request, links, newest_first=True)
    context = {
        "campaign": campaign,
        "form": form,
        "audiences": wording.AUDIENCES,
        "page": page,
        "rows": [(row, request.build_absolute_uri(reverse("workbench:join", args=[row.token]))) for row in page.rows],
        "is_local": request.get_host().startswith(LOCAL_HOSTS),
    }
    return render(request, "console/invitations.html", context)


@require_POST
@campaign_view
def revoke(request: AdminRequest, campaign: Campaign, invitation_id: int) -> HttpResponse:
    invitations.revoke(get_object_or_404(campaign.invitations, pk=invitation_id), request.user)
    return back(request, campaign, "The link no longer works. Those who joined by it stay.")


@require_POST
@campaign_view
def set_places(request: AdminRequest, campaign: Campaign, invitation_id: int) -> HttpResponse:
    invitation = get_object_or_404(campaign.invitations, pk=invitation_id, study=None)
    if not (form := PlacesForm(request.POST)).is_valid():
        raise Refused("bad_places", str(form.errors["places"][0]))
    places = invitations.set_places(invitation, form.cleaned_data["places"], request.user).places
    return back(request, campaign, f"Places on the link: {f'{places:,}' if places else 'any number'}.")
