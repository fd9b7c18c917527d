"""Who may work now: the best first, then a widening circle, and nobody beyond their share of the corpus."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import F, QuerySet

from marketplace import availability, clock, compiled, gold, queue
from marketplace.models import Method, Policy, Role, SegmentStatus, Standing, StandingStatus, Task
from policies import workers
from policies.votes.adaptive import MOST_VOTES
from policies.workers import Estimate, Leniency
from translation.models import TranslationStatus
from workflow import ratings
from workflow.desk import Desk
from workflow.models import Rating

# Whoever has had no task for this long gets one, so that a poor rating is never final.
NEW_TRIAL_AFTER = timedelta(hours=12)
# Only so many of the best are looked at, so that a lease costs the same in a crowd of any size.
MOST_RIVALS = 20
SMALL_CROWD = 8
# With more segments under way, everyone judges first: some votes can come from nobody else, and ratings need them.
MOST_AHEAD, MOST_AHEAD_IN_TEAM = 30, 150


@dataclass(frozen=True)
class Place:
    """A worker's place in the circle."""

    gold_share: float
    # Set while better workers are at work. Then only tasks that have waited since this time are open to them.
    only_queued_before: datetime | None = None
    # Those better workers are so few that a task may be barred to them all.
    has_few_rivals: bool = False
    # There is a doubt about them that only more answers can settle. Tests do that at no risk to the corpus.
    is_retested: bool = False


def place_of(standing: Standing) -> Place:
    """For a standing from a `Desk`."""
    campaign = standing.member.campaign
    usual = gold.usual_share(campaign, standing.role)
    if not (own := _estimate(standing)):
        return Place(usual)
    is_judged_by_votes = standing.role == Role.TRANSLATOR and campaign.method == Method.CYCLES
    factor = workers.gold_factor(own, gold_tests_the_work=standing.role != Role.TRANSLATOR)
    if is_judged_by_votes and own.evidence:
        # A translator's pair tests their voting, and by now the votes on their work say far more.
        factor = 0
    # More gold must not crowd out the real work.
    share = min(usual * factor, max(usual, 0.5))
    if standing.member.team:
        return Place(share)
    waits = _waits(standing, own)
    is_testable = bool(usual) and standing.role == Role.VALIDATOR
    is_retested = is_testable and workers.needs_retesting(own, is_held_back=bool(waits))
    # Among three validators, each translation needs both of the others.
    few = 3 if standing.role == Role.VALIDATOR else SMALL_CROWD if is_judged_by_votes and workers.is_fair(own) else 0
    if not waits or (few and len(availability.people(campaign, standing.role, few + 1)) <= few):
        return Place(share, is_retested=is_retested)
    return Place(share, clock.now() - max(waits), len(waits) <= MOST_VOTES, is_retested)


def most_needed_first(desk: Desk) -> list[Standing]:
    """Judging comes first, since it finishes what has been paid for. The best translators leave it to the rest."""
    order = [Role.RANKER, Role.VALIDATOR, Role.TRANSLATOR]
    standings = sorted(desk.standings.values(), key=lambda standing: order.index(Role(standing.role)))
    return standings[::-1] if len(standings) > 1 and _translates_first(desk) else standings


def _translates_first(desk: Desk) -> bool:
    campaign, standing = desk.campaign, desk.standings.get(Role.TRANSLATOR)
    if not (standing and (own := _estimate(standing)) and own.evidence >= workers.TRIAL):
        return False
    is_among_best = standing.top_rating <= workers.TRANSLATORS.clearly_better_above(own)  # type: ignore[attr-defined]
    if not is_among_best or campaign.budget.under_way > (MOST_AHEAD_IN_TEAM if desk.member.team else MOST_AHEAD):
        return False
    others = _translators_below(campaign.pk, own.mean, availability.lately(campaign))
    return any(workers.TRANSLATORS.wait_behind(own.mean, Estimate(*other)) for other in others)


