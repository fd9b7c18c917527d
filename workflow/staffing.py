"""Keeping segments in step with the people who exist, as they come and go."""

from datetime import datetime

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from formats.streams import batches
from marketplace import availability, clock, compiled, queue, segments
from marketplace.models import (
    UNDER_WAY,
    Action,
    Campaign,
    CampaignStatus,
    Lease,
    LeaseState,
    Method,
    Role,
    Segment,
    SegmentStatus,
    Standing,
    Task,
    TaskState,
)
from marketplace.queue import Wanted
from marketplace.transactions import transactional
from translation import recording
from translation.models import TranslationStatus
from workflow import deciding, jobs, panel, patience, spending
from workflow.methods import rules_of

TAKEN_UP_AT_ONCE = 20


def count_on(standing: Standing) -> bool:
    """Someone has come, or come back. True if that may have opened work to them."""
    campaign = standing.member.campaign
    standing.available, standing.scanned_at = True, standing.scanned_at or clock.now()
    compiled.save(standing, "available", "active_at")
    gives_opinions = standing.role == Role.VALIDATOR and _wanting_people(campaign, SegmentStatus.ACCEPTED).exists()
    if gives_opinions:
        standing.second_opinions_from = 0
    return take_up_stuck(campaign) or gives_opinions


def stop_counting_on(standing: Standing) -> None:
    if standing.available:
        standing.available = False
        compiled.save(standing, "available")
        jobs.request(review, standing.campaign_id)


def _wanting_people(campaign: Campaign, status: SegmentStatus) -> QuerySet[Segment]:
    return campaign.segments.filter(wants_people=True, status=status).order_by("pk")


def take_up_stuck(campaign: Campaign) -> bool:
    """Try again what got stuck for lack of people: the first few now, and the rest in a job."""
    stuck = _wanting_people(campaign, SegmentStatus.STUCK)
    first = list(stuck.select_for_update(no_key=True, skip_locked=True)[:TAKEN_UP_AT_ONCE])
    for segment in first:
        segment.campaign = campaign
        rules_of(campaign).advance(segment, recording.of_segment(segment.pk))
    if len(first) == TAKEN_UP_AT_ONCE:
        deciding.decide_again(campaign, stuck.filter(pk__gt=first[-1].pk))
    return bool(first)


def second_opinion(standing: Standing) -> Task | None:
    """Open a segment that was accepted on one vote or by a usual pair, before this validator came.

    One at a time and only as they ask, so that someone who joins and never works takes nothing out of the corpus.
    """
    campaign, member = standing.member.campaign, standing.member
    if standing.second_opinions_from is None or not spending.can_finish_another(campaign):
        return None
    same_voter = Q(member=member) | Q(member__voter=member.voter or 0)
    met = Lease.objects.filter(same_voter, segment=OuterRef("pk")).exclude(state=LeaseState.RELEASED)
    due = _wanting_people(campaign, SegmentStatus.ACCEPTED).filter(~Exists(met), pk__gt=standing.second_opinions_from)
    segment = due.select_for_update(no_key=True, skip_locked=True).first()
    standing.second_opinions_from = segment.pk if segment else None
    if not segment:
        return None
    segment.campaign, chosen = campaign, segment.translations.get(chosen=True)
    recording.conclude(chosen, TranslationStatus.PENDING, "", None)
    segments.move(segment, SegmentStatus.VALIDATING, Wanted(Role.VALIDATOR, chosen.pk, author_id=chosen.member_id))
    return queue.in_segment(standing, segment)


def review(campaign_id: int) -> None:
    """The job that lets segments go on without people who have gone."""
    campaign = Campaign.objects.get(pk=campaign_id)
    if campaign.status != CampaignStatus.RUNNING:
        return
    _pass_over_absent(campaign)
    for some in batches(_held_up(campaign), patience.WRITTEN_AT_ONCE):
        _advance(campaign, some)


def _pass_over_absent(campaign: Campaign) -> None:
    """Once a task has waited out the campaign's patience for people who never came, nothing waits for them again."""
    since = _absent_if_not_seen_since(campaign)
    # Time spent paused or in the pilot is no sign that somebody will not come.
    if not since or campaign.events.filter(action=Action.LAUNCHED, created_at__gt=since).exists():
        return
    for role in Role:
        workers = availability.workers(campaign, role)
        absent, others = workers.filter(active_at__lt=since), workers.filter(active_at__gte=since)
        if absent.exists() and queue.unreachable(campaign, role, others).filter(created_at__lte=since).exists():
            absent.update(available=False)


def _absent_if_not_seen_since(campaign: Campaign) -> datetime | None:
    """Time is measured to the crowd's last visit, so that a weekend makes nobody absent."""
    last_visit = campaign.standings.aggregate(last=Max("active_at"))["last"]
    span = patience.span(campaign)
    return last_visit and max(last_visit - span, clock.now() - patience.LONGEST_ABSENCE * span)


def _held_up(campaign: Campaign) -> list[int]:
    """Segments that may be waiting for someone who is no longer counted on."""
    skipped = Lease.objects.filter(segment=OuterRef("segment"), state=LeaseState.SKIPPED)
    waiting = [campaign.tasks.filter(Exists(skipped), role=Role.TRANSLATOR, state=TaskState.OPEN)]
    roles = [Role.RANKER] if campaign.method == Method.CYCLES else [Role.RANKER, Role.TRANSLATOR]
    # With more people expected, or too few to decide, there is nothing to do but wait.
    waiting += [queue.unreachable(campaign, role) for role in roles if not availability.expects_more(campaign, role)]
    if campaign.method == Method.CYCLES and panel.validators(campaign):
        waiting.append(queue.unreachable(campaign, Role.VALIDATOR))
    return sorted({pk for tasks in waiting for pk in tasks.values_list("segment", flat=True)[: patience.MOST_AT_ONCE]})


@transactional
def _advance(campaign: Campaign, ids: list[int]) -> None:
    for pk in ids:
        if (segment := segments.lock(campaign, pk)).status in UNDER_WAY:
            rules_of(campaign).advance(segment, recording.of_segment(pk))
