"""What needs the admin now, each with its remedy."""

from collections.abc import Callable, Iterable

from marketplace.models import Campaign
from workflow.pay import checks as pay_checks
from workflow.quality import status as model_status
from workflow.reports import hindrances
from workflow.reports.concern import Concern, Level
from workflow.reports.overview import Overview, overview
from workflow.trust import concerns as trust

# Concerns that other parts of the platform know about. Each makes a fixed number of quick queries.
SOURCES: list[Callable[[Campaign], Iterable[Concern]]] = [
    trust.concerns,
    model_status.concerns,
    pay_checks.concerns,
]


def concerns(campaign: Campaign, figures: Overview | None = None) -> list[Concern]:
    """Most urgent first. Pass the overview if it is at hand."""
    found = list(hindrances.of_work(campaign, figures or overview(campaign)))
    found += [concern for source in SOURCES for concern in source(campaign)]
    return sorted(found, key=lambda concern: list(Level).index(concern.level))
