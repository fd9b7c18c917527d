"""Finding a worker their next task."""

from dataclasses import replace
from datetime import timedelta

from marketplace import availability, clock, compiled, leases, queue, regions
from marketplace import standing as records
from marketplace.models import CampaignStatus, Lease, LeaseKind, Role, Standing, StandingStatus, Suspension, Task
from validation import votes
from workflow import circle, grading, hidden_tests, no_work, quizzes, spending, staffing, starting, translator_limits
from workflow.assignments import Assignment, NoWork, Reason, show
from workflow.desk import Desk
from workflow.methods import rules_of
from workflow.pay import studies
from workflow.quality import trials

SEEN_EVERY = timedelta(minutes=1)
_CHANGED_BY_ASKING = (
    *("active_at", "available", "bookmark", "scanned_at"),
    *("leases_taken", "leased_at", "out_of_gold", "second_opinions_from"),
)


def offer(desk: Desk, role: str | None, address: str, *, holds_nothing: bool = False) -> Assignment | NoWork:
    """With no `role`, in whichever of theirs the campaign most needs."""
    held = [] if holds_nothing else leases.held_by(desk.member)
    asked = [desk.standing(role)] if role else circle.most_needed_first(desk)
    asked.sort(key=lambda standing: not _in_hand(standing, held))
    refusals = []
    for tried, standing in enumerate(asked, start=1):
        outcome = _offer_in_study(desk, standing, address, held)
        if isinstance(outcome, Assignment):
            _note_presence(asked[tried:])
            return outcome
        refusals.append(outcome)
    return no_work.explain(desk, refusals)


def _in_hand(standing: Standing, held: list[Lease]) -> Lease | None:
    tasks = (lease for lease in held if lease.kind in (LeaseKind.TASK, LeaseKind.GOLD))
    return next((lease for lease in tasks if lease.role == standing.role), None)


def _note_presence(standings: list[Standing]) -> None:
    """They would have taken these roles too, so they are not absent from them."""
    now = clock.now()
    for standing in standings:
        if standing.active_at and now - standing.active_at > SEEN_EVERY and availability.is_counted_on(standing):
            standing.active_at = now
            compiled.save(standing, "active_at")


def _offer_in_study(desk: Desk, standing: Standing, address: str, held: list[Lease]) -> Assignment | NoWork:
    if not desk.member.from_prolific:
        return _offer(desk, standing, address, held)
    study = studies.progress(desk.member, standing.role)
    if study.done >= study.tasks:
        staffing.stop_counting_on(standing)
        return NoWork(desk.campaign, standing.role, Reason.STUDY_DONE, study=study)
    return replace(_offer(desk, standing, address, held), study=study)


def _offer(desk: Desk, standing: Standing, address: str, held: list[Lease]) -> Assignment | NoWork:
    # Work in hand may be finished whatever has changed since.
    if lease := _in_hand(standing, held):
        return show(lease)
    regions.note_address(desk.member, address)
    if (
        standing.suspension == Suspension.REJECTIONS
        and translator_limits.from_own_work(standing) != Suspension.REJECTIONS
    ):
        records.resume(standing)
    if closed := no_work.closed_door(standing):
        if closed.reason == Reason.REGION and standing.active_at:
            Standing.objects.filter(pk=standing.pk).update(active_at=None)
        return closed

    is_back = not (availability.is_counted_on(standing) and standing.scanned_at)
    standing.active_at = clock.now()
    outcome = _lease_for(desk, standing, held)
    if _is_shut_out(standing, outcome):
        staffing.stop_counting_on(standing)
    elif is_back and staffing.count_on(standing) and not isinstance(outcome, Lease):
        outcome = _lease_for(desk, standing, leases.held_by(desk.member))
    compiled.save(standing, *_CHANGED_BY_ASKING)
    if isinstance(outcome, Lease):
        return show(outcome)
    return NoWork(desk.campaign, standing.role, outcome, standing.suspension)


