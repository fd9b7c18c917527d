"""Closing or limiting a link. Segments may have been waiting for the people whom it could bring."""

from marketplace import events, people
from marketplace.errors import Refused
from marketplace.models import Action, Invitation, User
from marketplace.transactions import transactional
from workflow import jobs, staffing


@transactional
def revoke(invitation: Invitation, actor: User | None = None) -> None:
    people.revoke(invitation, actor)
    jobs.request(staffing.review, invitation.campaign_id)


@transactional
def set_places(invitation: Invitation, places: int | None, actor: User | None = None) -> Invitation:
    """How many people may use it in all, those who have joined included. None is any number."""
    invitation = Invitation.objects.select_for_update(no_key=True).get(pk=invitation.pk)
    fewest = max(invitation.uses, 1)
    if places is not None and not fewest <= places <= people.MAX_PLACES:
        raise Refused("bad_places", f"This link can have from {fewest:,} to {people.MAX_PLACES:,} places.")
    if places != invitation.places:
        invitation.places = places
        invitation.save(update_fields=["places"])
        events.log(invitation.campaign, Action.SETTINGS_CHANGED, actor, link=invitation.label, places=places or "any")
        jobs.request(staffing.review, invitation.campaign_id)
    return invitation
