"""Erasing an account: the person goes, and their work and the totals stay under a pseudonym."""

from django.db.models import Count
from django.utils.translation import gettext as _

from marketplace import dues, events, leases, people
from marketplace.errors import Refused
from marketplace.models import Action, Campaign, Event, Flag, Member, Outcome, Participation, User, Waiver
from marketplace.transactions import transactional
from validation.models import Vote

MANAGER_CHANGES = (Action.MANAGER_ADDED, Action.MANAGER_REMOVED)


def obstacle(user: User) -> Refused | None:
    """Why the account cannot go now, even with its balance waived."""
    managed = Campaign.objects.filter(pk__in=user.managed_campaigns.all())
    if user.is_superuser or managed.alias(admins=Count("managers")).filter(admins=1).exists():
        return Refused("only_admin", _("You own this site or are a campaign's only admin, so your account must stay."))
    if Participation.objects.filter(member__user=user, outcome=Outcome.WORKING).exists():
        return Refused("in_a_study", _("Finish your Prolific study first."))
    if any(one.in_open_batches for one in dues.of_members(user.memberships.all()).values()):
        return Refused("payment_under_way", _("A payment to you is on its way. You can erase once it is marked paid."))
    return None


@transactional
def erase(user: User, *, waive: bool = False) -> None:
    """With `waive`, the worker gives up whatever they are still owed."""
    members = []
    for pk, campaign_id in user.memberships.order_by("campaign").values_list("pk", "campaign"):
        dues.lock(campaign_id)
        members.append(people.lock(pk=pk))
    if refusal := obstacle(user):
        raise refusal
    for member in members:
        if owed := dues.of(member).owed:
            if not waive:
                raise Refused("still_owed", _("You are still owed money. Wait until it is paid, or give it up."))
            Waiver.objects.create(member=member, amount=owed)
        _forget(member)
        events.log(member.campaign, Action.ERASED, member=member, amount=owed)
    for event in Event.objects.filter(action__in=MANAGER_CHANGES, detail__username=user.username):
        _blank(event, "username")
    User.objects.filter(pk=user.pk).delete()


def _forget(member: Member) -> None:
    leases.release(leases.held_by(member))
    member.standings.update(active_at=None, available=False)
    Member.objects.filter(pk=member.pk).update(
        native_source=None, native_target=None, years_source=None, years_target=None, country="", address_country=""
    )
    member.payouts.update(account="", holder="", provider="")
    member.participations.update(prolific_pid="", prolific_study="", prolific_session="")
    # Free text by them or about them may say who they are.
    Flag.objects.filter(lease__member=member).update(reason="")
    Vote.objects.filter(standing__member=member).exclude(reason="").update(reason="")
    member.gold_answers.update(contest_reason="")
    for event in member.events.filter(detail__has_key="note"):
        _blank(event, "note")


def _blank(event: Event, key: str) -> None:
    event.detail[key] = ""
    event.save(update_fields=["detail"])
