"""What a worker is shown for a lease. Real work and hidden gold give the same fields."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from marketplace import compiled, quiz, standing
from marketplace.models import Campaign, Lease, LeaseKind, Role, Segment
from ranking import ballots
from translation import recording
from translation.models import Translation


class Question(StrEnum):
    TRANSLATE = "translate"
    VOTE = "vote"
    BALLOT = "ballot"


@dataclass(frozen=True)
class Pair:
    source: str
    translation: str


@dataclass(frozen=True)
class QuizProgress:
    number: int
    size: int
    pay: int
    # They failed the first narrowly, in a campaign that is short of people.
    is_second: bool = False


@dataclass(frozen=True)
class StudyProgress:
    """How far a participant from Prolific has come."""

    done: int
    tasks: int


@dataclass(frozen=True)
class Assignment:
    campaign: Campaign
    role: str
    lease: UUID
    price: int
    expires_at: datetime | None
    question: Question
    source: str
    context: str = ""
    # The translation to vote on, or those to rank in the order shown.
    candidates: tuple[str, ...] = ()
    quiz: QuizProgress | None = None
    study: StudyProgress | None = None

    # For translators only: gold has no segment, so judges must see nothing that comes from one.
    segment: Segment | None = None
    pair: Pair | None = None
    draft: str = ""


class Reason(StrEnum):
    NOT_LAUNCHED = "not_launched"
    PAUSED = "paused"
    REGION = "region"
    SUSPENDED = "suspended"
    FILTERED = "filtered"
    NO_QUIZ = "no_quiz"
    PILOT_FULL = "pilot_full"
    BUDGET = "budget"
    ALL_TAKEN = "all_taken"
    HELD_BACK = "held_back"
    SHARE = "share"
    AWAITING_VOTES = "awaiting_votes"
    NO_VALIDATORS = "no_validators"
    NOTHING_LEFT = "nothing_left"
    FINISHED = "finished"
    STUDY_DONE = "study_done"


_MESSAGES = {
    Reason.NOT_LAUNCHED: _("This campaign has not started yet."),
    Reason.PAUSED: _("The admin has paused this campaign."),
    Reason.REGION: _("This work is open only in certain countries, and we could not confirm that you are in one."),
    Reason.SUSPENDED: _("You can take no more of this work. What you have earned stays yours."),
    Reason.FILTERED: _(
        "This campaign now gives its work to the translators whose translations scored highest, and you are not among "
        "them. What you have earned stays yours. The admin can review this."
    ),
    Reason.NO_QUIZ: _("There are too few quiz questions for you. The admin has been asked for more."),
    Reason.PILOT_FULL: _("The pilot needs no more translations from you. There will be more work at launch."),
    Reason.BUDGET: _("The budget is used up, or is being kept to finish sentences that are under way."),
    Reason.ALL_TAKEN: _("All the tasks that you may do are taken. More appear as others work."),
    Reason.HELD_BACK: _("Workers with a stronger record here go first. There will be tasks for you when they pause."),
    Reason.SHARE: _("You have translated as much of this corpus as one person may. Thank you."),
    Reason.AWAITING_VOTES: _("The first translations are being checked. You can write more once that is done."),
    Reason.NO_VALIDATORS: _("Too few people are here to check translations. The admin has been asked to invite more."),
    Reason.NOTHING_LEFT: _("There is nothing more for you to do. What remains needs someone else, or the admin."),
    Reason.STUDY_DONE: _("You have done all the work in this study. Thank you."),
    Reason.FINISHED: _("This campaign is finished. Thank you for your work."),
}
_OTHER_WORK = _("No task of this kind just now")


@dataclass(frozen=True)
class NoWork:
    campaign: Campaign
    role: str
    reason: Reason
    # A `RegionProblem` or a `Suspension`.
    detail: str = ""
    study: StudyProgress | None = None
    # Whether a task can come without the admin's doing anything but starting the campaign.
    may_come: bool = False
    # They asked in one role, and have work in another.
    other_work: bool = False

    @property
    def message(self) -> str:
        is_elsewhere = self.other_work and self.reason == Reason.ALL_TAKEN
        return str(_OTHER_WORK if is_elsewhere else _MESSAGES[self.reason])


def question_of(lease: Lease) -> Question:
    if lease.role == Role.RANKER:
        return Question.BALLOT
    return Question.TRANSLATE if lease.role == Role.TRANSLATOR and lease.kind == LeaseKind.TASK else Question.VOTE


def show(lease: Lease) -> Assignment:
    campaign = lease.member.campaign
    question = question_of(lease)
    common = (campaign, lease.role, lease.token, lease.price, lease.expires_at, question)
    if question == Question.TRANSLATE:
        assert lease.segment_id
        segment = compiled.get(Segment, lease.segment_id)
        segment.campaign = campaign
        pair = Pair(lease.gold.source, lease.gold.candidates[0]) if lease.gold else None
        draft = recording.draft_for(segment)
        return Assignment(*common, segment.source, segment.context, segment=segment, pair=pair, draft=draft)
    source, context, candidates = _to_judge(lease)
    context = context if campaign.judges_see_context else ""
    return Assignment(*common, source, context, tuple(candidates), _quiz_progress(lease))


def _to_judge(lease: Lease) -> tuple[str, str, list[str]]:
    if lease.role == Role.RANKER:
        return ballots.shown(lease)
    if lease.gold:
        return lease.gold.source, lease.gold.context, lease.gold.candidates
    ((source, context, text),) = _pair_to_vote_on(lease.subject)
    return source, context, [text]


@compiled.select
def _pair_to_vote_on(translation_id: int) -> QuerySet[Translation, tuple[str, str, str]]:
    return Translation.objects.filter(pk=translation_id).values_list("segment__source", "segment__context", "text")


def _quiz_progress(lease: Lease) -> QuizProgress | None:
    if lease.kind != LeaseKind.QUESTION:
        return None
    campaign = lease.member.campaign
    record = standing.marks(lease.member, lease.role)
    number = campaign.quiz_size - max(quiz.questions_left(campaign, record), 1) + 1
    is_second = not all(mark.in_quiz for mark in record)
    return QuizProgress(number, campaign.quiz_size, quiz.price(campaign, lease.role), is_second)
