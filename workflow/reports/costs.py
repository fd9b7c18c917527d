"""What a campaign has bought, what finishing will cost, and what its policy has saved."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db.models import Count, Exists, OuterRef, QuerySet, Sum

from marketplace import clock, gold
from marketplace.models import (
    UNDER_WAY,
    Campaign,
    CampaignStatus,
    Lease,
    LeaseKind,
    LeaseState,
    Method,
    Policy,
    Role,
    Segment,
    SegmentStatus,
    StandingStatus,
)
from translation.models import TranslationStatus
from workflow import readiness
from workflow.reports.history import Moment
from workflow.reports.models import Tally
from workflow.reports.progress import Cycle, Progress

# The estimate from the settings counts for as much as this many settled segments.
WEIGHT_OF_ESTIMATE = 10
# Long enough to take in nights, short enough to notice that people have come or gone.
PACE_WINDOW = timedelta(days=3)
LEAST_FOR_A_DATE = 10


@dataclass(frozen=True)
class Purchase:
    """Paid answers of one role. `gold` counts hidden gold, decoys and translators' pairs, and not the quiz."""

    answers: int = 0
    gold: int = 0
    paid: int = 0


@dataclass(frozen=True)
class Forecast:
    """Money in millionths, at today's prices. There is no date while work stands still."""

    per_segment: int
    still_to_spend: int
    final_cost: int
    # Settled segments that the figures rest on; with none, they come from the settings alone.
    evidence: int
    segments_a_day: float
    finish_at: datetime | None


@dataclass(frozen=True)
class Savings:
    """For the work decided so far. `amount` is net of any gold or ballots that `fixed` would not have bought."""

    unit: str
    bought: int
    under_fixed: int
    amount: int


def _by_role(rows: Iterable[tuple[str, str, int, int, int]]) -> dict[str, Purchase]:
    """From rows of a role, a kind of lease, and how many leases, gold units and millionths."""
    bought = dict.fromkeys(Role.values, Purchase())
    for role, kind, count, gold_units, paid in rows:
        if kind in (LeaseKind.TASK, LeaseKind.GOLD):
            so_far, answers = bought[role], count if kind == LeaseKind.TASK else 0
            bought[role] = Purchase(so_far.answers + answers, so_far.gold + gold_units, so_far.paid + paid)
    return bought


def _bought_by(leases: QuerySet[Lease]) -> dict[str, Purchase]:
    answered = leases.filter(state=LeaseState.ANSWERED)
    return _by_role(answered.values_list("role", "kind").annotate(Count("pk"), Count("gold"), Sum("price")))


def _undecided(campaign: Campaign) -> dict[str, Purchase]:
    """The part of the purchases that may still settle a segment under way."""
    under_way = campaign.segments.filter(status__in=UNDER_WAY)
    leases = Lease.objects.filter(segment__in=under_way)
    rejected = TranslationStatus.REJECTED
    return _bought_by(leases.exclude(translation__status=rejected).exclude(vote__translation__status=rejected))


def _settled_by_work(campaign: Campaign) -> QuerySet[Segment]:
    paid_for = Exists(Lease.objects.filter(segment=OuterRef("pk"), state=LeaseState.ANSWERED))
    return campaign.segments.filter(paid_for, status__in=[SegmentStatus.ACCEPTED, SegmentStatus.STUCK])


@dataclass(frozen=True)
class Spending:
    bought: dict[str, Purchase]
    undecided: dict[str, Purchase]
    settled: int
    # The members who have been paid for a translation.
    translators: set[int]

    @classmethod
    def of(cls, campaign: Campaign, work: list[Tally]) -> "Spending":
        bought = _by_role((one.role, one.kind, one.count, one.gold, one.paid) for one in work)
        translators = {one.member_id for one in work if (one.role, one.kind) == (Role.TRANSLATOR, LeaseKind.TASK)}
        return cls(bought, _undecided(campaign), _settled_by_work(campaign).count(), translators)

    def decided(self, role: str) -> int:
        return self.bought[role].answers - self.undecided[role].answers


