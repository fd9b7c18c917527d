"""Invitations, joining, and admitting by hand."""

from collections.abc import Collection
from dataclasses import asdict, dataclass

from django.utils.translation import gettext as _

from marketplace import clock, events, regions
from marketplace.errors import Refused
from marketplace.models import GOLD_FOR_ROLE, Action, Campaign, Invitation, Member, Role, Standing, User
from marketplace.models.people import new_pseudonym
from marketplace.transactions import transactional


@dataclass(frozen=True)
class Survey:
    native_source: bool | None = None
    native_target: bool | None = None
    years_source: int | None = None
    years_target: int | None = None
    country: str = ""


@transactional
def invite(campaign: Campaign, roles: Collection[str], actor: User | None = None, label: str = "") -> Invitation:
    if not roles or not set(roles) <= set(Role.values):
        raise Refused("bad_roles", f"Choose one or more of the roles {', '.join(Role.values)}.")
    ordered = [role for role in Role.values if role in roles]
    events.log(campaign, Action.INVITED, actor, roles=ordered, label=label)
    return Invitation.objects.create(campaign=campaign, roles=ordered, label=label)


@transactional
def revoke(invitation: Invitation, actor: User | None = None) -> None:
    """Stop the link from working. Those who have joined by it stay."""
    if Invitation.objects.filter(pk=invitation.pk, revoked_at=None).update(revoked_at=clock.now()):
        events.log(invitation.campaign, Action.INVITATION_REVOKED, actor, label=invitation.label)


@transactional
def join(invitation: Invitation, user: User, survey: Survey, address: str = "", pseudonym: str = "") -> Member:
    """Record consent and the survey. Joining again adds roles, and changes neither survey nor standing.

    The pseudonym decides when gold is due, so a run that must repeat gives its own.
    """
    if not Invitation.objects.filter(pk=invitation.pk, revoked_at=None).exists():
        raise Refused("invitation_revoked", _("This invitation is no longer valid."))
    campaign = invitation.campaign
    terms = {"consent_text": campaign.consent_text, "licence": campaign.licence}
    details = {"invitation": invitation, "agreed_terms": terms, "pseudonym": pseudonym or new_pseudonym()}
    member, is_new = Member.objects.get_or_create(campaign=campaign, user=user, defaults=details | asdict(survey))
    member = lock(pk=member.pk)
    regions.note_address(member, address)
    for role in invitation.roles:
        _add_role(member, role)
    if is_new:
        events.log(campaign, Action.JOINED, member=member, roles=invitation.roles)
    return member


def _add_role(member: Member, role: str) -> None:
    if member.standings.filter(role=role).exists():
        return
    # A role with the same gold carries its record over, so that a second link is no second chance.
    shared = ("status", "suspension", "restored_at", "gold_right", "gold_answered", "out_of_gold")
    record = member.standings.filter(role__in=roles_sharing_gold(role)).values(*shared).first() or {}
    active_at = None if regions.region_problem(member, role) else clock.now()
    Standing.objects.create(campaign=member.campaign, member=member, role=role, active_at=active_at, **record)


def roles_sharing_gold(role: str) -> list[str]:
    return [other for other, kind in GOLD_FOR_ROLE.items() if kind == GOLD_FOR_ROLE[role]]


def lock(**lookup: int) -> Member:
    """The member with their campaign, locked so that one worker's requests take turns."""
    return Member.objects.select_related("campaign").select_for_update(of=["self"], no_key=True).get(**lookup)


@transactional
def admit(member: Member, actor: User | None = None, *, admitted: bool = True) -> None:
    """Waive the regional qualification for one worker, or apply it again."""
    Member.objects.filter(pk=member.pk).update(admitted=admitted)
    events.log(member.campaign, Action.ADMITTED, actor, member=member, admitted=admitted)