@compiled.select
def _translators_below(campaign_id: int, mean: float, since: datetime) -> QuerySet[Rating, Any]:
    """The weakest of those who could validate instead."""
    validators = availability.counted_on(campaign_id, Role.VALIDATOR, since).values("member")
    lower = ratings.best_first(campaign_id, Role.TRANSLATOR).filter(mean__lt=mean, standing__member__in=validators)
    return lower.reverse().values_list("mean", "spread", "evidence")[:MOST_RIVALS]


def _estimate(standing: Standing) -> Estimate | None:
    rating = getattr(standing, "rating", None) if standing.member.campaign.policy == Policy.ADAPTIVE else None
    return rating and Estimate(rating.mean, rating.spread, rating.evidence)


def left_to(standing: Standing, place: Place) -> Task | None:
    """For someone who is held back: what the better workers have left for a while, or may not take."""
    own = _estimate(standing)
    assert own and place.only_queued_before
    task = queue.queued_before(standing, place.only_queued_before)
    if task or not place.has_few_rivals:
        return task
    better = (*_bars(standing.role, own), place.only_queued_before)
    return compiled.first(_first_left(standing.campaign_id, standing.member_id, *better, **queue.asker_of(standing)))


@compiled.select
def _first_left(
    campaign_id: int, member_id: int, bar: float, own: float, since: datetime, **asker: Any
) -> QuerySet[Task]:
    rivals = Standing.objects.filter(pk__in=_better_at_work(campaign_id, bar, own, since, asker["role"]).values("pk"))
    return queue.left_by(rivals, campaign_id, member_id, **asker)


def _waits(standing: Standing, own: Estimate) -> list[timedelta]:
    """How long work is kept from them, for each better worker at work.

    Only those who have lately *taken* a task count as at work. Merely asking is not enough, or a better worker
    who may take nothing would hold everyone up.
    """
    campaign, role, now = standing.member.campaign, standing.role, clock.now()
    head_start, (bar, own_mark) = timedelta(minutes=campaign.head_start_minutes), _bars(role, own)
    is_due_a_trial = not standing.leased_at or now - standing.leased_at > NEW_TRIAL_AFTER
    if not head_start or is_due_a_trial or standing.top_rating <= bar:  # type: ignore[attr-defined]
        return []
    rivals = _rivals(campaign.pk, bar, own_mark, now - head_start, role=role)
    waits = ((head_start * _leniency(role).wait_behind(mean, own), now - leased_at) for mean, leased_at in rivals)
    return [wait for wait, idle in waits if idle < wait]


def _leniency(role: str) -> Leniency:
    return workers.TRANSLATORS if role == Role.TRANSLATOR else workers.JUDGES


def _bars(role: str, own: Estimate) -> tuple[float, float]:
    """What a better worker's rating must pass: as it is, and with their own doubt counted in the same way.

    Without the second, two whom we know little of could each be kept waiting for the other.
    """
    return _leniency(role).clearly_better_above(own), own.mean + _leniency(role).optimism * own.spread + 1e-9


def _better_at_work(campaign_id: int, bar: float, own: float, since: datetime, role: str) -> QuerySet[Rating]:
    rated = ratings.best_first(campaign_id, role).alias(mark=F("mean") + _leniency(role).optimism * F("spread"))
    better = rated.filter(mean__gt=bar, mark__gt=own, standing__status=StandingStatus.TRUSTED)
    return better.filter(standing__leased_at__gt=since, standing__filtered=False, standing__available=True)


@compiled.select
def _rivals(campaign_id: int, bar: float, own: float, since: datetime, *, role: str) -> QuerySet[Rating, Any]:
    return _better_at_work(campaign_id, bar, own, since, role).values_list("mean", "standing__leased_at")[:MOST_RIVALS]


def has_full_share(standing: Standing) -> bool:
    """Whether they have reached the admin's cap, rounded up so that the last segment is not left to nobody."""
    campaign = standing.member.campaign
    if standing.role != Role.TRANSLATOR or campaign.max_share_percent == 100:
        return False
    written = standing.member.translations.exclude(status=TranslationStatus.REJECTED).count()
    corpus_needed = written * 100 // campaign.max_share_percent + 1
    # Counting would read every segment; this reads only as many as it takes.
    return bool(written) and not campaign.segments.exclude(status=SegmentStatus.COPY)[corpus_needed - 1 :].exists()
