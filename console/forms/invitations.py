from typing import Any

from django import forms

from console import wording
from console.forms.fields import AudienceField
from marketplace import people
from marketplace.models import Campaign, Invitation, Method, Role, User

DUTIES = {
    Role.TRANSLATOR: "Translator: writes translations",
    Role.VALIDATOR: "Validator: says whether a translation is right",
    Role.RANKER: "Ranker: picks the best of several",
}


class PlacesForm(forms.Form):
    places = forms.IntegerField(
        help_text="How many people may use the link. If empty: one for your team, any number for strangers.",
        required=False,
        min_value=1,
        max_value=people.MAX_PLACES,
    )


class InvitationForm(PlacesForm):
    audience = AudienceField(label="Whom are you inviting?")
    label = forms.CharField(
        label="Name", help_text="The person's, or a note for a shared link.", required=False, max_length=100
    )

    def __init__(self, campaign: Campaign, data: Any, like: Invitation | None = None) -> None:
        """`like` is the link just made, since the next is mostly for another such person."""
        judge = Role.VALIDATOR if campaign.method == Method.CYCLES else Role.RANKER
        is_team, roles = (like.team, like.roles) if like else (campaign.invites_team, [Role.TRANSLATOR, judge])
        super().__init__(data, initial={"audience": is_team, "roles": roles})
        self.campaign = campaign
        self.fields["label"].widget.attrs |= {"autocomplete": "off", "autofocus": bool(like and like.team)}
        self.fields["roles"] = forms.MultipleChoiceField(
            choices={role.value: DUTIES[role] for role in wording.roles_of(campaign)},
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": "Choose at least one role."},
        )

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        if self.errors:
            return chosen
        if chosen["audience"] is None:
            chosen["audience"] = self.campaign.invites_team
        if chosen["audience"]:
            chosen["places"] = chosen["places"] or 1
            if chosen["places"] == 1 and not chosen["label"]:
                self.add_error("label", "Name the person whom this link is for.")
        return chosen

    def save(self, actor: User) -> Invitation:
        chosen = self.cleaned_data
        return people.invite(
            self.campaign, chosen["roles"], actor, chosen["label"], team=chosen["audience"], places=chosen["places"]
        )
