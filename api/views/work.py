"""The worker's loop. Nothing here reads a model, so nothing can show more than an `Assignment` does."""

from typing import Any
from uuid import UUID

from django.utils.translation import gettext
from rest_framework import serializers

from api.fields import Money, Shape, Text
from api.figures import shape_of
from api.routing import Call, Routes
from marketplace import glossary, neighbours
from marketplace.models import Role
from workflow import generated_gold, work
from workflow.answers import Answer, Receipt
from workflow.assignments import Assignment, NoWork, Question, Reason, StudyProgress

routes = Routes("work", "work/<id:campaign>/")
IN_ROLE = "<slug:role>/"


class PairSerializer(Shape):
    source = Text()  # type: ignore[assignment]
    translation = Text()


class QuizSerializer(Shape):
    number = serializers.IntegerField()
    size = serializers.IntegerField()
    pay = Money(help_text="For passing the whole quiz.")
    is_second = serializers.BooleanField(help_text="One more try, after failing narrowly where people are few.")


class TermSerializer(Shape):
    source = Text()  # type: ignore[assignment]
    target = Text()
    note = Text()


class TaskSerializer(Shape):
    lease = serializers.UUIDField()
    role = serializers.ChoiceField(Role.values)
    question = serializers.ChoiceField([question.value for question in Question])
    source = Text()  # type: ignore[assignment]
    context = Text()  # type: ignore[assignment]
    candidates = serializers.ListField(child=Text(), help_text="The translation to vote on, or those to rank.")
    pair = PairSerializer(allow_null=True, help_text="To judge with `is_yes`, along with translating.")
    draft = Text(help_text="A machine translation to correct.")
    glossary = TermSerializer(many=True)
    neighbours = shape_of(neighbours.Neighbours, allow_null=True)
    quiz = QuizSerializer(allow_null=True)
    study = shape_of(StudyProgress, allow_null=True)
    price = Money()
    expires_at = serializers.DateTimeField(allow_null=True)


class NoWorkSerializer(Shape):
    reason = serializers.ChoiceField([reason.value for reason in Reason])
    detail = Text()
    message = Text()
    may_come = serializers.BooleanField(help_text="A task can come as others work, so it is worth asking again soon.")
    other_work = serializers.BooleanField(help_text="You asked in one role, and have work in another.")


class TurnSerializer(Shape):
    task = TaskSerializer(allow_null=True)
    no_work = NoWorkSerializer(allow_null=True)


class MissSerializer(Shape):
    source = Text()  # type: ignore[assignment]
    candidates = serializers.ListField(child=Text())
    right_answer = Text()
    reason = serializers.SerializerMethodField(help_text="The admin's own words, or ours in your `Accept-Language`.")

    def get_reason(self, miss: Any) -> str:
        return gettext(miss.reason) if miss.reason in generated_gold.WORDING else miss.reason


class ReceiptSerializer(Shape):
    paid = Money()
    miss = MissSerializer(allow_null=True, help_text="The gold unit, if the answer to it was wrong.")
    standing = Text(help_text="The new standing, if this answer changed it.")


class AnsweredSerializer(TurnSerializer):
    receipt = ReceiptSerializer()


class LeaseSerializer(Shape):
    lease = serializers.UUIDField()


class AnswerSerializer(LeaseSerializer):
    text = Text(required=False, help_text="A translation.")
    is_yes = serializers.BooleanField(
        required=False, allow_null=True, help_text="A vote, or the verdict on a translator's pair."
    )
    reason = Text(required=False, help_text="Why the vote is no.")
    ranking = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=99),
        max_length=100,
        required=False,
        help_text="A ballot: positions in `candidates`, from 0, best first.",
    )
    confirmed = serializers.BooleanField(required=False, help_text="Send the text despite a `warned` error.")
    pasted_share = serializers.FloatField(min_value=0, max_value=1, required=False)
    active_seconds = serializers.FloatField(min_value=0, max_value=10**7, required=False)
    stop = serializers.BooleanField(default=False, help_text="Take no next task.")

    def validate_ranking(self, ranking: list[int]) -> tuple[int, ...]:
        return tuple(ranking)


