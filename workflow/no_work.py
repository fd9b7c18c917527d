"""Why a worker gets no task, and whether one can still come."""

from dataclasses import replace
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet

from marketplace import availability, clock, compiled, queue, quiz, regions, segments
from marketplace import budget as budgets
from marketplace.models import (
    UNSTARTED,
    Campaign,
    CampaignStatus,
    Lease,
    LeaseState,
    Member,
    Method,
    Role,
    SegmentStatus,
    Standing,
    StandingStatus,
)
from workflow import circle, deciding, panel, spending, starting, translator_limits
from workflow.assignments import NoWork, Reason
from workflow.desk import Desk
from workflow.methods import rules_of

# These depend on how far the campaign has come. With several roles, the earliest here says most.
_OF_THE_MOMENT = (Reason.BUDGET, Reason.NO_VALIDATORS, Reason.AWAITING_VOTES, Reason.HELD_BACK, Reason.ALL_TAKEN)
_MOST_TELLING = (*_OF_THE_MOMENT, Reason.PILOT_FULL)


def closed_door(standing: Standing) -> NoWork | None:
    campaign, role = standing.member.campaign, standing.role
    if standing.status == StandingStatus.SUSPENDED:
        return NoWork(campaign, role, Reason.SUSPENDED, standing.suspension)
    if standing.filtered:
        return NoWork(campaign, role, Reason.FILTERED)
    if problem := regions.region_problem(standing.member, role):
        return NoWork(campaign, role, Reason.REGION, problem)
    if campaign.status == CampaignStatus.PAUSED:
        return NoWork(campaign, role, Reason.PAUSED, may_come=True)
    if campaign.status == CampaignStatus.DRAFT or (campaign.status == CampaignStatus.PILOT and role != Role.TRANSLATOR):
        return NoWork(campaign, role, Reason.NOT_LAUNCHED, may_come=True)
    return None


def explain(desk: Desk, refusals: list[NoWork]) -> NoWork:
    """One answer from those of each role that was tried."""
    # Under cycles a ranker seldom has work, so that role says least.
    is_cycles = desk.campaign.method == Method.CYCLES
    telling = [one for one in refusals if not (is_cycles and one.role == Role.RANKER)] or refusals
    told = min(telling, key=lambda one: (*_MOST_TELLING, one.reason).index(one.reason))
    if told.reason in _OF_THE_MOMENT:
        told = _as_things_stand(desk.member, told)
    untried = (standing for role, standing in desk.standings.items() if all(one.role != role for one in refusals))
    if told.reason != Reason.FINISHED and not told.study and any(map(_has_work, untried)):
        is_vague = told.reason == Reason.NOTHING_LEFT
        return replace(told, reason=Reason.ALL_TAKEN if is_vague else told.reason, other_work=True)
    return told


def _as_things_stand(member: Member, told: NoWork) -> NoWork:
    campaign = member.campaign
    is_idle, has_unstarted = not budgets.read(campaign.pk).under_way, segments.any_in(campaign, *UNSTARTED)
    # The budget is read again, since a segment may just have been started, or decided again.
    if is_idle and not (has_unstarted or deciding.is_unsettled(campaign) or budgets.read(campaign.pk).under_way):
        is_with_admin = segments.any_in(campaign, SegmentStatus.STUCK)
        return replace(told, reason=Reason.NOTHING_LEFT if is_with_admin else Reason.FINISHED)

    can_start = has_unstarted and spending.can_finish_another(campaign)
    author = availability.person_of(member) if told.reason == Reason.AWAITING_VOTES else None
    is_staffed = campaign.method != Method.CYCLES or panel.suffice(campaign, panel.validators(campaign), author)
    # With nothing under way, every role waits for a new segment; otherwise only those who would start one.
    would_start = has_unstarted and (is_idle or segments.any_in(campaign, starting.unstarted_status(told.role)))
    if told.reason == Reason.ALL_TAKEN and would_start and not can_start:
        told = replace(told, reason=Reason.BUDGET)
    others_can_start = can_start and (is_staffed or is_idle) and told.reason in (Reason.ALL_TAKEN, Reason.HELD_BACK)
    if others_can_start and _has_starters(campaign):
        return replace(told, may_come=True)
    if _is_moving(member, is_staffed and told.reason != Reason.NO_VALIDATORS, has_unstarted):
        return replace(told, may_come=True)
    if others_can_start or told.reason in (Reason.BUDGET, Reason.NO_VALIDATORS):
        return told
    is_broke = budgets.read(campaign.pk).left < rules_of(campaign).least_cost(campaign)
    return replace(
        told, reason=Reason.BUDGET if is_broke else Reason.NOTHING_LEFT if is_staffed else Reason.NO_VALIDATORS
    )


def _has_starters(campaign: Campaign) -> bool:
    if availability.people(campaign, Role.TRANSLATOR, 1) or segments.any_in(campaign, SegmentStatus.READY):
        return True
    return availability.expects_more(campaign, Role.TRANSLATOR)


def _is_moving(member: Member, buys_translations: bool, has_unstarted: bool) -> bool:
    """Whether someone can now do something that may lead to a task for this worker."""
    campaign = member.campaign
    # A segment that they have skipped never comes back to them, but it may free the money for a new one.
    skipper = 0 if has_unstarted else member.pk
    if _first_held(campaign.pk, skipper, clock.now()) or segments.any_in(campaign, SegmentStatus.SCORING):
        return True
    roles = (role for role in Role if buys_translations or role != Role.TRANSLATOR)
    if any(queue.any_reachable(campaign, role, skipper) and _can_pay(campaign, role) for role in roles):
        return True
    return deciding.is_unsettled(campaign)


@compiled.select
def _first_held(campaign_id: int, skipper_id: int, now: datetime) -> QuerySet[Lease, int]:
    skipped = Lease.objects.filter(member=skipper_id, segment=OuterRef("segment"), state=LeaseState.SKIPPED)
    held = Lease.objects.filter(~Exists(skipped), campaign=campaign_id, state=LeaseState.HELD, expires_at__gt=now)
    return held.values_list("pk", flat=True)[:1]


def _can_pay(campaign: Campaign, role: str) -> bool:
    price = rules_of(campaign).least_cost(campaign) if role == Role.TRANSLATOR else campaign.price_for(role)
    return budgets.read(campaign.pk).left >= price


def _can_pay_quiz(standing: Standing) -> bool:
    campaign = standing.member.campaign
    return budgets.read(campaign.pk).left >= quiz.price(campaign, standing.role)


def _has_work(standing: Standing) -> bool:
    """As near as can be told without taking a task."""
    if standing.member.leases.filter(role=standing.role, state=LeaseState.HELD, expires_at__gt=clock.now()).exists():
        return True
    is_shut_out = standing.status == StandingStatus.QUIZ and (standing.out_of_gold or not _can_pay_quiz(standing))
    if closed_door(standing) or is_shut_out or not _can_pay(standing.member.campaign, standing.role):
        return False
    if standing.role != Role.TRANSLATOR:
        return bool(queue.from_head(standing))
    if circle.has_full_share(standing) or circle.place_of(standing).only_queued_before:
        return False
    if not (queue.from_head(standing) or starting.could_start(standing) or queue.second_try(standing)):
        return False
    return not (translator_limits.from_own_work(standing) or translator_limits.from_campaign(standing))
