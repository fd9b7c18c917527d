"""Workers coming and going on a virtual clock, through the same functions that the pages call."""

import heapq
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import cycle

from lab.simulation.crowd import SimulatedWorker
from marketplace import clock
from marketplace.errors import Refused
from marketplace.models import Campaign
from workflow import campaigns, jobs, sweep, work
from workflow.assignments import Assignment, NoWork, Question, Reason

# Means, in seconds.
SHIFT, AWAY, IDLE = 30 * 60, 60 * 60, 3 * 60
WORKING = {Question.TRANSLATE: 60, Question.VOTE: 12, Question.BALLOT: 25}
LONGEST_TASK = 10 * 60
# The chance of giving up after finding no work, and of leaving with a task in hand.
GIVE_UP, WALK_OFF = 0.5, 0.05
JOBS_EVERY, SWEEP_EVERY = timedelta(seconds=30), timedelta(minutes=2)
# The campaign has stalled when nobody has found work for this long.
STALLED_AFTER = timedelta(hours=12)
# So quick that waiting for a timeout never gets a campaign any further.
TASKS_A_TURN, SECONDS_A_TASK = (10, 40), 1


class Shifts:
    def __init__(self, campaign: Campaign, time: clock.VirtualClock, role: str | None = None) -> None:
        """With no `role`, the workers press Work."""
        self.campaign, self.role, self.time = campaign, role, time
        self.last_answer_at = time.time

    def run(self, workers: Sequence[SimulatedWorker]) -> Iterator[None]:
        """Work until the campaign is finished or stalls. Yields each time that the jobs have run."""
        lives = [self._life(worker) for worker in workers]
        due = [(self.time.time, number) for number in range(len(lives))]
        jobs_due_at = sweep_due_at = self.time.time
        while due and self.time.time - self.last_answer_at < STALLED_AFTER:
            self.time.time, number = heapq.heappop(due)
            if (pause := next(lives[number], None)) is not None:
                heapq.heappush(due, (self.time.time + timedelta(seconds=pause), number))
            if self.time.time >= jobs_due_at:
                jobs_due_at = self.time.time + JOBS_EVERY
                if self.time.time >= sweep_due_at:
                    sweep_due_at = self.time.time + SWEEP_EVERY
                    sweep.look_for_work_due()
                jobs.run_waiting()
                yield
                if campaigns.needs_no_workers(self.campaign):
                    return
        jobs.run_waiting()

    def _life(self, worker: SimulatedWorker) -> Iterator[float]:
        """Yields the seconds until the worker next acts."""
        if worker.chance.random() < AWAY / (AWAY + SHIFT):
            yield worker.chance.expovariate(1 / AWAY)
        while not worker.has_left:
            yield from self._shift(worker)
            # The longer there has been no work, the more seldom they look.
            yield worker.chance.expovariate(1 / AWAY) + (self.time.time - self.last_answer_at).total_seconds() / 2

    def _shift(self, worker: SimulatedWorker) -> Iterator[float]:
        chance = worker.chance
        ends_at = self.time.time + timedelta(seconds=chance.expovariate(1 / SHIFT))
        task = None
        while not worker.has_left:
            if not (task := task or self._find_work(worker)):
                if chance.random() < GIVE_UP:
                    return
                yield chance.expovariate(1 / IDLE)
                continue
            yield min(chance.expovariate(1 / WORKING[task.question]), LONGEST_TASK)
            is_last = self.time.time >= ends_at
            if is_last and chance.random() < WALK_OFF:
                return
            task = self._answer(worker, task, goes_on=not is_last)
            if is_last:
                return

    def _find_work(self, worker: SimulatedWorker) -> Assignment | None:
        offer = work.next_task(worker.user, self.campaign.pk, self.role)
        if isinstance(offer, Assignment):
            return offer
        worker.has_left = offer.reason == Reason.SUSPENDED
        return None

    def _answer(self, worker: SimulatedWorker, task: Assignment, *, goes_on: bool) -> Assignment | None:
        answer = worker.answer(task)
        offer: Assignment | NoWork | None = None
        try:
            if goes_on:
                _receipt, offer = work.submit_and_continue(worker.user, self.campaign.pk, self.role, task.lease, answer)
            else:
                work.submit(worker.user, self.campaign.pk, task.lease, answer)
        except Refused as refusal:
            # Someone who takes up an old lease can be too late, as a person can.
            if refusal.code not in ("task_taken", "budget", "withdrawn"):
                raise
            return None
        self.last_answer_at = self.time.time
        return offer if isinstance(offer, Assignment) else None


class Turns(Shifts):
    """Workers who never overlap: each in turn does what they can of a sitting's work, and closes the page."""

    def run(self, workers: Sequence[SimulatedWorker]) -> Iterator[None]:
        idle_turns = 0
        for worker in cycle(workers):
            answered_at, task = self.last_answer_at, self._find_work(worker)
            for left in reversed(range(worker.chance.randint(*TASKS_A_TURN))):
                if not task:
                    break
                self.time.advance(timedelta(seconds=SECONDS_A_TASK))
                task = self._answer(worker, task, goes_on=bool(left))
                jobs.run_waiting()
            self.time.advance(timedelta(seconds=SECONDS_A_TASK))
            sweep.look_for_work_due()
            jobs.run_waiting()
            yield
            idle_turns = idle_turns + 1 if self.last_answer_at == answered_at else 0
            if idle_turns > len(workers) or campaigns.needs_no_workers(self.campaign):
                return
