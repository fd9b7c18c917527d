"""Workers and links that the admin should look at. Each function reads only the latest answers or people."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, QuerySet

from marketplace import clock
from marketplace import standing as records
from marketplace.models import (
    GOLD_FOR_ROLE,
    Campaign,
    GoldAnswer,
    GoldState,
    Invitation,
    Member,
    Role,
    Standing,
    StandingStatus,
    Suspension,
)
from marketplace.standing import Mark
from policies.votes.chance import Validator
from translation import junk
from translation.models import Translation, TranslationStatus
from validation.votes import COMPARED_RUN
from workflow.reports.tallies import latest_leases
from workflow.reports.workers import STOPPED

LATEST_ANSWERS, LATEST_STANDINGS = 10_000, 2_000
# A rating from fewer answers is mostly the starting belief.
LEAST_RATED = 20
QUIZZES_READ, FAILED_RUN, QUIZZES_MATTER_FOR = 10, 4, timedelta(days=7)


class Written(NamedTuple):
    created_at: datetime
    status: str
    failed_checks: list[str]


@dataclass(frozen=True)
class FailedQuizzes:
    link: Invitation
    failed: int
    sat: int


def stopped(campaign: Campaign) -> QuerySet[Member]:
    """Strangers whose translating waits for the admin's word."""
    standings = campaign.standings.filter(suspension__in=STOPPED)
    return campaign.members.filter(pk__in=standings.values("member"), user__isnull=False)


def saying_only_no(campaign: Campaign) -> QuerySet[Standing]:
    running = campaign.standings.filter(noes_running__gte=COMPARED_RUN, member__user__isnull=False)
    return running.filter(suspension__in=["", Suspension.NOES])


def sharing_a_browser(campaign: Campaign) -> QuerySet[Member]:
    """Those who can still work, and have another such account."""
    working = Standing.objects.filter(member=OuterRef("pk")).exclude(status=StandingStatus.SUSPENDED)
    members = campaign.members.filter(Exists(working), voter__isnull=False, user__isnull=False)
    repeated = members.values("voter").annotate(accounts=Count("pk")).filter(accounts__gt=1)
    return members.filter(voter__in=repeated.values("voter"))


def team_troubles(campaign: Campaign) -> dict[int, list[str]]:
    """By member id, what would have stopped a stranger."""
    team = campaign.standings.filter(member__team=True, member__user__isnull=False, status=StandingStatus.TRUSTED)
    if not (standings := list(team.select_related("member__campaign", "rating").order_by("pk"))):
        return {}
    marks, written = _latest_marks(campaign), _latest_translations(campaign)
    found: dict[int, list[str]] = defaultdict(list)
    for standing in standings:
        own = (
            _on_tests(standing, marks[standing.member_id, GOLD_FOR_ROLE[standing.role]]),
            _as_validator(standing) if standing.role == Role.VALIDATOR else "",
            _as_translator(standing, written[standing.member_id]) if standing.role == Role.TRANSLATOR else "",
        )
        found[standing.member_id] += [one for one in own if one and one not in found[standing.member_id]]
    return {member: troubles for member, troubles in found.items() if troubles}


def _latest_marks(campaign: Campaign) -> dict[tuple[int, str], list[Mark]]:
    answers = GoldAnswer.objects.filter(lease__in=latest_leases(campaign, LATEST_ANSWERS))
    rows = answers.exclude(gold__state=GoldState.RETIRED).order_by("pk")
    marks = defaultdict(list)
    for member, role, known, given, at in rows.values_list(
        "member", "lease__role", "gold__answer", "given", "created_at"
    ):
        marks[member, str(GOLD_FOR_ROLE[role])].append(Mark(known, given == known, False, at))
    return marks


def _latest_translations(campaign: Campaign) -> dict[int, list[Written]]:
    """Each author's latest first."""
    rows = Translation.objects.filter(lease__in=latest_leases(campaign, LATEST_ANSWERS)).order_by("-pk")
    written = defaultdict(list)
    for member, *facts in rows.values_list("member", *Written._fields):
        written[member].append(Written(*facts))
    return written


def _on_tests(standing: Standing, marks: list[Mark]) -> str:
    if not records.is_careless(standing, marks):
        return ""
    return f"They missed {sum(not mark.is_right for mark in marks):,} of their last {len(marks):,} test questions."


def _as_validator(standing: Standing) -> str:
    rating = getattr(standing, "rating", None)
    if not rating or rating.evidence < LEAST_RATED or rating.on_good is None or rating.on_bad is None:
        return ""
    return "" if Validator(rating.on_good, rating.on_bad).is_telling else "Their votes are little better than chance."


def _as_translator(standing: Standing, written: list[Written]) -> str:
    latest = [one for one in written if not standing.restored_at or one.created_at > standing.restored_at]
    is_proven = any(one.status == TranslationStatus.ACCEPTED for one in latest)
    if not (run := junk.run_of([(one.status, one.failed_checks) for one in latest], is_proven, heeds_checks=True)):
        return ""
    if run.cause == Suspension.CHECKS:
        return f"Their last {run.length} translations failed the text checks."
    return f"The last {run.length} of their translations to be judged were rejected."


def failed_quizzes(campaign: Campaign) -> list[FailedQuizzes]:
    """Open links whose latest quizzes were mostly failed, several in a row, as when one person collects answers."""
    latest = campaign.standings.order_by("-pk").values("pk")[:LATEST_STANDINGS]
    recent = Standing.objects.filter(pk__in=latest, member__joined_at__gte=clock.now() - QUIZZES_MATTER_FOR)
    examined = recent.filter(member__team=False).exclude(status=StandingStatus.QUIZ).order_by("-member")
    outcomes: dict[int | None, dict[int, bool]] = defaultdict(dict)
    for link_id, member, cause in examined.values_list("member__invitation", "member", "suspension"):
        outcomes[link_id][member] = outcomes[link_id].get(member, False) or cause == Suspension.QUIZ
    found = []
    for link in campaign.invitations.open().filter(team=False, study=None).order_by("pk"):
        are_failed = list(outcomes[link.pk].values())[:QUIZZES_READ]
        longest = max((len(list(run)) for is_failed, run in groupby(are_failed) if is_failed), default=0)
        # A few places bound the harm, so the admin who has given them is not asked again.
        is_bounded = link.places is not None and link.places - link.uses <= QUIZZES_READ
        if longest >= FAILED_RUN and 2 * sum(are_failed) > len(are_failed) and not is_bounded:
            found.append(FailedQuizzes(link, sum(are_failed), len(are_failed)))
    return found
