"""Finding gold whose known answer may be wrong: from its miss rate, and from workers who contest it."""

from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet

from marketplace import clock, events
from marketplace.errors import Refused
from marketplace.models import Action, Campaign, GoldAnswer, GoldState, GoldUnit, User
from marketplace.transactions import transactional
from validation.statistics import wilson
from workflow import gold


@dataclass(frozen=True)
class UnitHealth:
    unit: GoldUnit
    answers: int
    misses: int

    @property
    def miss_rate(self) -> float:
        return self.misses / self.answers

    @property
    def is_suspect(self) -> bool:
        """Missed more often than guessing would explain, in a crowd of which half may guess."""
        return self.answers >= 5 and wilson(self.misses, self.answers)[0] > 0.4


def unit_health(campaign: Campaign) -> list[UnitHealth]:
    """Active units that have been missed, those most surely too hard first."""
    answers = GoldAnswer.objects.filter(gold__campaign=campaign, gold__state=GoldState.ACTIVE)
    tallies = answers.values("gold").annotate(all=Count("pk"), misses=Count("pk", ~Q(given=F("gold__answer"))))
    missed = {row["gold"]: (row["all"], row["misses"]) for row in tallies.filter(misses__gt=0)}
    health = [UnitHealth(unit, *missed[pk]) for pk, unit in GoldUnit.objects.in_bulk(missed).items()]
    return sorted(health, key=lambda one: -wilson(one.misses, one.answers)[0])


def open_contests(campaign: Campaign) -> QuerySet[GoldAnswer]:
    contested = GoldAnswer.objects.filter(gold__campaign=campaign, contested_at__isnull=False, contest_closed_at=None)
    return contested.select_related("gold", "member__user").order_by("contested_at")


@transactional
def decide_contest(answer: GoldAnswer, verdict: str, actor: User | None = None) -> None:
    """Make the worker's answer the known one ("correct"), "retire" the unit, or "dismiss" the contest."""
    unit = answer.gold
    if not open_contests(unit.campaign).filter(pk=answer.pk).update(contest_closed_at=clock.now()):
        raise Refused("not_contested", "This contest has already been decided.")
    if verdict == "correct":
        # The old reason argued for the other answer.
        gold.correct(unit, answer.given, "", actor)
    elif verdict == "retire":
        gold.retire(unit, actor)
    elif verdict == "dismiss":
        events.log(unit.campaign, Action.CONTEST_DISMISSED, actor, member=answer.member, gold=unit.pk)
    else:
        raise Refused("bad_verdict", "The verdict must be correct, retire or dismiss.")
