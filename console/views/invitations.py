from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from console import wording
from console.access import AdminRequest, back, campaign_view, posted
from console.paging import paginate
from marketplace import people
from marketplace.models import Campaign, Method, Role

DUTIES = {
    Role.TRANSLATOR: "Translator: writes translations",
    Role.VALIDATOR: "Validator: says whether a translation is right",
    Role.RANKER: "Ranker: picks the best of several",
}
LOCAL_HOSTS = ("localhost", "127.0.0.1", "[::1]")


class InvitationForm(forms.Form):
    label = forms.CharField(
        label="Who is it for?", help_text="Optional. Only managers see it.", required=False, max_length=100
    )

    def __init__(self, campaign: Campaign, data: Any) -> None:
        judge = Role.VALIDATOR if campaign.method == Method.CYCLES else Role.RANKER
        super().__init__(data, initial={"roles": [Role.TRANSLATOR, judge]})
        self.fields["roles"] = forms.MultipleChoiceField(
            choices={role.value: DUTIES[role] for role in wording.roles_of(campaign)},
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": "Choose at least one role."},
        )


@campaign_view
def index(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    form = InvitationForm(campaign, posted(request))
    if form.is_valid():
        people.invite(campaign, form.cleaned_data["roles"], request.user, form.cleaned_data["label"])
        return back(request, campaign, "The link is ready. Anyone who has it can join.")
    page = paginate(
        request, campaign.invitations.filter(study=None).annotate(joined=Count("members")), newest_first=True
    )
    context = {
        "campaign": campaign,
        "form": form,
        "page": page,
        "rows": [(row, request.build_absolute_uri(reverse("workbench:join", args=[row.token]))) for row in page.rows],
        "is_local": request.get_host().startswith(LOCAL_HOSTS),
    }
    return render(request, "console/invitations.html", context)


@require_POST
@campaign_view
def revoke(request: AdminRequest, campaign: Campaign, invitation_id: int) -> HttpResponse:
    people.revoke(get_object_or_404(campaign.invitations, pk=invitation_id), request.user)
    return back(request, campaign, "The link no longer works. Those who joined by it stay.")
