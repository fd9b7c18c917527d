"""Prolific studies and their participants."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from api.fields import Money, Row, Shape, Text
from api.paging import Query
from api.routing import Call, Routes
from marketplace.models import Outcome, Participation, Study
from workflow.pay import studies

routes = Routes("prolific")
STUDY = "studies/<id:study>/"
PARTICIPANT = STUDY + "participants/<id:participant>/"


class StudySettingsSerializer(Row):
    reward = Money()
    screened_out_reward = Money(required=False)

    class Meta:
        model = Study
        fields = [
            *("name", "role", "tasks", "places", "reward", "screened_out_reward"),
            *("completion_code", "screened_out_code"),
        ]


class StudySerializer(StudySettingsSerializer):
    path = serializers.SerializerMethodField(help_text="Put the site's address before it, and give it to Prolific.")
    is_open = serializers.BooleanField()
    working, completed, screened_out, left = (serializers.IntegerField() for _ in range(4))
    rewards_above_earnings = Money(help_text="Paid by Prolific, and not counted in the budget.")

    class Meta(StudySettingsSerializer.Meta):
        fields = [
            "id",
            *StudySettingsSerializer.Meta.fields,
            "path",
            "is_open",
            *Outcome.values,
            "rewards_above_earnings",
        ]

    def get_path(self, study: Study) -> str:
        return studies.link(study)


class ParticipantSerializer(Row):
    worker = serializers.IntegerField(source="member_id")
    done = serializers.IntegerField()
    reward = Money()
    credited = Money(help_text="The part of the reward that settles their earnings.")

    class Meta:
        model = Participation
        fields = [
            *("id", "worker", "prolific_pid", "prolific_study", "prolific_session", "outcome", "done"),
            *("reward", "credited", "started_at", "ended_at"),
        ]


class ParticipantQuery(Query):
    outcome = serializers.ChoiceField(Outcome.values, required=False)
    prolific_pid = serializers.CharField(source="prolific_pid__iexact", required=False)


class SettlementSerializer(Shape):
    outcome = serializers.ChoiceField([outcome for outcome in Outcome.values if outcome != Outcome.WORKING])


class LinkSerializer(Shape):
    path = Text()


def _participant(call: Call) -> Participation:
    return call.find(studies.with_progress(get_study(call).participations.all()), "participant")


@routes.listing("studies/", StudySerializer())
def list_studies(call: Call) -> QuerySet[Study]:
    return studies.with_counts(call.campaign)


@routes.create("studies/", StudySettingsSerializer(), StudySerializer())
def create_study(call: Call, **settings: Any) -> Study:
    return studies.with_counts(call.campaign).get(pk=studies.create(call.campaign, call.user, **settings).pk)


@routes.get(STUDY, StudySerializer())
def get_study(call: Call) -> Study:
    return call.find(studies.with_counts(call.campaign), "study")


@routes.patch(STUDY, StudySettingsSerializer(partial=True), StudySerializer())
def change_study(call: Call, **settings: Any) -> Study:
    """The work and the rewards are fixed once someone has started."""
    studies.change(get_study(call), **settings)
    return get_study(call)


@routes.post(STUDY + "close/", gives=StudySerializer())
def close_study(call: Call) -> Study:
    """Let nobody else start."""
    studies.close(study := get_study(call), call.user)
    return study


@routes.listing(STUDY + "participants/", ParticipantSerializer(), ParticipantQuery())
def list_participants(call: Call, **filters: str) -> QuerySet[Participation]:
    return studies.with_progress(get_study(call).participations.filter(**filters))


@routes.post(PARTICIPANT + "settle/", SettlementSerializer(), ParticipantSerializer())
def settle_participant(call: Call, outcome: str) -> Participation:
    """Set the outcome as it stands on Prolific. `left` is for a submission returned, timed out or rejected."""
    studies.settle(_participant(call), outcome, call.user)
    return _participant(call)


@routes.post(PARTICIPANT + "resume-link/", gives=LinkSerializer())
def make_resume_link(call: Call) -> dict[str, str]:
    """A link that signs the participant in once. Send it only through Prolific's messages."""
    return {"path": studies.resume_link(_participant(call), call.user)}
