"""What a campaign lacks before launch, and what it is likely to cost."""

from collections import Counter
from dataclasses import dataclass
from math import ceil

from marketplace import availability, gold, quiz
from marketplace.amounts import format_money
from marketplace.availability import Person
from marketplace.models import UNDER_WAY, UNSTARTED, Budget, Campaign, Method, Role, StandingStatus
from validation.votes import NO, YES
from workflow import ballots, panel
from workflow.best_of import planning
from workflow.methods import rules_of
from workflow.reports.concern import counted

LEAST_RIGHT_SHARE = 0.3
# At a share of 1% each.
MOST_NEEDED = 100


@dataclass(frozen=True)
class Gap:
    code: str
    message: str
    blocks_launch: bool = False


@dataclass(frozen=True)
class Estimate:
    """For the segments not yet settled, with gold and quizzes, in millionths."""

    segments: int
    least: int
    likely: int


def estimate(campaign: Campaign) -> Estimate:
    count = campaign.segments.filter(status__in=[*UNSTARTED, *UNDER_WAY]).count()
    rules = rules_of(campaign)
    examinees = campaign.standings.filter(status=StandingStatus.QUIZ).values("member").distinct().count()
    quizzes = examinees * quiz.price(campaign, Role.VALIDATOR)
    with_gold = 1 + gold.usual_share(campaign, Role.VALIDATOR)
    calibrating = planning.extra_cost(campaign, count) if campaign.method == Method.BEST_OF else 0
    return Estimate(
        segments=count,
        least=count * rules.least_cost(campaign) + calibrating + quizzes,
        likely=round(count * rules.likely_cost(campaign) * with_gold) + calibrating + quizzes,
    )


def gaps(campaign: Campaign) -> list[Gap]:
    found = [*_segment_gaps(campaign), *_gold_gaps(campaign), *people_gaps(campaign), *_money_gaps(campaign)]
    return sorted(found, key=lambda gap: not gap.blocks_launch)


def _segment_gaps(campaign: Campaign) -> list[Gap]:
    return [] if campaign.segments.exists() else [Gap("no_segments", "Import the sentences to translate.", True)]


def _gold_gaps(campaign: Campaign) -> list[Gap]:
    if campaign.method == Method.BEST_OF:
        return [Gap(code, message) for code, message in planning.advice(campaign).items()]
    # Decoys need no admin, so gold is never required. What there is should not teach that one answer is safe.
    answers = Counter(gold.active(campaign, Role.VALIDATOR).values_list("answer", flat=True))
    if answers[YES] < LEAST_RIGHT_SHARE * answers.total():
        have = f"There are {answers[YES]} right and {answers[NO]} wrong translations in the gold."
        return [Gap("unbalanced_gold", f"{have} The platform makes wrong ones itself, so right ones help most.")]
    return []


def people_gaps(campaign: Campaign) -> list[Gap]:
    """Before the launch nobody has had reason to ask for work, so all who have joined count."""
    since = availability.lately(campaign) if campaign.launched_at else campaign.created_at
    joined = {role: availability.people_since(campaign, role, since, MOST_NEEDED) for role in Role}
    translators = joined[Role.TRANSLATOR]
    needed = max(ceil(100 / campaign.max_share_percent), _fewest_translators(campaign))
    found = []
    if len(translators) < needed:
        message = f"These settings need at least {counted(needed, 'translator')}, and you have {len(translators)}."
        found.append(Gap("too_few_translators", message))
    if campaign.method == Method.CYCLES:
        return found + _validator_gaps(campaign, joined[Role.VALIDATOR], translators)
    if planning.needs_rankers(campaign) and ballots.expects_rankers(campaign) and not joined[Role.RANKER]:
        found.append(Gap("too_few_rankers", "No ranker has joined. A ranker judges what others have translated."))
    return found


def _fewest_translators(campaign: Campaign) -> int:
    """Best-of makes do with those there are, but needs two to have a choice."""
    return 1 if campaign.method == Method.CYCLES else min(campaign.max_translations, 2)


def _validator_gaps(campaign: Campaign, validators: list[Person], translators: list[Person]) -> list[Gap]:
    authors: list[Person | None] = [*translators] or [None]
    if all(panel.suffice(campaign, validators, author) for author in authors):
        return []
    message = (
        f"Besides its translator, a translation needs one person from your team or "
        f"{counted(panel.fewest_votes(campaign), 'stranger')} to validate it, and you have "
        f"{counted(len(validators), 'validator')}. Until more come, only the first few translations are bought."
    )
    return [Gap("too_few_validators", message)]


def _money_gaps(campaign: Campaign) -> list[Gap]:
    left, likely = Budget.objects.get(pk=campaign.pk).left, estimate(campaign).likely
    if left >= likely:
        return []
    cost, have = (format_money(amount, campaign.currency, exact=False) for amount in (likely, left))
    return [
        Gap("small_budget", f"Finishing is likely to cost {cost}, and {have} is left. Work stops when it is spent.")
    ]
