"""The grounds for trusting a campaign's result, for an admin who cannot read it."""

from dataclasses import dataclass

from django.db.models import Count, F, Q

from marketplace.models import Campaign, GoldAnswer, GoldState, StandingStatus
from workflow.trust.agreement import Agreement, agreement
from workflow.trust.audits import Precision, precision


@dataclass(frozen=True)
class Assurance:
    precision: Precision | None
    agreement: Agreement | None
    # Of the workers who are trusted now.
    gold_accuracy: float | None
    trusted: int
    suspended: int


def assurance(campaign: Campaign) -> Assurance:
    trusted, suspended = Q(status=StandingStatus.TRUSTED), Q(status=StandingStatus.SUSPENDED)
    people = campaign.standings.aggregate(
        trusted=Count("member", filter=trusted, distinct=True),
        suspended=Count("member", filter=suspended, distinct=True),
    )
    answers = GoldAnswer.objects.filter(member__in=campaign.standings.filter(trusted).values("member"))
    marks = answers.exclude(gold__state=GoldState.RETIRED).aggregate(
        all=Count("pk"), right=Count("pk", filter=Q(given=F("gold__answer")))
    )
    accuracy = marks["right"] / marks["all"] if marks["all"] else None
    return Assurance(precision(campaign), agreement(campaign), accuracy, **people)
