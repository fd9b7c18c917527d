"""What keeps a translator from another translation: their own recent work, or the want of anyone to check it."""

from datetime import datetime
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from marketplace import availability, clock, compiled
from marketplace.availability import Person
from marketplace.models import (
    Campaign,
    CampaignStatus,
    LeaseKind,
    LeaseState,
    Method,
    Role,
    SegmentStatus,
    Standing,
    StandingStatus,
    Suspension,
)
from translation import junk, recording
from translation.models import Translation, TranslationStatus
from workflow import panel, spending
from workflow.assignments import Reason

# So many translations are bought on trust: from each stranger until one is accepted, and in all while there are too
# few validators, so that the first person to come has something to do and the next something to check.
ON_TRUST = 10
# Each accepted translation lets a stranger have as many more waiting, and from this many on there is no limit.
WELL_PROVEN = 10
LATEST = junk.REJECTED_RUN[True] + ON_TRUST


def from_campaign(standing: Standing) -> Reason | None:
    campaign = standing.member.campaign
    if campaign.status == CampaignStatus.PILOT:
        return _in_pilot(standing)
    if campaign.method != Method.CYCLES:
        return None
    if lacks_validators(campaign, availability.person_of(standing.member)):
        return Reason.NO_VALIDATORS
    is_untested = standing.status == StandingStatus.QUIZ
    if is_untested and spending.awaiting_votes(campaign, campaign.pilot_size) >= campaign.pilot_size:
        return Reason.AWAITING_VOTES
    return None


def lacks_validators(campaign: Campaign, author: Person | None) -> bool:
    """Whether too few could check this translator's work, and as much has been bought on trust as may be."""
    if panel.suffice(campaign, panel.validators(campaign), author):
        return False
    is_expected = author and author.is_team and availability.places_unfilled(campaign, Role.VALIDATOR)
    most = campaign.pilot_size if is_expected else ON_TRUST
    return spending.awaiting_votes(campaign, most) >= most


def from_own_work(standing: Standing) -> Suspension | Reason | None:
    """What a stranger's latest translations call for: that they be stopped, or wait until those have been judged."""
    if standing.member.team:
        return None
    campaign, latest = standing.member.campaign, _latest(standing.member_id)
    is_plainly_going_well = sum(row.is_open for row in latest) < 2 * ON_TRUST and any(
        row.status == TranslationStatus.ACCEPTED for row in latest
    )
    accepted = WELL_PROVEN if is_plainly_going_well else len(_accepted(standing.member_id))
    since = standing.restored_at or campaign.created_at
    marks = [(row.status, row.failed_checks) for row in latest if row.created_at >= since]
    if run := junk.run_of(marks, bool(accepted), heeds_checks=not standing.checks_overruled):
        return Suspension(run.cause)
    if accepted == WELL_PROVEN or campaign.method != Method.CYCLES or campaign.status == CampaignStatus.PILOT:
        return None
    if accepted:
        most = ON_TRUST * (1 + accepted)
        on_trust = sum(_with_state(standing.member_id).values_list("is_open", flat=True)[: 2 * most])
    else:
        most = ON_TRUST
        on_trust = sum(row.is_open for row in latest) + sum(status == TranslationStatus.REJECTED for status, _ in marks)
    return Reason.AWAITING_VOTES if on_trust >= most else None


class _Written(NamedTuple):
    created_at: datetime
    status: str
    failed_checks: list[str]
    is_open: bool


def _with_state(member_id: int) -> QuerySet[Any]:
    is_open = Q(status=TranslationStatus.PENDING, segment__status=SegmentStatus.VALIDATING)
    return recording.latest_by(member_id).annotate(is_open=is_open)


def _latest(member_id: int) -> list[_Written]:
    return list(map(_Written._make, _latest_rows(member_id)))


@compiled.select
def _latest_rows(member_id: int) -> QuerySet[Translation, Any]:
    return _with_state(member_id).values_list(*_Written._fields)[:LATEST]


@compiled.select
def _accepted(member_id: int) -> QuerySet[Translation, int]:
    accepted = recording.latest_by(member_id).filter(status=TranslationStatus.ACCEPTED)
    return accepted.values_list("pk", flat=True)[:WELL_PROVEN]


def _in_pilot(standing: Standing) -> Reason | None:
    """The pilot is shared evenly among the translators who have joined or been invited by name."""
    campaign = standing.member.campaign
    is_taken = Q(state=LeaseState.ANSWERED) | Q(state=LeaseState.HELD, expires_at__gt=clock.now())
    authors = list(campaign.leases.filter(is_taken, kind=LeaseKind.TASK).values_list("member", flat=True))
    joined = campaign.standings.filter(role=Role.TRANSLATOR, available=True, active_at__isnull=False)
    sharers = joined.exclude(status=StandingStatus.SUSPENDED).count()
    share = ceil(campaign.pilot_size / max(sharers + availability.places_unfilled(campaign, Role.TRANSLATOR), 1))
    is_over = len(authors) >= campaign.pilot_size or authors.count(standing.member_id) >= share
    return Reason.PILOT_FULL if is_over else None
