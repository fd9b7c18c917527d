"""Finding a worker their next task, or the reason that there is none."""

from dataclasses import replace

from marketplace import budget as budgets
from marketplace import clock, compiled, gold, leases, queue, quiz, regions, segments
from marketplace import standing as records
from marketplace.models import (
    UNSTARTED,
    Budget,
    Campaign,
    CampaignStatus,
    Lease,
    LeaseKind,
    LeaseState,
    Method,
    Role,
    Segment,
    SegmentStatus,
    Standing,
    StandingStatus,
    Task,
    TaskState,
)
from translation import recording
from workflow import circle, deciding, grading
from workflow.assignments import Assignment, NoWork, Reason, show
from workflow.desk import Desk
from workflow.methods import rules_of
from workflow.pay import studies
from workflow.quality import trials


def offer(desk: Desk, role: str, address: str, *, holds_nothing: bool = False) -> Assignment | NoWork:
    held = [] if holds_nothing else leases.held_by(desk.member)
    if not desk.member.from_prolific:
        return _offer(desk, role, address, held)
    study = studies.progress(desk.member, desk.standing(role).role)
    if study.done >= study.tasks:
        return NoWork(desk.campaign, role, Reason.STUDY_DONE, study=study)
    return replace(_offer(desk, role, address, held), study=study)


def _offer(desk: Desk, role: str, address: str, held: list[Lease]) -> Assignment | NoWork:
    standing = desk.standing(role)
    # Work in hand may be finished whatever has changed since.
    for lease in held:
        if lease.role == role and lease.kind in (LeaseKind.TASK, LeaseKind.GOLD):
            return show(lease)

    regions.note_address(desk.member, address)
    if closed := _closed_door(standing):
        if closed.reason == Reason.REGION and standing.active_at:
            Standing.objects.filter(pk=standing.pk).update(active_at=None)
        return closed

    standing.active_at = clock.now()
    outcome = _lease_for(desk, standing, held)
    compiled.save(standing, "active_at", "bookmark", "scanned_at", "leases_taken", "leased_at", "out_of_gold")
    return show(outcome) if isinstance(outcome, Lease) else NoWork(desk.campaign, role, outcome)


def _closed_door(standing: Standing) -> NoWork | None:
    campaign, role = standing.member.campaign, standing.role
    if standing.status == StandingStatus.SUSPENDED:
        return NoWork(campaign, role, Reason.SUSPENDED, standing.suspension)
    if standing.filtered:
        return NoWork(campaign, role, Reason.FILTERED)
    if problem := regions.region_problem(standing.member, role):
        return NoWork(campaign, role, Reason.REGION, problem)
    if campaign.status == CampaignStatus.PAUSED:
        return NoWork(campaign, role, Reason.PAUSED)
    if campaign.status == CampaignStatus.DRAFT or (campaign.status == CampaignStatus.PILOT and role != Role.TRANSLATOR):
        return NoWork(campaign, role, Reason.NOT_LAUNCHED)
    return None


def _lease_for(desk: Desk, standing: Standing, held: list[Lease]) -> Lease | Reason:
    campaign = desk.campaign
    if campaign.status == CampaignStatus.PILOT:
        taken = campaign.leases.filter(state__in=[LeaseState.HELD, LeaseState.ANSWERED])
        if taken.exclude(state=LeaseState.HELD, expires_at__lte=clock.now()).count() >= campaign.pilot_size:
            return Reason.PILOT_FULL
    elif standing.status == StandingStatus.QUIZ and (question := _quiz_question(desk, standing, held)):
        return question
    if circle.has_full_share(standing):
        return Reason.SHARE
    if trials.applies_to(standing):
        keep = _kept_for_work_under_way(campaign, budgets.read(campaign.pk))
        if trial := trials.lease(standing, keep=keep):
            return trial
    place = circle.place_of(standing)
    held_until = place.only_queued_before
    if task := queue.queued_before(standing, held_until) if held_until else _find_task(standing):
        return _lease_task(standing, task, place.gold_share)
    reason = _why_none(campaign, standing.role)
    return Reason.HELD_BACK if held_until and reason == Reason.ALL_TAKEN else reason


def _kept_for_work_under_way(campaign: Campaign, budget: Budget) -> int:
    return budget.under_way * rules_of(campaign).likely_cost(campaign)


def _quiz_question(desk: Desk, standing: Standing, held: list[Lease]) -> Lease | Reason | None:
    """None once the worker has no more quiz to sit."""
    campaign, role = desk.campaign, standing.role
    if not quiz.is_set(campaign, role):
        quiz.abandon(desk.member, role)
        grading.pass_quiz(desk, role, pay=None)
        return None
    if not quiz.leases_in(held, role, LeaseKind.QUIZ) and (pointless := _why_no_quiz(campaign, role)):
        return pointless
    record = records.marks(desk.member, role)
    is_complete = not quiz.questions_left(campaign, record)
    waiting = quiz.leases_in(held, role, LeaseKind.QUESTION)
    unit = None if is_complete or waiting else quiz.choose_question(standing, record)
    standing.out_of_gold = not (is_complete or waiting or unit)
    if standing.out_of_gold:
        return Reason.NO_QUIZ
    if not (pay := quiz.hold_pay(standing, held)):
        return Reason.BUDGET
    if is_complete:
        leases.release(waiting)
        grading.pass_quiz(desk, role, pay)
        return None
    return waiting[0] if waiting else leases.take(standing, LeaseKind.QUESTION, 0, gold=unit)


