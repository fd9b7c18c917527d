"""What one segment is waiting for, and what the admin can do if that will not come by itself."""

from dataclasses import dataclass, field
from enum import StrEnum

from marketplace import availability, budget, clock, queue, quiz
from marketplace.models import (
    UNSTARTED,
    Campaign,
    CampaignStatus,
    LeaseState,
    Role,
    Segment,
    SegmentStatus,
    StandingStatus,
    Task,
    TaskState,
)
from workflow import jobs, panel, spending, translator_limits
from workflow.reports import missing_people, shortages
from workflow.reports.concern import counted
from workflow.reports.workers import Person, person

MOST_NAMED = 5
ANSWERS = {Role.TRANSLATOR.value: "translation", Role.VALIDATOR.value: "vote", Role.RANKER.value: "ballot"}
NO_VALIDATORS = "No more translations are bought until there are enough validators. Invite another."


class Cause(StrEnum):
    HELD = "held"
    OPEN = "open"
    TURN = "turn"
    SCORE = "score"
    # These need the admin.
    NOT_RUNNING = "not_running"
    NOBODY = "nobody"
    NO_VALIDATORS = "no_validators"
    MONEY = "money"


@dataclass(frozen=True)
class Wait:
    cause: Cause
    explanation: str
    # Who holds the task, or the first few who may take it.
    people: list[Person] = field(default_factory=list)
    has_more_people: bool = False

    @property
    def needs_admin(self) -> bool:
        return self.cause not in (Cause.HELD, Cause.OPEN, Cause.TURN, Cause.SCORE)


def of(segment: Segment) -> list[Wait]:
    """Empty for a settled segment."""
    if segment.status == SegmentStatus.SCORING:
        late = "" if jobs.runner_is_up() else " The job runner is down, so it will not come until that is restarted."
        return [Wait(Cause.SCORE, f"Waiting for the model's score.{late}")]
    if segment.status in UNSTARTED:
        return [_to_start(segment)]
    tasks = list(segment.tasks.filter(state__in=[TaskState.OPEN, TaskState.HELD]))
    held = segment.leases.filter(task__in=tasks, state=LeaseState.HELD, expires_at__gt=clock.now())
    holders = {lease.task_id: lease for lease in held.select_related("member__user")}
    found = [
        Wait(Cause.HELD, f"A {ANSWERS[lease.role]} is in the hands of", [person(lease.member)])
        for lease in holders.values()
    ]
    if free := [task for task in tasks if task.pk not in holders]:
        found.append(_to_be_taken(segment.campaign, free))
    return found


def _not_running(campaign: Campaign, role: str) -> Wait | None:
    if campaign.status == CampaignStatus.PAUSED:
        return Wait(Cause.NOT_RUNNING, "Waiting for you to resume the campaign.")
    if campaign.status == CampaignStatus.DRAFT or (campaign.status == CampaignStatus.PILOT and role != Role.TRANSLATOR):
        return Wait(Cause.NOT_RUNNING, "Waiting for the launch.")
    return None


def _to_start(segment: Segment) -> Wait:
    campaign = segment.campaign
    if closed := _not_running(campaign, ""):
        return closed
    if not spending.can_finish_another(campaign):
        return Wait(Cause.MONEY, "Waiting for money: what is left would not finish another segment. Raise the budget.")
    if segment.status == SegmentStatus.WAITING:
        if not availability.workers(campaign, Role.TRANSLATOR).exists():
            return Wait(Cause.NOBODY, "The campaign has no translator to count on. Invite one.")
        if shortages.buying_has_stopped(campaign):
            return Wait(Cause.NO_VALIDATORS, NO_VALIDATORS)
    return Wait(
        Cause.TURN, "Waiting for its turn. Work under way comes first, and then segments in the order of import."
    )


def _to_be_taken(campaign: Campaign, tasks: list[Task]) -> Wait:
    """A segment's unanswered tasks all ask one question."""
    role = tasks[0].role
    wanted = f"Waiting for {counted(len(tasks), ANSWERS[role])}"
    if closed := _not_running(campaign, role):
        return closed
    balance, able = budget.balance(campaign), queue.takers_of(tasks[0])
    free, price = balance.total - balance.spent, shortages.for_task(campaign, role)
    if free < price:
        return Wait(Cause.MONEY, f"{wanted}, which the budget cannot pay for. Raise the budget.")
    takers = list(able.select_related("member__user").order_by("-active_at")[: MOST_NAMED + 1])
    is_for_newcomers = not able.filter(status=StandingStatus.TRUSTED).exists()
    if free < price + quiz.price(campaign, role) and is_for_newcomers and shortages.has_examinees(campaign, role):
        return Wait(Cause.MONEY, f"{wanted} from a newcomer, whose quiz the budget cannot pay for. Raise the budget.")
    if not takers:
        remedy = missing_people.remedy_for_nobody(campaign, role)
        return Wait(Cause.NOBODY, f"{wanted}, but no {role} whom the campaign counts on may take it. {remedy}")
    if role == Role.TRANSLATOR and shortages.buying_has_stopped(campaign):
        return Wait(Cause.NO_VALIDATORS, f"{wanted}. {NO_VALIDATORS}")
    if role == Role.TRANSLATOR and len(takers) <= MOST_NAMED and all(map(translator_limits.from_own_work, takers)):
        if not panel.suffice(campaign, panel.validators(campaign), availability.person_of(takers[0].member)):
            return Wait(Cause.NO_VALIDATORS, f"{wanted}. {NO_VALIDATORS}")
        return Wait(Cause.TURN, f"{wanted}. Those who may write it must first have their earlier translations judged.")
    people = [person(standing.member) for standing in takers[:MOST_NAMED]]
    return Wait(Cause.OPEN, f"{wanted}, open to", people, len(takers) > MOST_NAMED)
