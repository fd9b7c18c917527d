"""Random small crowds, with the clock all but stopped.

Whenever nobody gets work, each open segment must wait for someone who can really take it, or be on the admin's list,
and little may have been bought in vain.
"""

from datetime import timedelta
from random import Random

import pytest
from django.db import transaction

from lab.simulation.crowd import SimulatedWorker, Skill
from lab.simulation.texts import Phrasebook
from marketplace import clock, funding, people
from marketplace.models import UNDER_WAY, UNSTARTED, Campaign, Role, Segment, SegmentStatus, User
from marketplace.text import fingerprint
from tests.lab.pairs import make_pairs
from tests.world import PAPER_PRICES
from workflow import campaigns, jobs, sweep, work
from workflow.assignments import Assignment, Reason
from workflow.audit import faults
from workflow.reports import attention, waits
from workflow.translator_limits import ON_TRUST

pytestmark = [pytest.mark.sqlite, pytest.mark.django_db]
HOLDING_UP = ("too_few_workers", "unreachable", "budget", "stopped")


class Crowd:
    def __init__(self, seed, time):
        self.chance = chance = Random(seed)
        self.time, self.pairs = time, make_pairs(480)[:: 480 // chance.choice([3, 8, 16])]
        self.phrasebook = Phrasebook(self.pairs, chance)
        method = chance.choice(["cycles", "cycles", "best-of"])
        settings = {"method": method, "policy": chance.choice(["adaptive", "adaptive", "fixed"]), "quiz_size": 4}
        budget = chance.choice([10**7, 10**7, chance.randrange(5_000, 25_000 * len(self.pairs))])
        self.campaign = campaigns.create("small", "en", "es", budget, votes_wanted=3, **settings, **PAPER_PRICES)
        Campaign.objects.update(seed=str(seed))
        Segment.objects.bulk_create(
            Segment(
                campaign=self.campaign, external_id=pair.id, source=pair.source, fingerprint=fingerprint(pair.source)
            )
            for pair in self.pairs
        )
        self.campaign = campaigns.launch(self.campaign)
        self.judge = Role.VALIDATOR if method == "cycles" else Role.RANKER
        self.team_share, self.skips = chance.choice([0, 1, 1, 0.5]), chance.choice([0, 0.05, 0.25])
        self.here, self.gone, self.told = [], [], {}
        for _ in range(chance.randint(1, 5)):
            self.join()

    def join(self):
        chance, name = self.chance, f"w{self.campaign.members.count()}"
        roles = chance.choice([[Role.TRANSLATOR, self.judge]] * 3 + [[Role.TRANSLATOR], [self.judge]])
        is_team = chance.random() < self.team_share
        user = User.objects.create(username=name)
        people.join(people.invite(self.campaign, roles, team=is_team, places=1), user, people.Survey(), pseudonym=name)
        self.here.append(SimulatedWorker(user, Skill(0.75, 0.93, 0.93), self.phrasebook, Random(chance.random())))

    def ask(self, worker):
        self.time.advance(timedelta(milliseconds=50))
        return work.next_task(worker.user, self.campaign.pk)

    def turn(self, worker):
        """Whether they did anything. Whoever leaves may leave a task open on their page."""
        for done in range(self.chance.randint(1, 8)):
            self.told[worker] = task = self.ask(worker)
            if not isinstance(task, Assignment):
                return bool(done)
            if self.chance.random() < 0.01:
                self.gone.append(self.here.pop(self.here.index(worker)))
                break
            if not task.quiz and self.chance.random() < self.skips:
                work.skip(worker.user, self.campaign.pk, task.lease)
            else:
                work.submit(worker.user, self.campaign.pk, task.lease, worker.answer(task))
        return True

    def come_to_rest(self):
        idle = 0
        while idle < 2:
            worked = [self.turn(worker) for worker in self.chance.sample(self.here, len(self.here))]
            idle = 0 if any(worked) else idle + 1
            if idle:
                sweep.sweep()
            jobs.run_waiting()

    def absent_have_work(self):
        with transaction.atomic():
            found = any(isinstance(self.ask(worker), Assignment) for worker in self.gone)
            transaction.set_rollback(True)
        return found

    def check(self, *, counts_on_absent=True):
        campaign = Campaign.objects.get()
        codes = {concern.code for concern in attention.concerns(campaign)}
        still_open = list(campaign.segments.filter(status__in=[*UNSTARTED, *UNDER_WAY]))
        is_stuck = campaign.segments.filter(status=SegmentStatus.STUCK).exists()
        assert is_stuck == ("stuck" in codes)
        is_finished = not (still_open or is_stuck)
        assert campaigns.is_finished(campaign) == is_finished
        told = [self.told[worker] for worker in self.here]
        assert is_finished or not any(one.reason == Reason.FINISHED for one in told)
        if counts_on_absent and self.absent_have_work():
            return
        # Rule 10, and no page is left open for nothing.
        assert not still_open or any(code.startswith(HOLDING_UP) for code in codes), (codes, told)
        for segment in still_open:
            assert segment.status in UNSTARTED or any(wait.needs_admin for wait in waits.of(segment)), waits.of(segment)
        assert not still_open or any(wait.needs_admin for segment in still_open for wait in waits.of(segment))
        colleagues = campaign.members.filter(team=True, user__in=[worker.user for worker in self.here])
        can_do_all = sum(member.standings.count() == 2 for member in colleagues) >= 2
        assert not (still_open and can_do_all and campaign.budget.left > 10**6), codes
        assert self.gone or not any(one.may_come for one in told), told
        # Rule 11. Someone who leaves or is suspended takes away what was at hand when a translation was bought.
        if campaign.method == "cycles" and not (self.gone or campaign.standings.filter(status="suspended").exists()):
            unchecked = campaign.segments.filter(status=SegmentStatus.VALIDATING).count()
            assert unchecked <= (ON_TRUST if "too_few_workers" in codes else 1)


@pytest.mark.parametrize("seed", [*range(30), 31, 237])
def test_every_open_segment_is_accounted_for_at_every_rest(seed):
    with clock.virtual() as time:
        crowd = Crowd(seed, time)
        for event in crowd.chance.sample(["latecomer", "latecomer", "money", "nothing"], 3):
            crowd.come_to_rest()
            crowd.check()
            if event == "latecomer":
                crowd.join()
            elif event == "money":
                funding.set_budget(crowd.campaign, 2 * 10**7)
        crowd.come_to_rest()
        crowd.check()
        # Once the patience has passed, nothing waits for those who left.
        if crowd.gone and crowd.here:
            gone = len(crowd.gone)
            for _ in range(3):
                time.advance(timedelta(hours=25))
                crowd.come_to_rest()
            crowd.check(counts_on_absent=len(crowd.gone) > gone)
        assert faults() == []