class ComplaintSerializer(LeaseSerializer):
    reason = serializers.CharField()


def _task(assignment: Assignment) -> dict[str, Any]:
    return vars(assignment) | {
        "glossary": glossary.terms_in(assignment.campaign, assignment.source),
        "neighbours": assignment.segment and neighbours.around(assignment.segment),
    }


def _turn(offer: Assignment | NoWork | None, receipt: Receipt | None = None) -> dict[str, Any]:
    return {
        "task": _task(offer) if isinstance(offer, Assignment) else None,
        "no_work": offer if isinstance(offer, NoWork) else None,
        "receipt": receipt,
    }


@routes.post(IN_ROLE + "answer/", AnswerSerializer(), AnsweredSerializer())
def answer(call: Call, lease: UUID, stop: bool, **fields: Any) -> dict[str, Any]:
    """Answer a task and get the next. Sent twice, an answer is paid once and gets the same receipt."""
    campaign, role, given = call.path["campaign"], call.path.get("role"), Answer(**fields)
    if stop:
        return _turn(None, work.submit(call.user, campaign, lease, given))
    receipt, offer = work.submit_and_continue(call.user, campaign, role, lease, given, call.address)
    return _turn(offer, receipt)


@routes.post(IN_ROLE + "next/", gives=TurnSerializer())
def next_task(call: Call) -> dict[str, Any]:
    """The task that you hold, a new one, or the reason that there is none."""
    return _turn(work.next_task(call.user, call.path["campaign"], call.path.get("role"), call.address))


@routes.post(IN_ROLE + "skip/", LeaseSerializer(), TurnSerializer())
def skip(call: Call, lease: UUID) -> dict[str, Any]:
    """Give a task up for good, and get the next."""
    work.skip(call.user, call.path["campaign"], lease)
    return next_task(call)


@routes.post(IN_ROLE + "flag/", ComplaintSerializer(), TurnSerializer())
def flag(call: Call, lease: UUID, reason: str) -> dict[str, Any]:
    """Skip a task and tell the admin what is wrong with it."""
    work.skip(call.user, call.path["campaign"], lease, reason)
    return next_task(call)


@routes.post(IN_ROLE + "contest/", ComplaintSerializer())
def contest(call: Call, lease: UUID, reason: str) -> None:
    """Ask the admin to look again at a gold unit that you missed."""
    work.contest(call.user, call.path["campaign"], lease, reason)


@routes.post("answer/", AnswerSerializer(), AnsweredSerializer())
def answer_in_any_role(call: Call, **fields: Any) -> dict[str, Any]:
    """Answer a task and get the next, in whichever of your roles the campaign most needs."""
    return answer(call, **fields)


@routes.post("next/", gives=TurnSerializer())
def next_task_in_any_role(call: Call) -> dict[str, Any]:
    """The task that you hold, one in whichever of your roles the campaign most needs, or the reason for none."""
    return next_task(call)


@routes.post("skip/", LeaseSerializer(), TurnSerializer())
def skip_in_any_role(call: Call, lease: UUID) -> dict[str, Any]:
    """Give a task up for good, and get the next in any of your roles."""
    return skip(call, lease)


@routes.post("flag/", ComplaintSerializer(), TurnSerializer())
def flag_in_any_role(call: Call, lease: UUID, reason: str) -> dict[str, Any]:
    """Skip a task, tell the admin what is wrong with it, and get the next in any of your roles."""
    return flag(call, lease, reason)


@routes.post("contest/", ComplaintSerializer())
def contest_in_any_role(call: Call, lease: UUID, reason: str) -> None:
    """Ask the admin to look again at a gold unit or a decoy that you missed."""
    contest(call, lease, reason)