def _why_no_quiz(campaign: Campaign, role: str) -> Reason | None:
    """A quiz is worth its price, and the worker's time, only if there can be work after it."""
    # Most segments never need a ballot, and `best-of` needs no vote.
    is_seldom_needed = role == Role.RANKER or (role == Role.VALIDATOR and campaign.method == Method.BEST_OF)
    if is_seldom_needed and not campaign.tasks.filter(role=role, state=TaskState.OPEN).exists():
        return _why_none(campaign, role)
    budget = budgets.read(campaign.pk)
    if budget.under_way:
        # The money kept for work under way pays for a quiz only if that work needs another hand.
        is_affordable = budget.left - _kept_for_work_under_way(campaign, budget) >= quiz.price(campaign, role)
        return None if is_affordable or queue.needs_newcomer(campaign, role) else Reason.BUDGET
    if not segments.any_in(campaign, *UNSTARTED):
        return _why_none(campaign, role)
    needed = quiz.price(campaign, role) + rules_of(campaign).least_cost(campaign)
    return None if budget.left >= needed else Reason.BUDGET


def _find_task(standing: Standing) -> Task | None:
    """Work under way comes before new segments, and new segments before a second try at an old one."""
    skims = queue.has_bookmark(standing)
    if not skims:
        leases.release_expired(standing.member.campaign)
    task = (queue.from_bookmark(standing) if skims else queue.from_head(standing)) or _start_segment(standing)
    if not task and skims:
        leases.release_expired(standing.member.campaign)
        task = queue.from_head(standing)
    if not task and standing.role == Role.TRANSLATOR:
        task = queue.second_try(standing)
    return task


def _unstarted_status(role: str) -> SegmentStatus:
    return SegmentStatus.WAITING if role == Role.TRANSLATOR else SegmentStatus.READY


def _next_segment(campaign: Campaign, role: str) -> Segment | None:
    """Calibration segments come first wherever something waits for them: a model, or the translators' ranks."""
    status, is_best_of = _unstarted_status(role), campaign.method == Method.BEST_OF
    segment = None
    if is_best_of or campaign.keep_top_percent < 100:
        segment = segments.lock_first(campaign, status, calibration_only=True)
    segment = segment or segments.lock_first(campaign, status)
    if not segment and is_best_of and role == Role.TRANSLATOR:
        # It may have come with too few translations.
        segment = segments.lock_first(campaign, SegmentStatus.READY)
    return segment


def _start_segment(standing: Standing) -> Task | None:
    campaign = standing.member.campaign
    segment = _next_segment(campaign, standing.role)
    if not segment or not _can_finish_another(campaign):
        return None
    imported = recording.of_segment(segment.pk) if segment.status == SegmentStatus.READY else []
    rules_of(campaign).advance(segment, imported)
    return queue.in_segment(standing, segment)


def _can_finish_another(campaign: Campaign) -> bool:
    budget, rules = budgets.read(campaign.pk), rules_of(campaign)

    def suffices(under_way: int) -> bool:
        return budget.left >= (
            (under_way + 1) * rules.likely_cost(campaign) if under_way else rules.least_cost(campaign)
        )

    if suffices(budget.under_way):
        return True
    # A segment that has only been skipped has cost nothing, and may never be translated.
    free_tasks = campaign.tasks.filter(role=Role.TRANSLATOR, state=TaskState.OPEN, segment__translations=None)
    return suffices(max(budget.under_way - free_tasks.values("segment").distinct().count(), 0))


def _lease_task(standing: Standing, task: Task, gold_share: float) -> Lease | Reason:
    """The task, or gold in its place: gold is bought only while there is real work."""
    campaign, role = standing.member.campaign, standing.role
    is_tested = standing.status == StandingStatus.TRUSTED
    unit = gold.draw(standing, gold_share) if is_tested else None
    price = campaign.price_for(role)
    lease = None
    if role == Role.TRANSLATOR:
        # A translation that cannot be validated is money wasted.
        keep = rules_of(campaign).least_cost(campaign) - price
        if unit:
            with_pair = price + campaign.gold_price_for(role)
            lease = leases.take(standing, LeaseKind.TASK, with_pair, task=task, gold=unit, keep=keep)
        lease = lease or leases.take(standing, LeaseKind.TASK, price, task=task, keep=keep)
    elif unit:
        lease = leases.take(standing, LeaseKind.GOLD, price, gold=unit)
    else:
        lease = leases.take(standing, LeaseKind.TASK, price, task=task)
    standing.bookmark = task.queued_at
    return lease or Reason.BUDGET


def _why_none(campaign: Campaign, role: str) -> Reason:
    is_idle = not budgets.read(campaign.pk).under_way
    # With nothing under way, every role waits for a new segment; otherwise only those who would start one.
    if segments.any_in(campaign, *(UNSTARTED if is_idle else [_unstarted_status(role)])):
        return Reason.ALL_TAKEN if _can_finish_another(campaign) else Reason.BUDGET
    if not is_idle or deciding.is_unsettled(campaign):
        return Reason.ALL_TAKEN
    # Read again, since a segment may just have been started, or decided again.
    return Reason.ALL_TAKEN if budgets.read(campaign.pk).under_way else Reason.FINISHED
