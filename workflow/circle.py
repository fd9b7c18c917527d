"""Who may work now: the best first, then a widening circle, and nobody beyond their share of the corpus."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from marketplace import clock, compiled, gold
from marketplace.models import Policy, Role, SegmentStatus, Standing, StandingStatus
from policies import workers
from policies.workers import Estimate
from translation.models import TranslationStatus
from workflow import ratings
from workflow.models import Rating

# Whoever has had no task for this long gets one, so that a poor rating is never final.
NEW_TRIAL_AFTER = timedelta(hours=12)
# Only so many of the best are looked at, so that a lease costs the same in a crowd of any size.
MOST_RIVALS = 20


@dataclass(frozen=True)
class Place:
    """A worker's place in the circle."""

    gold_share: float
    # Set while better workers are at work. Then only tasks that have waited since this time are open to them.
    only_queued_before: datetime | None = None


def place_of(standing: Standing) -> Place:
    """For a standing from a `Desk`."""
    campaign = standing.member.campaign
    usual = gold.usual_share(campaign, standing.role)
    rating = getattr(standing, "rating", None) if campaign.policy == Policy.ADAPTIVE else None
    if not rating:
        return Place(usual)
    own = Estimate(rating.mean, rating.spread, rating.evidence)
    factor = workers.gold_factor(own, gold_tests_the_work=standing.role != Role.TRANSLATOR)
    # More gold must not crowd out the real work.
    share = min(usual * factor, max(usual, 0.5))
    wait = _wait(standing, own)
    return Place(share, clock.now() - wait if wait else None)


def _wait(standing: Standing, own: Estimate) -> timedelta | None:
    """How long work is kept from them.

    Only those who have lately *taken* a task count as at work. Merely asking is not enough, or a better worker
    who may take nothing would hold everyone up.
    """
    campaign, now = standing.member.campaign, clock.now()
    head_start, bar = timedelta(minutes=campaign.head_start_minutes), workers.clearly_better_above(own)
    is_due_a_trial = not standing.leased_at or now - standing.leased_at > NEW_TRIAL_AFTER
    if not head_start or is_due_a_trial or standing.top_rating <= bar:  # type: ignore[attr-defined]
        return None
    for mean, leased_at in _at_work_above(campaign.pk, bar, now - head_start, role=standing.role):
        wait = head_start * workers.wait_behind(mean, own)
        if now - leased_at < wait:
            return wait
    return None


@compiled.select
def _at_work_above(campaign_id: int, bar: float, since: datetime, *, role: str) -> QuerySet[Rating, Any]:
    better = ratings.best_first(campaign_id, role).filter(mean__gt=bar, standing__status=StandingStatus.TRUSTED)
    at_work = better.filter(standing__leased_at__gt=since, standing__filtered=False)
    return at_work.values_list("mean", "standing__leased_at")[:MOST_RIVALS]


def has_full_share(standing: Standing) -> bool:
    """Whether they have reached the admin's cap, rounded up so that the last segment is not left to nobody."""
    campaign = standing.member.campaign
    if standing.role != Role.TRANSLATOR or campaign.max_share_percent == 100:
        return False
    written = standing.member.translations.exclude(status=TranslationStatus.REJECTED).count()
    corpus_needed = written * 100 // campaign.max_share_percent + 1
    # Counting would read every segment; this reads only as many as it takes.
    return bool(written) and not campaign.segments.exclude(status=SegmentStatus.COPY)[corpus_needed - 1 :].exists()
