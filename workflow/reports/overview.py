"""A campaign at a glance: how far along it is, and what it will cost."""

from dataclasses import dataclass
from datetime import datetime

from marketplace import budget, clock
from marketplace.budget import Balance
from marketplace.models import Campaign
from workflow.reports import costs, tallies
from workflow.reports.costs import Forecast, Purchase, Savings
from workflow.reports.history import Moment, burn_down
from workflow.reports.pay import median_hourly_rate
from workflow.reports.progress import Cycle, Progress, funnel, progress


@dataclass(frozen=True)
class Overview:
    at: datetime
    progress: Progress
    balance: Balance
    purchases: dict[str, Purchase]
    forecast: Forecast
    savings: Savings | None
    funnel: list[Cycle]
    burn_down: list[Moment]
    median_hourly_rate: int | None

    @property
    def other_spending(self) -> int:
        """Quizzes and bonuses."""
        return max(self.balance.spent - sum(purchase.paid for purchase in self.purchases.values()), 0)

    @property
    def shortfall(self) -> int:
        return max(self.forecast.final_cost - self.balance.total, 0)


def overview(campaign: Campaign) -> Overview:
    counts, balance, work = progress(campaign), budget.balance(campaign), tallies.of(campaign.members.all())
    spending, history, cycles = costs.Spending.of(campaign, work), burn_down(campaign, counts), funnel(campaign)
    return Overview(
        at=clock.now(),
        progress=counts,
        balance=balance,
        purchases=spending.bought,
        forecast=costs.forecast(campaign, counts, spending, balance.spent, history),
        savings=costs.savings(campaign, spending, cycles),
        funnel=cycles,
        burn_down=history,
        median_hourly_rate=median_hourly_rate(work),
    )