def _is_shut_out(standing: Standing, outcome: Lease | Reason) -> bool:
    """For a reason of their own, which no other worker's answer will remove."""
    cannot_sit_quiz = outcome == Reason.BUDGET and standing.status == StandingStatus.QUIZ
    return cannot_sit_quiz or outcome in (Reason.SHARE, Reason.NO_QUIZ, Reason.SUSPENDED)


def _lease_for(desk: Desk, standing: Standing, held: list[Lease]) -> Lease | Reason:
    campaign = desk.campaign
    own_work = translator_limits.from_own_work(standing) if standing.role == Role.TRANSLATOR else None
    if isinstance(own_work, Suspension):
        records.suspend(standing, own_work)
        # Most who are stopped never come back to vote. Asking for a vote undoes this.
        for other in desk.standings.values():
            staffing.stop_counting_on(other)
        return Reason.SUSPENDED
    if votes.says_no_to_everything(standing):
        records.suspend(standing, Suspension.NOES)
        grading.follow_change(standing)
        return Reason.SUSPENDED
    is_examined = standing.status == StandingStatus.QUIZ and campaign.status != CampaignStatus.PILOT
    if is_examined and (question := quizzes.next_question(desk, standing, held)):
        return question
    if standing.role == Role.TRANSLATOR:
        if circle.has_full_share(standing):
            return Reason.SHARE
        if hindrance := own_work or translator_limits.from_campaign(standing):
            return hindrance
        if trials.applies_to(standing) and (
            trial := trials.lease(standing, spending.kept_for_work_under_way(campaign))
        ):
            return trial
    place = circle.place_of(standing)
    if place.is_retested and (task := queue.from_head(standing)) and (test := _lease_test(standing, task, 1)):
        return test
    if task := circle.left_to(standing, place) if place.only_queued_before else _find_task(standing):
        return _lease_task(standing, task, place.gold_share)
    return Reason.HELD_BACK if place.only_queued_before else Reason.ALL_TAKEN


def _find_task(standing: Standing) -> Task | None:
    """Work under way comes before new segments, and new segments before a second try at an old one."""
    skims = queue.has_bookmark(standing)
    if not skims:
        leases.release_expired(standing.member.campaign)
    task = (queue.from_bookmark(standing) if skims else queue.from_head(standing)) or starting.start(standing)
    if not task and skims:
        leases.release_expired(standing.member.campaign)
        task = queue.from_head(standing)
    if task:
        return task
    return queue.second_try(standing) if standing.role == Role.TRANSLATOR else staffing.second_opinion(standing)


def _lease_task(standing: Standing, task: Task, gold_share: float) -> Lease | Reason:
    standing.bookmark = task.queued_at
    if standing.role == Role.TRANSLATOR:
        lease = _lease_translation(standing, task, gold_share)
    else:
        price = standing.member.campaign.price_for(standing.role)
        lease = _lease_test(standing, task, gold_share) or leases.take(standing, LeaseKind.TASK, price, task=task)
    return lease or Reason.BUDGET


def _lease_test(standing: Standing, instead_of: Task, share: float) -> Lease | None:
    """Tests are bought only while there is real work, and money to finish it."""
    if not (unit := hidden_tests.draw(standing, share, instead_of)):
        return None
    campaign = standing.member.campaign
    price = campaign.price_for(standing.role)
    return leases.take(standing, LeaseKind.GOLD, price, gold=unit, keep=spending.kept_for_votes(campaign, price))


def _lease_translation(standing: Standing, task: Task, gold_share: float) -> Lease | None:
    campaign = standing.member.campaign
    price = campaign.translation_price
    # A translation that cannot be validated is money wasted.
    keep = rules_of(campaign).least_cost(campaign) - price + spending.kept_for_votes(campaign, price)
    if unit := hidden_tests.draw(standing, gold_share, task):
        with_pair = price + campaign.gold_price_for(standing.role)
        if lease := leases.take(standing, LeaseKind.TASK, with_pair, task=task, gold=unit, keep=keep):
            return lease
    return leases.take(standing, LeaseKind.TASK, price, task=task, keep=keep)
