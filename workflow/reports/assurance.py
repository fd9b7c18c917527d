"""The grounds for trusting a campaign's result, for an admin who cannot read it."""

from dataclasses import dataclass

from django.db.models import Count, Q

from marketplace.models import GOLD_FOR_ROLE, Campaign, StandingStatus
from workflow.trust.agreement import Agreement, agreement
from workflow.trust.audits import Precision, precision


@dataclass(frozen=True)
class Assurance:
    precision: Precision | None
    agreement: Agreement | None
    # Of the workers who are trusted now, with decoys.
    gold_accuracy: float | None
    trusted: int
    suspended: int


def assurance(campaign: Campaign) -> Assurance:
    trusted, suspended = Q(status=StandingStatus.TRUSTED), Q(status=StandingStatus.SUSPENDED)
    people = campaign.standings.aggregate(
        trusted=Count("member", filter=trusted, distinct=True),
        suspended=Count("member", filter=suspended, distinct=True),
    )
    rows = campaign.standings.filter(trusted).values_list("member", "role", "gold_right", "gold_answered")
    # Roles that share their gold share one record of it.
    records = {(member, GOLD_FOR_ROLE[role]): (right, answered) for member, role, right, answered in rows}.values()
    asked = sum(answered for _right, answered in records)
    accuracy = sum(right for right, _answered in records) / asked if asked else None
    return Assurance(precision(campaign), agreement(campaign), accuracy, **people)
