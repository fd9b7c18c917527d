"""The demo's first week, worked by a simulated crowd through the real workflow."""

from collections.abc import Callable
from datetime import timedelta
from random import Random

from django.db import transaction
from django.db.models import F

from lab.demo import cast, setup, texts
from lab.simulation.crowd import SimulatedWorker
from lab.simulation.shifts import Shifts
from marketplace import clock
from marketplace.models import Campaign, Estimator, GoldAnswer, Method, Policy, Role, SegmentStatus
from workflow import campaigns, jobs, work
from workflow.assignments import Assignment
from workflow.quality import background
from workflow.trust import audits

ROLES = (Role.TRANSLATOR, Role.VALIDATOR)
# How many segments have been started by the end of each day.
DAILY_TOTALS = (8, 19, 33, 42, 57, 70, 80)
LEFT_TO_VALIDATE = 4
LONGEST_SPELL = timedelta(hours=2)
BEST_OF_SEGMENTS = 48
AUDITED = 40


@transaction.atomic
def seed() -> Campaign:
    """Fill an empty database, and return the main campaign. It needs no server and no job runner."""
    chance = Random(1)
    first_morning = clock.now() - 2 * LONGEST_SPELL - timedelta(days=len(DAILY_TOTALS) - 1)
    with clock.virtual(first_morning) as time:
        setup.create_accounts()
        campaign = _cycles_under_way(time, chance)
    with clock.virtual(first_morning) as time:
        _best_of(time, chance)
    return Campaign.objects.get(pk=campaign.pk)


def _cycles_under_way(time: clock.VirtualClock, chance: Random) -> Campaign:
    first_morning = time.time
    campaign = setup.launch(cast.CAMPAIGN, texts.rows("sentences"))
    setup.invite(campaign, "Co-workers", ROLES, cast.COWORKERS)
    for role in ROLES:
        setup.invite(campaign, f"One {role}", [role], [cast.VISITOR[role]])
        _sit_quiz(campaign, role, cast.played({cast.VISITOR[role]: cast.FLAWLESS}, chance)[0], time)
    coworkers = cast.played(cast.COWORKERS, chance)
    for day, total in enumerate(DAILY_TOTALS):
        time.time = max(time.time, first_morning + timedelta(days=day))
        _work_a_day(campaign, coworkers, time, total)
    jobs.request(background.tend, campaign.pk)
    jobs.run_waiting()
    _audit(campaign, coworkers[0])
    _contest_a_miss(campaign)
    _flag_a_segment(campaign, coworkers)
    return campaign


def _work_a_day(campaign: Campaign, workers: list[SimulatedWorker], time: clock.VirtualClock, total: int) -> None:
    def spell(role: str | None, is_over: Callable[[], bool]) -> None:
        ends_at = time.time + LONGEST_SPELL
        for _ in Shifts(campaign, time, role).run(workers):
            if is_over() or time.time > ends_at - timedelta(minutes=30):
                return

    spell(None, lambda: campaign.segments.exclude(status=SegmentStatus.WAITING).count() >= total)
    spell(Role.VALIDATOR, lambda: campaign.segments.filter(status=SegmentStatus.VALIDATING).count() <= LEFT_TO_VALIDATE)


def _sit_quiz(campaign: Campaign, role: str, worker: SimulatedWorker, time: clock.VirtualClock) -> None:
    """So that the visitor starts on real work. An invitation link shows the way in from the start."""
    for _ in range(campaign.quiz_size):
        question = work.next_task(worker.user, campaign.pk, role)
        assert isinstance(question, Assignment)
        time.advance(timedelta(seconds=worker.chance.uniform(8, 20)))
        work.submit(worker.user, campaign.pk, question.lease, worker.answer(question))


def _audit(campaign: Campaign, reviewer: SimulatedWorker) -> None:
    sample = audits.draw(campaign, "A simulated reviewer", AUDITED, campaign.managers.get())
    for item in sample.items.select_related("translation__segment"):
        audits.judge(item, reviewer.phrasebook.is_right(item.translation.segment.source, item.translation.text))


def _contest_a_miss(campaign: Campaign) -> None:
    misses = GoldAnswer.objects.filter(gold__campaign=campaign, given="no").exclude(given=F("gold__answer"))
    if (miss := misses.order_by("pk").last()) and miss.member.user:
        work.contest(miss.member.user, campaign.pk, miss.lease.token, "Where I live, nobody would say it like that.")


def _flag_a_segment(campaign: Campaign, workers: list[SimulatedWorker]) -> None:
    for worker in workers:
        if isinstance(task := work.next_task(worker.user, campaign.pk, Role.TRANSLATOR), Assignment):
            work.skip(worker.user, campaign.pk, task.lease, "Is this meant for one reader, or for several?")
            return


def _best_of(time: clock.VirtualClock, chance: Random) -> None:
    """Only this method has a curve of cost against quality to show."""
    campaign = setup.launch(
        cast.BEST_OF_CAMPAIGN,
        texts.rows("sentences")[:BEST_OF_SEGMENTS],
        method=Method.BEST_OF,
        policy=Policy.THRESHOLD,
        estimator=Estimator.TREE,
        quiz_size=0,
        translation_gold_percent=0,
    )
    setup.invite(campaign, "Co-workers", [Role.TRANSLATOR], cast.COWORKERS)
    ends_at = time.time + timedelta(days=1)
    for _ in Shifts(campaign, time).run(cast.played(cast.COWORKERS, chance)):
        if time.time > ends_at:
            campaigns.pause(campaign)
            return
