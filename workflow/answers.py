"""Taking an answer: record it, pay it, and move its segment on, in one transaction."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from marketplace import clock, leases, quiz, segments
from marketplace import standing as records
from marketplace.errors import Refused
from marketplace.models import UNDER_WAY, Flag, GoldKind, Lease, LeaseKind, LeaseState, StandingStatus
from marketplace.typed import MAX_REASON, storable
from ranking import ballots
from translation import recording
from validation import votes
from workflow import grading
from workflow.assignments import Question, question_of
from workflow.desk import Desk
from workflow.methods import rules_of


@dataclass(frozen=True)
class Answer:
    text: str = ""
    # A vote, a quiz answer, or the verdict on a translator's pair.
    is_yes: bool | None = None
    reason: str = ""
    # Positions among the candidates shown, best first.
    ranking: tuple[int, ...] = ()
    # The worker has seen the text checks' warnings, and stands by the text.
    confirmed: bool = False
    pasted_share: float | None = None
    active_seconds: float | None = None


@dataclass(frozen=True)
class Miss:
    """A gold unit that the worker got wrong, and may contest by its lease."""

    source: str
    candidates: list[str]
    right_answer: str
    reason: str


@dataclass(frozen=True)
class Receipt:
    paid: int
    miss: Miss | None = None
    # Their new status, if this answer changed it.
    standing: str = ""

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"miss": self.miss and vars(self.miss)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Receipt":
        return cls(**stored | {"miss": stored["miss"] and Miss(**stored["miss"])})


def find_lease(desk: Desk, token: UUID) -> Lease:
    lease = leases.find(desk.member, token)
    if not lease or lease.kind == LeaseKind.QUIZ:
        raise Refused("not_found", _("This task is not yours."))
    return lease


def take(desk: Desk, lease: Lease, answer: Answer) -> Receipt:
    if lease.receipt:
        return Receipt.from_json(lease.receipt)
    standing = desk.standing(lease.role)
    if lease.state == LeaseState.SKIPPED:
        raise Refused("skipped", _("You skipped this task."))
    if question_of(lease) == Question.VOTE:
        # Before anything that differs between gold and real work, or a refusal would tell the two apart.
        _yes_or_no(answer)
        storable(answer.reason, MAX_REASON)
    if lease.state == LeaseState.RELEASED:
        if lease.kind == LeaseKind.QUESTION or standing.status == StandingStatus.SUSPENDED:
            raise Refused("withdrawn", _("This task is no longer open to you."))
        leases.reclaim(lease, standing)

    status_before = standing.status
    miss = _grade(desk, lease, answer) if lease.gold_id else None
    paid = _go_on_with_quiz(desk, lease) if lease.kind == LeaseKind.QUESTION else lease.price
    receipt = Receipt(paid, miss, "" if standing.status == status_before else standing.status)
    leases.finish(lease, receipt.to_json(), answer.active_seconds)
    if lease.segment_id:
        _record(desk, lease, answer)
    return receipt


def _yes_or_no(answer: Answer) -> bool:
    if answer.is_yes is None:
        raise Refused("no_vote", _("Say whether the translation is right."))
    return answer.is_yes


def _grade(desk: Desk, lease: Lease, answer: Answer) -> Miss | None:
    if question_of(lease) == Question.BALLOT:
        given = ballots.as_gold_answer(lease, answer.ranking)
    else:
        given = votes.as_gold_answer(_yes_or_no(answer))
    graded = grading.grade(desk, lease, given)
    unit = graded.gold
    return None if graded.given == unit.answer else Miss(unit.source, unit.candidates, unit.answer, unit.reason)


def _go_on_with_quiz(desk: Desk, question: Lease) -> int:
    """End the quiz if this answer decides it. Returns the pay for passing."""
    standing = desk.standing(question.role)
    others = [lease for lease in leases.held_by(desk.member) if lease != question]
    if standing.status != StandingStatus.QUIZ:
        leases.release(quiz.leases_in(others, question.role, LeaseKind.QUIZ))
        return 0
    if quiz.questions_left(desk.campaign, records.marks(desk.member, question.role)):
        return 0
    # If the pay's lease ran out and the money has gone, they pass and are paid once there is some.
    if not (pay := quiz.hold_pay(standing, others)):
        return 0
    grading.pass_quiz(desk, question.role, pay)
    return pay.price


def _record(desk: Desk, lease: Lease, answer: Answer) -> None:
    assert lease.segment_id
    segment = segments.lock(desk.campaign, lease.segment_id)
    translations = recording.of_segment(segment.pk)
    if question_of(lease) == Question.TRANSLATE:
        written = recording.record(
            lease, segment, translations, answer.text, confirmed=answer.confirmed, pasted_share=answer.pasted_share
        )
        translations.append(written)
    elif question_of(lease) == Question.BALLOT:
        ballots.record(lease, desk.standing(lease.role), answer.ranking)
    else:
        was_accepted = any(one.chosen and one.pk == lease.subject for one in translations)
        votes.record(lease, desk.standing(lease.role), _yes_or_no(answer), answer.reason, was_accepted=was_accepted)
    if segment.status in UNDER_WAY:
        rules_of(desk.campaign).advance(segment, translations)


def skip(desk: Desk, lease: Lease, flag: str) -> None:
    """Give the task up for good, with a report to the admin if `flag` says what is wrong."""
    if lease.kind == LeaseKind.QUESTION:
        raise Refused("quiz", _("A quiz question cannot be skipped."))
    if lease.state in (LeaseState.ANSWERED, LeaseState.SKIPPED):
        return
    segment_id = lease.segment_id or _segment_shown(lease)
    held = leases.held_by(desk.member)
    segment = segments.lock(desk.campaign, segment_id) if segment_id else None
    # They may hold the segment in another role too, or again after this lease ran out.
    leases.release([one for one in held if one == lease or (segment and one.segment_id == segment.pk)])
    Lease.objects.filter(pk=lease.pk).update(state=LeaseState.SKIPPED, ended_at=clock.now())
    if segment and not lease.segment_id:
        leases.bar(lease, segment)
    if segment and segment.status in UNDER_WAY:
        rules_of(desk.campaign).advance(segment, recording.of_segment(segment.pk))
    if flag.strip():
        Flag.objects.create(campaign=desk.campaign, lease=lease, reason=storable(flag, MAX_REASON))


def _segment_shown(lease: Lease) -> int | None:
    """To the worker, a generated test was this segment. Showing it again would tell on the test."""
    return lease.gold.segment_id if lease.gold and lease.gold.kind == GoldKind.GENERATED else None
