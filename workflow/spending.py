"""What must stay in the budget, so that whatever is bought can be finished."""

from marketplace import budget as budgets
from marketplace.models import Campaign, LeaseKind, LeaseState, Method, Role, SegmentStatus, TaskState
from workflow import cycles
from workflow.methods import rules_of


def kept_for_work_under_way(campaign: Campaign) -> int:
    return budgets.read(campaign.pk).under_way * rules_of(campaign).likely_cost(campaign)


def can_finish_another(campaign: Campaign) -> bool:
    budget, rules = budgets.read(campaign.pk), rules_of(campaign)

    def suffices(under_way: int) -> bool:
        return budget.left >= (
            (under_way + 1) * rules.likely_cost(campaign) if under_way else rules.least_cost(campaign)
        )

    if suffices(budget.under_way):
        return True
    # A segment that has only been skipped has cost nothing, and may never be translated.
    free_tasks = campaign.tasks.filter(role=Role.TRANSLATOR, state=TaskState.OPEN, segment__translations=None)
    return suffices(max(budget.under_way - free_tasks.values("segment").distinct().count(), 0))


def kept_for_votes(campaign: Campaign, price: int) -> int:
    """For the translations that are written or being written, when something else is to be bought at `price`."""
    if campaign.method != Method.CYCLES:
        return 0
    # As of the start of this transaction, which is near enough while there is money to spare.
    budget, each = campaign.budget, cycles.votes_to_keep(campaign) * campaign.vote_price
    if budget.left >= price + campaign.translation_price + (budget.under_way + 2) * each:
        return 0
    return awaiting_votes(campaign) * each


def awaiting_votes(campaign: Campaign, most: int | None = None) -> int:
    """Translations that are being validated or written. Counting stops at about `most`."""
    writing = campaign.leases.filter(state=LeaseState.HELD, role=Role.TRANSLATOR, kind=LeaseKind.TASK)
    return campaign.segments.filter(status=SegmentStatus.VALIDATING)[:most].count() + writing.count()
