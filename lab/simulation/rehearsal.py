"""One simulated campaign, from the file of pairs to its figures."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from django.db.models import Count, Q, Sum

from lab.simulation.crowd import REFERENCE_CROWD, SimulatedWorker, Skill
from lab.simulation.shifts import Shifts, Turns
from lab.simulation.texts import Pair, Phrasebook
from marketplace import clock, people
from marketplace.amounts import MILLION
from marketplace.models import (
    Campaign,
    GoldAnswer,
    GoldUnit,
    Method,
    PaymentKind,
    Role,
    SegmentStatus,
    StandingStatus,
    User,
)
from ranking.models import Ballot
from translation.models import Translation
from validation.models import Vote
from workflow import campaigns, gold
from workflow.importing.running import import_file

REFERENCE_PRICES = {"translation_price": 10_000, "vote_price": 2_000, "ballot_price": 2_000}
# Simulated workers never sleep, so whoever will come comes sooner.
PATIENCE_HOURS = 3


@dataclass(frozen=True)
class Plan:
    pairs: Sequence[Pair]
    crowd: Sequence[Skill] = REFERENCE_CROWD
    budget: int = 100 * MILLION
    gold_units: int = 50
    # The platform is given the references of this many segments.
    references: int = 0
    source: str = "en"
    target: str = "es"
    seed: int = 0
    is_team: bool = False
    takes_turns: bool = False
    # Any of the campaign's settings.
    settings: Mapping[str, Any] = field(default_factory=dict)


class Rehearsal:
    """Make it and run it inside `clock.virtual()`."""

    def __init__(self, plan: Plan, time: clock.VirtualClock) -> None:
        self.plan, self.started_at = plan, time.time
        self.phrasebook = Phrasebook(plan.pairs, Random(f"{plan.seed}:texts"))
        self.campaign = self._create()
        self.roles = [Role.TRANSLATOR, Role.RANKER if self.campaign.method == Method.BEST_OF else Role.VALIDATOR]
        self.workers = self._hire()
        self.campaign = campaigns.launch(self.campaign)
        self.shifts = (Turns if plan.takes_turns else Shifts)(self.campaign, time)

    def _create(self) -> Campaign:
        plan = self.plan
        settings: dict[str, Any] = {**REFERENCE_PRICES, "patience_hours": PATIENCE_HOURS, **plan.settings}
        campaign = campaigns.create("simulation", plan.source, plan.target, plan.budget, **settings)
        Campaign.objects.filter(pk=campaign.pk).update(seed=str(plan.seed))
        _import(campaign, plan.pairs[plan.gold_units :])
        gold.add(
            campaign,
            (
                gold.pair(pair.source, self.phrasebook.write(pair.source, is_right=number % 2 == 0), number % 2 == 0)
                for number, pair in enumerate(plan.pairs[: plan.gold_units])
            ),
        )
        if campaign.method == Method.BEST_OF:
            gold.add(campaign, (self._control(pair.source) for pair in plan.pairs[: plan.gold_units]))
        if plan.references:
            _import(campaign, plan.pairs[plan.gold_units :][: plan.references], "references")
        return campaign

    def _control(self, source: str) -> GoldUnit:
        good, *poor = (self.phrasebook.write(source, is_right=number == 0) for number in range(4))
        return gold.control(source, good, poor)

    def _hire(self) -> list[SimulatedWorker]:
        # Shuffled, so that the order of joining says nothing about skill.
        skills = Random(f"{self.plan.seed}:crowd").sample(self.plan.crowd, len(self.plan.crowd))
        invitation = people.invite(self.campaign, self.roles, team=self.plan.is_team)
        workers = []
        for number, skill in enumerate(skills, start=1):
            user = User.objects.create(username=f"simulated-{number}")
            people.join(invitation, user, people.Survey(), pseudonym=user.username)
            workers.append(SimulatedWorker(user, skill, self.phrasebook, Random(f"{self.plan.seed}:{number}")))
        return workers

    def run(self) -> Iterator[int]:
        """Yields the number of accepted segments as it goes."""
        for _ in self.shifts.run(self.workers):
            yield self.accepted()

    def accepted(self) -> int:
        """A row that repeats an earlier source is accepted with it."""
        is_accepted = Q(status=SegmentStatus.ACCEPTED) | Q(original__status=SegmentStatus.ACCEPTED)
        return self.campaign.segments.filter(is_accepted).count()

    def figures(self) -> dict[str, Any]:
        campaign = self.campaign
        translations = Translation.objects.filter(segment__campaign=campaign)
        chosen = translations.filter(chosen=True, segment__status=SegmentStatus.ACCEPTED)
        verdicts = [self.phrasebook.is_right(*pair) for pair in chosen.values_list("segment__source", "text")]
        cycles = Counter(chosen.annotate(tries=Count("segment__translations")).values_list("tries", flat=True))
        suspended = campaign.standings.filter(status=StandingStatus.SUSPENDED)
        return {
            "segments": campaign.segments.count(),
            "accepted": self.accepted(),
            "precision": round(sum(verdicts) / max(len(verdicts), 1), 4),
            "translations": translations.count(),
            "votes": Vote.objects.filter(standing__campaign=campaign).count(),
            "ballots": Ballot.objects.filter(standing__campaign=campaign).count(),
            "models": campaign.quality_models.count(),
            "filtered": campaign.standings.filter(filtered=True).count(),
            "gold_answers": GoldAnswer.objects.filter(gold__campaign=campaign).count(),
            "quizzes": campaign.ledger.filter(kind=PaymentKind.QUIZ).aggregate(paid=Sum("amount", default=0))["paid"]
            / MILLION,
            "mean_cycles": round(sum(tries * count for tries, count in cycles.items()) / max(cycles.total(), 1), 3),
            "most_cycles": max(cycles, default=0),
            "stuck": campaign.segments.filter(status=SegmentStatus.STUCK).count(),
            "workers": len(self.workers),
            "suspended": suspended.values("member").distinct().count(),
            "hours": round((self.shifts.last_answer_at - self.started_at).total_seconds() / 3600, 1),
            "spent": campaign.ledger.aggregate(spent=Sum("amount", default=0))["spent"] / MILLION,
            "budget": self.plan.budget / MILLION,
        }


def _import(campaign: Campaign, pairs: Sequence[Pair], kind: str = "segments") -> None:
    """Segments are the sources alone: the platform sees no reference but those that it is meant to have."""
    column = "reference" if kind == "references" else "source"
    with TemporaryDirectory() as folder:
        path = Path(folder, "segments.jsonl")
        path.write_text("".join(json.dumps({"id": pair.id, column: getattr(pair, column)}) + "\n" for pair in pairs))
        import_file(campaign, path, kind)
