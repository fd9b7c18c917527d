"""What keeps a translator from another translation: their own recent work, or the want of anyone to check it."""

from math import ceil
from typing import Any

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
    campaign = standing.member.campaign
    since = standing.restored_at or campaign.created_at
    latest = [facts for written_at, *facts in _latest(standing.member_id) if written_at >= since]
    statuses = [status for status, _checks, _is_open in latest]
    is_proven = bool(standing.restored_at) or TranslationStatus.ACCEPTED in statuses or len(latest) == LATEST
    are_junk = [junk.is_junk(checks) and status != TranslationStatus.ACCEPTED for status, checks, _is_open in latest]
    are_rejected = [status == TranslationStatus.REJECTED for status in statuses if status != TranslationStatus.PENDING]
    # Once the admin has looked and let them go on, the checks may simply be wrong about this language.
    if not standing.restored_at and junk.ends_in_run(are_junk, junk.JUNK_RUN[is_proven]):
        return Suspension.CHECKS
    if junk.ends_in_run(are_rejected, junk.REJECTED_RUN[is_proven]):
        return Suspension.REJECTIONS
    if is_proven or campaign.method != Method.CYCLES or campaign.status == CampaignStatus.PILOT:
        return None
    on_trust = sum(status == TranslationStatus.REJECTED or is_open for status, _checks, is_open in latest)
    return Reason.AWAITING_VOTES if on_trust >= ON_TRUST else None


@compiled.select
def _latest(member_id: int) -> QuerySet[Translation, Any]:
    """Each one's time, status and failed checks, and whether its segment is still being validated."""
    rows = recording.latest_by(member_id).annotate(is_open=Q(segment__status=SegmentStatus.VALIDATING))
    return rows.values_list("created_at", "status", "failed_checks", "is_open")[:LATEST]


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
