"""Invitations, joining, and admitting by hand."""

from collections.abc import Collection
from dataclasses import asdict, dataclass

from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from marketplace import clock, events, quiz, regions
from marketplace.errors import Refused
from marketplace.models import (
    GOLD_FOR_ROLE,
    Action,
    Campaign,
    Invitation,
    Member,
    Role,
    Standing,
    StandingStatus,
    Suspension,
    User,
)
from marketplace.models.people import new_pseudonym
from marketplace.transactions import transactional


@dataclass(frozen=True)
class Survey:
    native_source: bool | None = None
    native_target: bool | None = None
    years_source: int | None = None
    years_target: int | None = None
    country: str = ""


MAX_PLACES = 1_000_000


@transactional
def invite(
    campaign: Campaign,
    roles: Collection[str],
    actor: User | None = None,
    label: str = "",
    *,
    team: bool = False,
    places: int | None = None,
) -> Invitation:
    """A link for the admin's team or for strangers, which `places` people may use, or any number."""
    if not roles or not set(roles) <= set(Role.values):
        raise Refused("bad_roles", f"Choose one or more of the roles {', '.join(Role.values)}.")
    if places is not None and not 1 <= places <= MAX_PLACES:
        raise Refused("bad_places", f"A link can have from 1 to {MAX_PLACES:,} places.")
    ordered = [role for role in Role.values if role in roles]
    events.log(campaign, Action.INVITED, actor, roles=ordered, label=label, team=team, places=places)
    return Invitation.objects.create(campaign=campaign, roles=ordered, label=label, team=team, places=places)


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
    if adds_nothing(invitation, member):
        return member
    if not Invitation.objects.open().filter(pk=invitation.pk).update(uses=F("uses") + 1):
        raise Refused("invitation_full", _("All the places on this invitation are taken."))
    for role in invitation.roles:
        _add_role(member, role)
    if is_new:
        events.log(campaign, Action.JOINED, member=member, roles=invitation.roles)
    if member.team or _vouches_for(invitation, member):
        vouch_for(member)
    elif is_new:
        _match_browser(member)
    return member


def adds_nothing(invitation: Invitation, member: Member) -> bool:
    has_roles = member.standings.filter(role__in=invitation.roles).count() == len(invitation.roles)
    return has_roles and (member.team or not _vouches_for(invitation, member))


def _vouches_for(invitation: Invitation, member: Member) -> bool:
    """A team's link does not let back someone whom the admin has since taken out of the team."""
    removals = member.events.filter(action=Action.TEAM_CHANGED, detail__team=False)
    return invitation.team and not removals.filter(created_at__gte=invitation.created_at).exists()


def vouch_for(member: Member, actor: User | None = None) -> None:
    """Put a locked member in the team, with no quiz in any role. A later suspension is for the caller to lift."""
    if not member.team:
        others = list(member.campaign.members.filter(voter=member.voter or 0).exclude(pk=member.pk).order_by("pk"))
        # The accounts that shared their browser must not keep a number that is this member's.
        Member.objects.filter(pk__in=[one.pk for one in others]).update(voter=others[0].pk if len(others) > 1 else None)
        member.team, member.voter = True, None
        member.save(update_fields=["team", "voter"])
        events.log(member.campaign, Action.TEAM_CHANGED, actor, member=member, team=True)
    for role in member.standings.filter(status=StandingStatus.QUIZ).values_list("role", flat=True):
        quiz.abandon(member, role)
    at_the_quiz = member.standings.filter(Q(status=StandingStatus.QUIZ) | Q(suspension=Suspension.QUIZ))
    at_the_quiz.update(status=StandingStatus.TRUSTED, suspension="", out_of_gold=False, restored_at=clock.now())
    member.standings.update(available=True, active_at=Coalesce("active_at", clock.now()))


def stop_vouching_for(member: Member, actor: User | None = None) -> None:
    Member.objects.filter(pk=member.pk).update(team=False)
    events.log(member.campaign, Action.TEAM_CHANGED, actor, member=member, team=False)
    _match_browser(member)


def _match_browser(member: Member) -> None:
    if not (member.user and member.user.browser):
        return
    alike = member.campaign.members.filter(user__browser=member.user.browser, team=False).order_by("pk")
    if len(found := list(alike.values_list("pk", "voter"))) > 1:
        member.voter = next((voter for _pk, voter in found if voter), found[0][0])
        Member.objects.filter(pk__in=[pk for pk, _voter in found], voter=None).update(voter=member.voter)


def _add_role(member: Member, role: str) -> None:
    if member.standings.filter(role=role).exists():
        return
    # A role with the same gold carries its record over, so that a second link is no second chance.
    shared = ["status", "suspension", "restored_at", "gold_right", "gold_answered", "out_of_gold"]
    shared += ["test_due", "has_passed_a_yes"]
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
