"""What the adaptive policy may still spend on second, third and fourth translations."""

from dataclasses import dataclass

from marketplace import gold
from marketplace.models import Budget, Campaign, Role, Segment, TaskState
from policies.translations.deciding import Funds
from workflow.quality import state


@dataclass
class Tally:
    """What a few decisions add to the campaign's running counts."""

    settled: int = 0
    priced: int = 0
    extra: int = 0

    def count(self, segment: Segment, candidates: int, *, buys_more: bool) -> None:
        """Call it before the decision is stored."""
        last = segment.decisions.order_by("pk").values_list("candidates", "buys_more").last()
        was_ordered = last == (candidates, True)
        self.extra += buys_more - was_ordered
        if not buys_more:
            self.settled += 1
            # A segment that was bought in full before any decision neither adds to the allowance nor draws on it.
            self.priced += candidates == 1 or (last is not None and last[1])


def of(campaign: Campaign) -> Funds:
    counts = state.of(campaign)
    open_segments = max(counts.open_segments, 1)
    return Funds.planned(
        segments=open_segments + counts.priced_segments,
        open_segments=open_segments,
        extra_bought=counts.extra_translations,
        per_item=campaign.per_item,
        affordable=_affordable(campaign, open_segments),
    )


def _affordable(campaign: Campaign, open_segments: int) -> float:
    """Translations that the budget can pay for beyond the tasks on offer and a first for each unstarted segment."""
    if not campaign.translation_price:
        return float("inf")
    budget, price = Budget.objects.get(pk=campaign.pk), float(campaign.translation_price)
    if gold.active(campaign, Role.TRANSLATOR).exists():
        price += gold.usual_share(campaign, Role.TRANSLATOR) * campaign.gold_price_for(Role.TRANSLATOR)
    on_offer = campaign.tasks.filter(state=TaskState.OPEN)
    for_ballots = on_offer.filter(role=Role.RANKER).count() * campaign.ballot_price
    promised = on_offer.filter(role=Role.TRANSLATOR).count() + max(open_segments - budget.under_way, 0)
    return (budget.left - for_ballots) / price - promised
