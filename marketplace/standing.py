"""A worker's record on gold, and the standing that follows from it. Callers hold the member's lock."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet

from marketplace import clock, compiled, events
from marketplace.evidence import MISSED, RIGHT, fails_quiz, misses_too_much
from marketplace.models import (
    GOLD_FOR_ROLE,
    KINDS_ON_RECORD,
    Action,
    GoldAnswer,
    GoldKind,
    GoldState,
    Member,
    Standing,
    StandingStatus,
    Suspension,
    User,
)

FIRST_HIDDEN_TESTS = 2
# Decoys never run out, and the record is read at every test.
LONGEST_RECORD = 1_000


@dataclass(frozen=True)
class Mark:
    known_answer: str
    is_right: bool
    in_quiz: bool
    at: datetime


def marks(member: Member, role: str) -> list[Mark]:
    """The latest, oldest first."""
    rows = reversed(_gold_answers(member.pk, kind=GOLD_FOR_ROLE[role]))
    return [Mark(known, given == known, in_quiz, at) for known, given, in_quiz, at in rows]


@compiled.select
def _gold_answers(member_id: int, *, kind: GoldKind) -> QuerySet[GoldAnswer, tuple[str, str, bool, datetime]]:
    answers = GoldAnswer.objects.filter(member=member_id, gold__kind__in=KINDS_ON_RECORD[kind])
    answers = answers.exclude(gold__state=GoldState.RETIRED)
    return answers.order_by("-pk").values_list("gold__answer", "given", "in_quiz", "created_at")[:LONGEST_RECORD]


def sharing_gold(standings: Iterable[Standing], role: str) -> list[Standing]:
    return [standing for standing in standings if GOLD_FOR_ROLE[standing.role] == GOLD_FOR_ROLE[role]]


def rescore(standing: Standing, record: list[Mark]) -> bool:
    """Count the record, and suspend a stranger if it calls for that. True if it did."""
    standing.gold_right, standing.gold_answered = sum(mark.is_right for mark in record), len(record)
    standing.test_due = test_due(record, is_team=standing.member.team)
    standing.has_passed_a_yes = any(mark.is_right and mark.known_answer == "yes" for mark in record)
    compiled.save(standing, "gold_right", "gold_answered", "test_due", "has_passed_a_yes")
    if standing.member.team:
        return False
    if standing.status == StandingStatus.QUIZ and _failed_quiz(standing, record):
        suspend(standing, Suspension.QUIZ)
    elif standing.status == StandingStatus.TRUSTED and is_careless(standing, record):
        suspend(standing, Suspension.GOLD)
    else:
        return False
    return True


def test_due(record: list[Mark], *, is_team: bool) -> str:
    """The known answer to try them on soon. A miss is followed up, so that a habit shows in a few answers."""
    hidden = [mark for mark in record if not mark.in_quiz]
    if hidden and not hidden[-1].is_right:
        return hidden[-1].known_answer
    # Saying yes to everything is the cheat that pays, and a quiz is sat with more care than the work after it.
    return "no" if not is_team and sum(mark.known_answer == "no" for mark in hidden) < FIRST_HIDDEN_TESTS else ""


def lift_if_wrong(standing: Standing, record: list[Mark]) -> bool:
    """After gold was corrected or retired: undo a suspension that the record no longer supports."""
    if standing.suspension == Suspension.QUIZ and not _failed_quiz(standing, record):
        _change(standing, StandingStatus.QUIZ, Action.RESTORED, cause="gold_corrected")
    elif standing.suspension == Suspension.GOLD and not is_careless(standing, record):
        _change(standing, StandingStatus.TRUSTED, Action.RESTORED, cause="gold_corrected")
    else:
        return False
    return True


def _failed_quiz(standing: Standing, record: list[Mark]) -> bool:
    campaign = standing.member.campaign
    quiz = [mark.is_right for mark in record if mark.in_quiz]
    return fails_quiz(quiz.count(False), max(campaign.quiz_size, len(quiz)), campaign.tolerated_miss_percent)


def failed_narrowly(standing: Standing, record: list[Mark]) -> bool:
    """Whether they have failed their first quiz with at least half of their answers right."""
    is_first = standing.status == StandingStatus.QUIZ and all(mark.in_quiz for mark in record)
    return is_first and _failed_quiz(standing, record) and 2 * sum(mark.is_right for mark in record) >= len(record)


def is_careless(standing: Standing, record: list[Mark]) -> bool:
    counted = (mark for mark in record if not standing.restored_at or mark.at > standing.restored_at)
    sequence = "".join(RIGHT if mark.is_right else MISSED for mark in counted)
    return misses_too_much(sequence, standing.member.campaign.tolerated_miss_percent)


def resume(standing: Standing) -> None:
    """The rejections that stopped a translator have been overturned."""
    has_passed = standing.member.events.filter(
        Q(action=Action.TRUSTED) | Q(action=Action.RESTORED, detail__cause="admin")
    )
    status = StandingStatus.TRUSTED if has_passed.exists() else StandingStatus.QUIZ
    _change(standing, status, Action.RESTORED, cause="overturned")


def trust(standing: Standing) -> None:
    _change(standing, StandingStatus.TRUSTED, Action.TRUSTED)


def suspend(standing: Standing, cause: Suspension, actor: User | None = None, note: str = "") -> None:
    _change(standing, StandingStatus.SUSPENDED, Action.SUSPENDED, actor, cause=cause, note=note)


def restore(standing: Standing, actor: User | None = None, note: str = "") -> None:
    """Trust a worker on the admin's word. Only gold from now on can suspend them."""
    standing.restored_at, standing.noes_running = clock.now(), 0
    standing.checks_overruled |= standing.suspension == Suspension.CHECKS
    _change(standing, StandingStatus.TRUSTED, Action.RESTORED, actor, cause="admin", note=note)


def _change(
    standing: Standing,
    status: StandingStatus,
    action: Action,
    actor: User | None = None,
    cause: str = "",
    note: str = "",
) -> None:
    standing.status = status
    standing.suspension = cause if status == StandingStatus.SUSPENDED else ""
    standing.save(update_fields=["status", "suspension", "restored_at", "noes_running", "checks_overruled"])
    events.log(
        standing.member.campaign,
        action,
        actor,
        member=standing.member,
        role=standing.role,
        cause=cause,
        note=note,
        gold_right=standing.gold_right,
        gold_answered=standing.gold_answered,
    )
