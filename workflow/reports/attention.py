"""What needs the admin now, each with its remedy."""

from collections.abc import Callable, Iterable

from marketplace.models import Campaign
from workflow.reports.concern import Concern, Level

# Concerns that other parts of the platform know about. Each makes a fixed number of quick queries.
SOURCES: list[Callable[[Campaign], Iterable[Concern]]] = []


def concerns(campaign: Campaign) -> list[Concern]:
    found = [concern for source in SOURCES for concern in source(campaign)]
    return sorted(found, key=lambda concern: list(Level).index(concern.level))
