"""Whether work lacks money or validators, as the worker's loop would find. It changes nothing."""

from dataclasses import dataclass

from marketplace import availability, queue, quiz, segments
from marketplace.availability import Person
from marketplace.models import UNSTARTED, Campaign, Method, Role, StandingStatus, TaskState
from workflow import spending, starting, translator_limits
from workflow.methods import rules_of

# Translators differ only in whether they are validators too, and where validators are too few, few are.
MOST_ASKED = 6


@dataclass(frozen=True)
class Need:
    """What must be left in the budget for a piece of work to be handed out, in millionths."""

    amount: int
    is_for_quiz: bool = False


def for_task(campaign: Campaign, role: str) -> int:
    """A translation is bought only with the money to check it, and those before it."""
    if role != Role.TRANSLATOR:
        return campaign.price_for(role)
    return rules_of(campaign).least_cost(campaign) + spending.kept_for_votes(campaign, campaign.translation_price)


def needs(campaign: Campaign, free: int) -> list[Need]:
    """One for each role that has work waiting. `free` is what has not been spent."""
    found = []
    for role in Role:
        has_tasks = campaign.tasks.filter(role=role, state=TaskState.OPEN).exists()
        starts = role != Role.RANKER and segments.any_in(campaign, starting.unstarted_status(role))
        if has_tasks or starts:
            amount = for_task(campaign, role if has_tasks else Role.TRANSLATOR)
            with_quiz = amount + quiz.price(campaign, role)
            needs_quiz = free < with_quiz and _takes_a_quiz(campaign, role)
            found.append(Need(with_quiz if needs_quiz else amount, needs_quiz))
    return found


def has_examinees(campaign: Campaign, role: str) -> bool:
    examinees = campaign.standings.filter(role=role, status=StandingStatus.QUIZ, member__user__isnull=False)
    return quiz.is_set(campaign, role) and examinees.exists()


def _takes_a_quiz(campaign: Campaign, role: str) -> bool:
    """Whether some of the role's work is left to people who have yet to pass it."""
    if not has_examinees(campaign, role):
        return False
    trusted = availability.workers(campaign, role).filter(status=StandingStatus.TRUSTED)
    return not trusted.exists() or queue.unreachable(campaign, role, trusted).exists()


def cannot_start_more(campaign: Campaign) -> bool:
    return segments.any_in(campaign, *UNSTARTED) and not spending.can_finish_another(campaign)


def buying_has_stopped(campaign: Campaign) -> bool:
    """Whether no translator gets another task until there are more validators."""
    if campaign.method != Method.CYCLES:
        return False
    authors: list[Person | None] = [*availability.people(campaign, Role.TRANSLATOR, MOST_ASKED)] or [None]
    return all(translator_limits.lacks_validators(campaign, author) for author in authors)
