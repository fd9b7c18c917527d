"""Workers coming and going on a virtual clock, through the same functions that the pages call."""

import heapq
from collections.abc import Iterator, Sequence
from datetime import timedelta

from lab.simulation.crowd import SimulatedWorker
from marketplace import clock
from marketplace.errors import Refused
from marketplace.models import Campaign, Method
from workflow import campaigns, deciding, jobs, work
from workflow.assignments import Assignment, NoWork, Question, Reason
from workflow.quality import background

# Means, in seconds.
SHIFT, AWAY, IDLE = 30 * 60, 60 * 60, 3 * 60
WORKING = {Question.TRANSLATE: 60, Question.VOTE: 12, Question.BALLOT: 25}
LONGEST_TASK = 10 * 60
# The chance of changing role after a task, of giving up after finding no work, and of leaving with a task in hand.
SWITCH, GIVE_UP, WALK_OFF = 0.1, 0.5, 0.05
JOBS_EVERY, SWEEP_EVERY = timedelta(seconds=30), timedelta(minutes=2)
# The campaign has stalled when nobody has found work for this long.
STALLED_AFTER = timedelta(hours=12)


class Shifts:
    def __init__(self, campaign: Campaign, roles: Sequence[str], time: clock.VirtualClock) -> None:
        self.campaign, self.roles, self.time = campaign, roles, time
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
                    self._sweep()
                jobs.run_waiting()
                yield
                if campaigns.is_finished(self.campaign):
                    return
        jobs.run_waiting()

    def _sweep(self) -> None:
        deciding.revisit_stalled(self.campaign)
        if self.campaign.method == Method.BEST_OF or self.campaign.keep_top_percent < 100:
            jobs.request(background.tend, self.campaign.pk)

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
            task = self._answer(worker, task, goes_on=not is_last and (bool(task.quiz) or chance.random() > SWITCH))
            if is_last:
                return

    def _find_work(self, worker: SimulatedWorker) -> Assignment | None:
        reasons = set()
        for role in worker.chance.sample(self.roles, len(self.roles)):
            offer = work.next_task(worker.user, self.campaign.pk, role)
            if isinstance(offer, Assignment):
                return offer
            reasons.add(offer.reason)
        worker.has_left = reasons == {Reason.SUSPENDED}
        return None

    def _answer(self, worker: SimulatedWorker, task: Assignment, *, goes_on: bool) -> Assignment | None:
        answer = worker.answer(task)
        offer: Assignment | NoWork | None = None
        try:
            if goes_on:
                _receipt, offer = work.submit_and_continue(worker.user, self.campaign.pk, task.role, task.lease, answer)
            else:
                work.submit(worker.user, self.campaign.pk, task.lease, answer)
        except Refused as refusal:
            # Someone who takes up an old lease can be too late, as a person can.
            if refusal.code not in ("task_taken", "budget", "withdrawn"):
                raise
            return None
        self.last_answer_at = self.time.time
        return offer if isinstance(offer, Assignment) else None
