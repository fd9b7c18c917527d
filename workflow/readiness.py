"""What a campaign lacks before launch, and what it is likely to cost."""

from collections import Counter
from dataclasses import dataclass
from math import ceil

from marketplace import gold, quiz
from marketplace.amounts import format_money
from marketplace.models import UNDER_WAY, UNSTARTED, Budget, Campaign, Method, Role, StandingStatus
from validation.votes import NO, YES
from workflow import ballots, cycles
from workflow.best_of import planning
from workflow.methods import rules_of
from workflow.reports.concern import counted

# The paper used about this many.
ADVISED_GOLD = 50
# Below this share for either answer, giving the other one always would pass a quiz.
LEAST_GOLD_SHARE = 0.3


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
    answers = Counter(gold.active(campaign, Role.VALIDATOR).values_list("answer", flat=True))
    total, fewest = answers.total(), min(answers[YES], answers[NO])
    have = f"There are {answers[YES]} right and {answers[NO]} wrong translations in the gold."
    half_a_quiz = campaign.quiz_size // 2
    if total < campaign.quiz_size:
        return [Gap("too_little_gold", f"The quiz needs {campaign.quiz_size} gold units, and you have {total}.", True)]
    if fewest < half_a_quiz:
        return [Gap("unbalanced_gold", f"{have} A balanced quiz needs {half_a_quiz} of each.", True)]
    found = []
    if total < ADVISED_GOLD:
        found.append(
            Gap("too_little_gold", f"Workers will soon have seen all {total} gold units; aim for {ADVISED_GOLD}.")
        )
    if fewest < LEAST_GOLD_SHARE * total:
        found.append(Gap("unbalanced_gold", f"{have} Aim for as many of each."))
    return found + _pilot_gaps(campaign)


def _pilot_gaps(campaign: Campaign) -> list[Gap]:
    """Nobody is asked gold that was made from a segment they have met."""
    if campaign.launched_at:
        return []
    pioneers = campaign.standings.filter(status=StandingStatus.QUIZ, leases_taken__gt=0)
    if all(sum(map(len, gold.unseen_by_answer(one).values())) >= campaign.quiz_size for one in pioneers):
        return []
    message = "A pilot translator wrote so much of the gold that too little is left for their quiz."
    return [Gap("too_little_gold", f"{message} Add other gold, or trust them by hand on their page.")]


def people_needed(campaign: Campaign) -> dict[Role, int]:
    if campaign.method == Method.CYCLES:
        return {Role.TRANSLATOR: 1, Role.VALIDATOR: cycles.fewest_votes(campaign)}
    needed = {Role.TRANSLATOR: campaign.max_translations}
    if planning.needs_rankers(campaign) and ballots.expects_rankers(campaign):
        needed[Role.RANKER] = campaign.ballots_wanted
    return needed


def people_gaps(campaign: Campaign) -> list[Gap]:
    able = campaign.standings.exclude(status=StandingStatus.SUSPENDED)
    translators = set(able.filter(role=Role.TRANSLATOR).values_list("member", flat=True))
    found = []
    for role, needed in people_needed(campaign).items():
        joined = set(able.filter(role=role).values_list("member", flat=True))
        # Nobody judges their own translation.
        authors = campaign.max_translations if role == Role.RANKER else 1
        needed += min(len(joined & translators), authors) if role != Role.TRANSLATOR else 0
        if role == Role.TRANSLATOR:
            needed = max(needed, ceil(100 / campaign.max_share_percent))
        if len(joined) < needed:
            message = f"These settings need at least {counted(needed, role)}, and you have {len(joined)}."
            found.append(Gap(f"too_few_{role}s", message))
    return found


def _money_gaps(campaign: Campaign) -> list[Gap]:
    left, likely = Budget.objects.get(pk=campaign.pk).left, estimate(campaign).likely
    if left >= likely:
        return []
    cost, have = (format_money(amount, campaign.currency, exact=False) for amount in (likely, left))
    return [
        Gap("small_budget", f"Finishing is likely to cost {cost}, and {have} is left. Work stops when it is spent.")
    ]
