from collections import Counter
from dataclasses import dataclass

from marketplace.models import Campaign, StandingStatus
from validation import statistics
from validation.models import Vote
from workflow.reports.tallies import latest_leases

LATEST_ANSWERS = 10_000


@dataclass(frozen=True)
class Agreement:
    """Among trusted validators' recent votes: how often two agree, and Krippendorff's alpha."""

    translations: int
    observed: float
    alpha: float | None


def agreement(campaign: Campaign) -> Agreement | None:
    votes = Vote.objects.filter(lease__in=latest_leases(campaign, LATEST_ANSWERS))
    cast = Counter(votes.filter(standing__status=StandingStatus.TRUSTED).values_list("translation", "is_yes"))
    tallies = [(cast[pk, True], cast[pk, False]) for pk in {pk for pk, _ in cast}]
    tallies = [(yes, no) for yes, no in tallies if yes + no > 1]
    return Agreement(len(tallies), *statistics.agreement(tallies)) if tallies else None
