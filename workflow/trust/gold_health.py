"""Gold whose known answer may be wrong: finding it by its miss rate and workers' contests, and mending it."""

from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet

from marketplace import clock, events, flags
from marketplace.errors import Refused
from marketplace.models import Action, Campaign, GoldAnswer, GoldKind, GoldState, GoldUnit, User
from marketplace.transactions import transactional
from validation.statistics import wilson
from workflow import gold
from workflow.trust import proposals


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
    answers = GoldAnswer.objects.filter(gold__in=campaign.gold_units.curated().filter(state=GoldState.ACTIVE))
    tallies = answers.values("gold").annotate(all=Count("pk"), misses=Count("pk", ~Q(given=F("gold__answer"))))
    missed = {row["gold"]: (row["all"], row["misses"]) for row in tallies.filter(misses__gt=0)}
    health = [UnitHealth(unit, *missed[pk]) for pk, unit in GoldUnit.objects.in_bulk(missed).items()]
    return sorted(health, key=lambda one: -wilson(one.misses, one.answers)[0])


def open_contests(campaign: Campaign) -> QuerySet[GoldAnswer]:
    contested = GoldAnswer.objects.filter(gold__campaign=campaign, contested_at__isnull=False, contest_closed_at=None)
    return contested.select_related("gold", "member__user").order_by("contested_at")


@transactional
def correct(unit: GoldUnit, answer: str, reason: str, actor: User | None = None) -> None:
    """The admin's answer to any doubt about a unit. It also puts a proposed or retired unit to use."""
    if GoldUnit.objects.filter(pk=unit.pk, was_proposed=True).exclude(state=GoldState.ACTIVE).exists():
        proposals.settle_shown_references(unit.campaign, [unit], actor)
    gold.correct(unit, answer, reason, actor)
    flags.close_on_gold(unit, actor)


@transactional
def retire(unit: GoldUnit, actor: User | None = None) -> None:
    gold.retire(unit, actor)
    flags.close_on_gold(unit, actor)


@transactional
def decide_contest(answer: GoldAnswer, verdict: str, actor: User | None = None) -> None:
    """Make the worker's answer the known one ("correct"), "retire" the unit, or "dismiss" the contest."""
    unit = answer.gold
    if not open_contests(unit.campaign).filter(pk=answer.pk).update(contest_closed_at=clock.now()):
        raise Refused("not_contested", "This contest has already been decided.")
    if verdict == "correct" and unit.kind == GoldKind.GENERATED:
        # Nobody else is asked it, and a decoy must not become a right answer.
        retire(unit, actor)
    elif verdict == "correct":
        # The old reason argued for the other answer.
        correct(unit, answer.given, "", actor)
    elif verdict == "retire":
        retire(unit, actor)
    elif verdict == "dismiss":
        events.log(unit.campaign, Action.CONTEST_DISMISSED, actor, member=answer.member, gold=unit.pk)
    else:
        raise Refused("bad_verdict", "The verdict must be correct, retire or dismiss.")
