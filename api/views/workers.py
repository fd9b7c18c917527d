"""Invitations, workers, and the admin's decisions about them."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from api.fields import Money, NoteSerializer, Remark, Row, Shape, TokenPath
from api.figures import shape_of
from api.paging import Query
from api.routing import Call, Routes
from api.views.memberships import EarningSerializer
from marketplace import funding, people
from marketplace.models import Invitation, LedgerEntry, Member, Role, Standing, StandingStatus
from ranking.models import Override
from workflow import invitations
from workflow import workers as decisions
from workflow.quality import filtering
from workflow.reports import quality, workers

routes = Routes("workers")
WORKER = "workers/<id:worker>/"
ROW = shape_of(workers.WorkerRow)


class Places(serializers.IntegerField):
    def __init__(self, **kwargs: Any) -> None:
        about = "How many people may use the link in all. Null is any number."
        super().__init__(min_value=1, max_value=people.MAX_PLACES, allow_null=True, help_text=about, **kwargs)


class PlacesSerializer(Shape):
    places = Places()


class InvitationSerializer(Row):
    roles = serializers.ListField(child=serializers.ChoiceField(Role.values), min_length=1, max_length=len(Role))
    path = TokenPath("workbench:join")
    places = Places(required=False)
    is_full = serializers.BooleanField(read_only=True)

    class Meta:
        model = Invitation
        fields = [
            "id",
            "roles",
            "label",
            "team",
            "places",
            "uses",
            "is_full",
            "token",
            "path",
            "created_at",
            "revoked_at",
        ]
        read_only_fields = ["created_at", "revoked_at"]


class WorkerQuery(Query):
    role = serializers.ChoiceField(Role.values, required=False)
    status = serializers.ChoiceField(StandingStatus.values, required=False)
    team = serializers.BooleanField(source="member__team", required=False)
    name = serializers.CharField(source="member__user__username__iexact", required=False)
    pseudonym = serializers.CharField(source="member__pseudonym", required=False)


class StandingChangeSerializer(NoteSerializer):
    role = serializers.ChoiceField(Role.values)


class AdmissionSerializer(Shape):
    admitted = serializers.BooleanField(default=True)


class TeamSerializer(Shape):
    team = serializers.BooleanField(default=True)


class OverrideSerializer(Shape):
    override = serializers.ChoiceField(Override.values, allow_blank=True, help_text="Empty leaves it to their rank.")


class BonusSerializer(Shape):
    amount = Money()
    reason = Remark(default=serializers.empty, allow_blank=False, help_text="The worker reads it.")
    key = serializers.SlugField(max_length=64, help_text="Your own. A second bonus with the same key pays nothing.")


def _rows(members: list[Member]) -> list[workers.WorkerRow]:
    campaign, ids = members[0].campaign, [member.pk for member in members]
    return workers.workers(campaign, campaign.members.filter(pk__in=ids), quality.records(campaign))


def _member(call: Call) -> Member:
    return call.find(call.campaign.members, "worker")


def _standing(call: Call, role: str) -> Standing:
    return get_object_or_404(_member(call).standings, role=role)


@routes.listing("invitations/", InvitationSerializer())
def list_invitations(call: Call) -> QuerySet[Invitation]:
    return call.campaign.invitations.filter(study=None)


@routes.create("invitations/", InvitationSerializer(), InvitationSerializer())
def invite(call: Call, roles: list[str], label: str = "", team: bool = False, places: int | None = None) -> Invitation:
    """For any number of strangers, unless you give `team` or `places`."""
    return people.invite(call.campaign, roles, call.user, label, team=team, places=places)


@routes.post("invitations/<id:invitation>/places/", PlacesSerializer(), InvitationSerializer())
def set_places(call: Call, places: int | None) -> Invitation:
    return invitations.set_places(
        call.find(call.campaign.invitations.filter(study=None), "invitation"), places, call.user
    )


@routes.delete("invitations/<id:invitation>/")
def revoke_invitation(call: Call) -> None:
    """Those who have joined by it stay."""
    invitations.revoke(call.find(call.campaign.invitations, "invitation"), call.user)


@routes.listing("workers/", ROW, WorkerQuery(), show=_rows)
def list_workers(call: Call, **filters: Any) -> QuerySet[Member]:
    members = call.campaign.members.all()
    return members.filter(pk__in=call.campaign.standings.filter(**filters).values("member")) if filters else members


@routes.get(WORKER, ROW)
def get_worker(call: Call) -> workers.WorkerRow:
    return _rows([_member(call)])[0]


@routes.post(WORKER + "suspend/", StandingChangeSerializer(), ROW)
def suspend_worker(call: Call, role: str, note: str) -> workers.WorkerRow:
    """They keep their pay, and their votes stop counting."""
    decisions.suspend(_standing(call, role), call.user, note)
    return get_worker(call)


@routes.post(WORKER + "restore/", StandingChangeSerializer(), ROW)
def restore_worker(call: Call, role: str, note: str) -> workers.WorkerRow:
    """Trust a suspended or stopped worker again, or one who has not sat the quiz."""
    decisions.restore(_standing(call, role), call.user, note)
    return get_worker(call)


@routes.post(WORKER + "team/", TeamSerializer(), ROW)
def set_team(call: Call, team: bool) -> workers.WorkerRow:
    """Vouch for them in all their roles, or treat them as a stranger again."""
    decisions.set_team(_member(call), team, call.user)
    return get_worker(call)


@routes.post(WORKER + "stop-waiting/", gives=ROW)
def stop_waiting_for_worker(call: Call) -> workers.WorkerRow:
    """Let segments go on without someone who is away, until they next ask for work."""
    decisions.stop_waiting_for(_member(call), call.user)
    return get_worker(call)


@routes.post(WORKER + "admit/", AdmissionSerializer(), ROW)
def admit_worker(call: Call, admitted: bool) -> workers.WorkerRow:
    """Waive the regional qualification, or apply it again."""
    people.admit(_member(call), call.user, admitted=admitted)
    return get_worker(call)


@routes.post(WORKER + "filter/", OverrideSerializer(), ROW)
def override_filter(call: Call, override: str) -> workers.WorkerRow:
    """Keep a translator or filter them out, whatever their rank."""
    filtering.override(_standing(call, Role.TRANSLATOR), override, call.user)
    return get_worker(call)


@routes.create(WORKER + "bonuses/", BonusSerializer(), EarningSerializer())
def pay_bonus(call: Call, amount: int, reason: str, key: str) -> LedgerEntry:
    """Out of the budget."""
    return funding.pay_bonus(_member(call), amount, reason, key, call.user)
