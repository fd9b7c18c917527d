"""A stranger's way through the quiz."""

from random import Random

from django.db.models import Count

from marketplace import budget as budgets
from marketplace import clock, gold, leases, queue, quiz, segments
from marketplace import standing as records
from marketplace.models import (
    UNSTARTED,
    GoldUnit,
    Lease,
    LeaseKind,
    LeaseState,
    Method,
    Role,
    SegmentStatus,
    Standing,
    TaskState,
)
from marketplace.standing import Mark
from workflow import generated_gold, grading, spending, starting
from workflow.assignments import Reason
from workflow.desk import Desk
from workflow.generated_gold import ENOUGH_ORIGINALS, Material
from workflow.methods import rules_of

COMPARED = 25


def next_question(desk: Desk, standing: Standing, held: list[Lease]) -> Lease | Reason | None:
    """None when they may go on to work: the quiz is passed, or a translator has none to sit yet."""
    campaign, role = desk.campaign, standing.role
    if not quiz.is_set(campaign, role):
        quiz.abandon(desk.member, role)
        grading.pass_quiz(desk, role, pay=None)
        return None
    record = records.marks(desk.member, role)
    waiting = quiz.leases_in(held, role, LeaseKind.QUESTION)
    has_begun = bool(waiting) or bool(record)
    questions = _Questions(standing, record, gold.dice(standing))
    if not has_begun and questions.are_generated and not questions.are_plenty:
        # The first translations are what the first quizzes are made from.
        if role == Role.TRANSLATOR:
            return None
        if _more_are_coming(desk):
            return Reason.ALL_TAKEN
    if not quiz.leases_in(held, role, LeaseKind.QUIZ) and (pointless := _why_no_quiz(standing)):
        return pointless
    if not (waiting or questions.can_go_on or questions.are_generated):
        standing.out_of_gold = True
        return Reason.NO_QUIZ
    if not (waiting or questions.can_go_on or queue.from_head(standing)):
        return None if role == Role.TRANSLATOR else Reason.ALL_TAKEN
    if not (pay := quiz.hold_pay(standing, held)):
        return Reason.BUDGET
    standing.out_of_gold = False
    if questions.left and waiting:
        return waiting[0]
    if unit := questions.next():
        return leases.take(standing, LeaseKind.QUESTION, 0, gold=unit)
    if questions.left and segments.any_in(campaign, SegmentStatus.WAITING) and spending.can_finish_another(campaign):
        leases.release([pay])
        return None if role == Role.TRANSLATOR else Reason.ALL_TAKEN
    # A campaign that is too small to give a whole quiz makes do with the questions that it had.
    leases.release(waiting if has_begun else [pay])
    grading.pass_quiz(desk, role, pay if has_begun else None)
    return None


class _Questions:
    """What is left to ask one worker: the admin's gold and, where the method allows, generated units."""

    def __init__(self, standing: Standing, record: list[Mark], chance: Random) -> None:
        campaign = standing.member.campaign
        self.record, self.chance, self.left = record, chance, quiz.questions_left(campaign, record)
        self.are_generated = generated_gold.applies_to(campaign, standing.role)
        self.unseen = gold.unseen_by_answer(standing)
        self.material = (
            Material.anywhere(standing.member, chance) if self.are_generated else Material(standing.member, [])
        )

    @property
    def _gold_suffices(self) -> bool:
        return sum(map(len, self.unseen.values())) >= self.left

    @property
    def are_plenty(self) -> bool:
        return self._gold_suffices or self.material.is_plenty

    @property
    def can_go_on(self) -> bool:
        return self._gold_suffices or bool(self.material.candidates)

    def next(self) -> GoldUnit | None:
        made = self.material.supply(self.left)
        supply = {answer: len(self.unseen.get(answer, [])) + made.get(answer, 0) for answer in {*self.unseen, *made}}
        while self.left and any(supply.values()):
            answer = quiz.next_answer(supply, self.record, self.left, self.chance)
            ids = self.unseen.get(answer)
            is_made = made.get(answer) and (not ids or self.chance.random() < 0.5)
            if is_made and (unit := self.material.unit(answer, self.chance)):
                return unit
            if ids:
                return _least_asked(self.chance.sample(ids, min(len(ids), COMPARED)))
            supply[answer] = 0
        return None


def _least_asked(ids: list[int]) -> GoldUnit:
    """So that what earlier accounts have learnt is of the least use to the next."""
    asked = dict(GoldUnit.objects.filter(pk__in=ids).values_list("pk").annotate(Count("leases")))
    return GoldUnit.objects.get(pk=min(ids, key=asked.__getitem__))


def _more_are_coming(desk: Desk) -> bool:
    """Whether somebody is writing a translation now, or this worker could write some of the first."""
    writing = desk.campaign.leases.filter(state=LeaseState.HELD, role=Role.TRANSLATOR, kind=LeaseKind.TASK)
    if writing.filter(expires_at__gt=clock.now()).exists():
        return True
    own = desk.standings.get(Role.TRANSLATOR)
    return bool(own and own.leases_taken < ENOUGH_ORIGINALS and starting.could_start(own))


def _why_no_quiz(standing: Standing) -> Reason | None:
    """A quiz is worth its price, and the worker's time, only if there can be work after it."""
    campaign, role = standing.member.campaign, standing.role
    # Most segments never need a ballot, and `best-of` needs no vote.
    is_seldom_needed = role == Role.RANKER or (role == Role.VALIDATOR and campaign.method == Method.BEST_OF)
    if is_seldom_needed and not campaign.tasks.filter(role=role, state=TaskState.OPEN).exists():
        return Reason.ALL_TAKEN
    budget = budgets.read(campaign.pk)
    if budget.under_way:
        # The money kept for work under way pays for a quiz only if that work needs another hand.
        is_affordable = budget.left - spending.kept_for_work_under_way(campaign) >= quiz.price(campaign, role)
        return None if is_affordable or queue.needs_newcomer(campaign, role) else Reason.BUDGET
    if not segments.any_in(campaign, *UNSTARTED) and standing.second_opinions_from is None:
        return Reason.ALL_TAKEN
    needed = quiz.price(campaign, role) + rules_of(campaign).least_cost(campaign)
    return None if budget.left >= needed else Reason.BUDGET
