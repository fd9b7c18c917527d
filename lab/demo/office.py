"""Simulated co-workers who keep the demo moving while it is served."""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random

from django.db import close_old_connections
from django.db.models import QuerySet

from lab.demo import cast, texts
from lab.simulation.crowd import SimulatedWorker
from marketplace import clock
from marketplace.errors import Refused
from marketplace.models import Campaign, Role, SegmentStatus, StandingStatus
from translation.models import Translation, TranslationStatus
from workflow import work
from workflow.assignments import Assignment, Question

logger = logging.getLogger(__name__)

TICK_SECONDS = 1.5
WORKING_SECONDS = {Question.TRANSLATE: (20, 40), Question.VOTE: (4, 8), Question.BALLOT: (10, 20)}
# The chance, at each tick, that somebody checks a translation that the visitor is not waiting for.
LEISURELY = 0.05
# The co-workers leave the visitor this much to validate and to translate.
KEPT_TO_VALIDATE, KEPT_TO_TRANSLATE = 4, 15


@dataclass(frozen=True)
class InHand:
    task: Assignment
    ready_at: datetime


class Office:
    def __init__(self, campaign: Campaign, chance: Random) -> None:
        self.campaign, self.chance = campaign, chance
        self.workers = cast.played(cast.COWORKERS, chance)
        self.busy: dict[SimulatedWorker, InHand] = {}

    def run_forever(self) -> None:
        while True:
            time.sleep(TICK_SECONDS)
            try:
                self.tick()
            except Exception:  # the visitor may change anything about the campaign, and the rest must go on
                logger.exception("The simulated co-workers were interrupted.")
                close_old_connections()
                time.sleep(10 * TICK_SECONDS)

    def tick(self) -> None:
        for worker in [worker for worker, in_hand in self.busy.items() if in_hand.ready_at <= clock.now()]:
            self._finish(worker, self.busy.pop(worker).task)
        if self._visitors_waiting().exists():
            self._start(Role.VALIDATOR, how_many=3)
        elif self.chance.random() < LEISURELY:
            self._start(Role.VALIDATOR)
        if self._needs_translations():
            self._start(Role.TRANSLATOR)

    def _visitors_waiting(self) -> QuerySet[Translation]:
        pending = Translation.objects.filter(segment__campaign=self.campaign, status=TranslationStatus.PENDING)
        return pending.exclude(member__user__username__in=cast.COWORKERS)

    def _needs_translations(self) -> bool:
        segments = self.campaign.segments
        coming = sum(in_hand.task.role == Role.TRANSLATOR for in_hand in self.busy.values())
        return (
            coming + segments.filter(status=SegmentStatus.VALIDATING).count() < KEPT_TO_VALIDATE
            and segments.filter(status=SegmentStatus.WAITING).count() > KEPT_TO_TRANSLATE
        )

    def _start(self, role: str, how_many: int = 1) -> None:
        able = self.campaign.standings.filter(role=role).exclude(status=StandingStatus.SUSPENDED)
        user_ids = set(able.values_list("member__user", flat=True))
        free = [worker for worker in self.workers if worker not in self.busy and worker.user.pk in user_ids]
        for worker in self.chance.sample(free, min(how_many, len(free))):
            task = work.next_task(worker.user, self.campaign.pk, role)
            if isinstance(task, Assignment):
                takes = timedelta(seconds=self.chance.uniform(*WORKING_SECONDS[task.question]))
                self.busy[worker] = InHand(task, clock.now() + takes)

    def _finish(self, worker: SimulatedWorker, task: Assignment) -> None:
        # They can be too late, as a person can.
        with suppress(Refused):
            if texts.is_known(task.source):
                # A slip on the visitor's own sentence would look like a fault in the platform.
                is_visitors = self._visitors_waiting().filter(text__in=task.candidates).exists()
                answer = (replace(worker, skill=cast.FLAWLESS) if is_visitors else worker).answer(task)
                work.submit(worker.user, self.campaign.pk, task.lease, answer)
            else:
                work.skip(worker.user, self.campaign.pk, task.lease)