def _worth(campaign: Campaign, bought: dict[str, Purchase]) -> int:
    """At today's prices."""
    return sum(
        purchase.answers * campaign.price_for(role) + purchase.gold * campaign.gold_price_for(role)
        for role, purchase in bought.items()
    )


def forecast(campaign: Campaign, progress: Progress, spending: Spending, spent: int, history: list[Moment]) -> Forecast:
    """Rejected work on open segments counts as a cost of the settled ones, or the easy ones would set the price."""
    estimate = readiness.estimate(campaign)
    expected = estimate.likely / estimate.segments if estimate.segments else 0
    weight = WEIGHT_OF_ESTIMATE if estimate.segments else 0
    in_hand = _worth(campaign, spending.undecided)
    used = _worth(campaign, spending.bought) - in_hand
    evidence = spending.settled
    if campaign.method == Method.BEST_OF and progress.open:
        cost, count = _calibration(campaign, spending)
        used, evidence = used - cost, evidence - count
    per_segment = (used + weight * expected) / max(evidence + weight, 1)
    still_to_spend = max(round(progress.open * per_segment) - in_hand, 0)
    pace = _segments_a_day(campaign, history) if progress.accepted >= LEAST_FOR_A_DATE else 0
    days = progress.open / pace if pace and campaign.status == CampaignStatus.RUNNING else 0
    finish_at = clock.now() + timedelta(days=days) if 0 < days < 100 * 365 else None
    return Forecast(round(per_segment), still_to_spend, spent + still_to_spend, evidence, pace, finish_at)


def _calibration(campaign: Campaign, spending: Spending) -> tuple[int, int]:
    """The worth and number of settled calibration segments. They are bought in full once, and predict nothing."""
    segments = _settled_by_work(campaign).filter(calibration=True)
    bought = _bought_by(Lease.objects.filter(segment__in=segments))
    if not campaign.rank_every_segment:
        bought[Role.RANKER] = replace(bought[Role.RANKER], gold=spending.bought[Role.RANKER].gold)
    return _worth(campaign, bought), segments.count()


def _segments_a_day(campaign: Campaign, history: list[Moment]) -> float:
    # A pilot and the wait after it say nothing about the pace.
    history = [moment for moment in history if campaign.launched_at and moment.at >= campaign.launched_at]
    if len(history) < 2:
        return 0
    last = history[-1]
    first = next((moment for moment in reversed(history) if last.at - moment.at >= PACE_WINDOW), history[0])
    return (first.segments_left - last.segments_left) / ((last.at - first.at) / timedelta(days=1))


def savings(campaign: Campaign, spending: Spending, funnel: list[Cycle]) -> Savings | None:
    """None under `fixed` itself, and while nothing is decided."""
    if campaign.policy == Policy.FIXED or not spending.settled:
        return None
    if campaign.method == Method.BEST_OF:
        each = min(campaign.max_translations, len(spending.translators))
        bought, under_fixed = spending.decided(Role.TRANSLATOR), spending.settled * each
        labelling = 0 if campaign.rank_every_segment else spending.bought[Role.RANKER].paid
        return Savings(
            "translations", bought, under_fixed, (under_fixed - bought) * campaign.translation_price - labelling
        )
    judged = sum(cycle.decided_by_votes for cycle in funnel)
    bought, under_fixed = spending.decided(Role.VALIDATOR), judged * _votes_under_fixed(campaign, spending)
    usual_gold = round(under_fixed * gold.usual_share(campaign, Role.VALIDATOR))
    extra_gold = max(spending.bought[Role.VALIDATOR].gold - usual_gold, 0)
    return Savings("votes", bought, under_fixed, (under_fixed - bought - extra_gold) * campaign.vote_price)


def _votes_under_fixed(campaign: Campaign, spending: Spending) -> int:
    """In a small team, `fixed` too gets no more votes than there are people besides the translator."""
    trusted = campaign.standings.filter(role=Role.VALIDATOR, status=StandingStatus.TRUSTED)
    in_team = dict(trusted.values_list("member", "member__team")[: campaign.votes_wanted + 1])
    if not any(in_team.values()):
        return campaign.votes_wanted
    also_translates = not spending.translators.isdisjoint(in_team)
    return min(campaign.votes_wanted, max(len(in_team) - also_translates, 1))
