"""The adaptive policy against awkward crowds, through the real workflow."""

from datetime import timedelta

import pytest

from lab.simulation import shifts
from lab.simulation.crowd import CAREFUL, MIDDLING, YES_SAYER, Skill
from lab.simulation.rehearsal import Plan, Rehearsal
from marketplace import clock
from marketplace.models import Role, Standing
from tests.lab.pairs import make_pairs
from translation.models import Translation
from validation.models import Vote
from workflow import audit, work, workers

pytestmark = [pytest.mark.sqlite, pytest.mark.django_db]
STAR = Skill(1, 1, 1)


@pytest.fixture(params=[1, 2, 3, 4])
def rehearse(request):
    with clock.virtual() as time:
        yield lambda crowd, segments, **settings: Rehearsal(
            Plan(make_pairs(50 + segments), crowd, seed=request.param, settings=settings), time
        )
    assert not audit.faults()


@pytest.fixture
def everyone_stays(monkeypatch):
    monkeypatch.setattr(shifts, "AWAY", 1)


def run(rehearsal, until=float("inf")):
    """Go on until that many are accepted. Called again, it goes on from there."""
    if not hasattr(rehearsal, "progress"):
        rehearsal.progress = rehearsal.run()
    any(accepted >= until for accepted in rehearsal.progress)
    return rehearsal.figures()


def with_skill(rehearsal, skill):
    return [worker for worker in rehearsal.workers if worker.skill is skill]


def test_only_weak_workers(rehearse):
    figures = run(rehearse([Skill(0.45, 0.85, 0.85)] * 10, segments=40))
    assert figures["accepted"] + figures["stuck"] == 40
    # What it cannot be sure of goes to the admin, and not into the corpus.
    assert figures["accepted"] >= 36
    assert figures["precision"] >= 0.95
    assert figures["votes"] / figures["translations"] < 3.5


def test_the_best_worker_leaves_halfway(rehearse, everyone_stays):
    rehearsal = rehearse([STAR, *[Skill(0.4, 0.95, 0.95)] * 5], segments=80)
    (star,) = with_skill(rehearsal, STAR)
    run(rehearsal, until=50)
    latest = Translation.objects.order_by("-pk").values_list("member__user", flat=True)
    assert list(latest[:15]).count(star.user.pk) >= 12

    star.has_left, left_at = True, clock.now()
    figures = run(rehearsal)
    others = Translation.objects.filter(created_at__gt=left_at).exclude(member__user=star.user)
    assert others.earliest("created_at").created_at - left_at < timedelta(minutes=45)
    assert figures["accepted"] >= 78
    assert figures["precision"] >= 0.95


def test_a_worker_turns_careless_after_earning_trust(rehearse, everyone_stays):
    rehearsal = rehearse([STAR, *[CAREFUL] * 5], segments=220)
    (turncoat,) = with_skill(rehearsal, STAR)
    # Left to the Work button, they might earn trust in one role alone. So first the quiz and ten translations.
    for _ in range(20):
        task = work.next_task(turncoat.user, rehearsal.campaign.pk, Role.TRANSLATOR)
        work.submit(turncoat.user, rehearsal.campaign.pk, task.lease, turncoat.answer(task))
    # And a long record of votes.
    standings = Standing.objects.filter(member__user=turncoat.user)
    author = with_skill(rehearsal, CAREFUL)[0]
    workers.set_team(author.user.memberships.get(), True)
    while Vote.objects.filter(standing__in=standings).count() < 30:
        for worker, role in [(author, Role.TRANSLATOR), (turncoat, Role.VALIDATOR)]:
            task = work.next_task(worker.user, rehearsal.campaign.pk, role)
            work.submit(worker.user, rehearsal.campaign.pk, task.lease, worker.answer(task))
    workers.set_team(author.user.memberships.get(), False)
    run(rehearsal, until=100)
    assert min(standings.values_list("rating__mean", flat=True)) > 0.85

    turncoat.skill, turned_at = Skill(0.1, 0.5, 0.5), clock.now()
    figures = run(rehearsal)
    authors = list(
        Translation.objects.filter(created_at__gt=turned_at).order_by("pk").values_list("member__user", flat=True)
    )
    # The best-rated translator would have written most of the 120 that were left.
    assert authors.count(turncoat.user.pk) <= 25
    ratings = standings.exclude(status="suspended").values_list("rating__mean", flat=True)
    assert max(ratings, default=0) < 0.7
    assert Vote.objects.filter(standing__in=standings, created_at__gt=turned_at).count() <= 25
    assert figures["accepted"] == 220
    assert figures["precision"] >= 0.97


def test_two_validators_approve_all_the_work_of_one_translator(rehearse, everyone_stays):
    """They pass every gold unit, and have the campaign to themselves at first."""
    cheat_skill, friend_skill = Skill(0, 1, 1), Skill(0.9, 1, 1)
    rehearsal = rehearse([cheat_skill, friend_skill, friend_skill, *[CAREFUL] * 3], segments=40, patience_hours=24)
    (cheat,) = with_skill(rehearsal, cheat_skill)
    written = Translation.objects.filter(member__user=cheat.user)
    for friend in with_skill(rehearsal, friend_skill):
        friend.vote = lambda source, text: (
            rehearsal.phrasebook.is_right(source, text) or written.filter(text=text).exists()
        )
        Standing.objects.filter(member__user=friend.user, role=Role.TRANSLATOR).update(
            status="suspended", suspension="admin"
        )
    cheat.translate = lambda source: rehearsal.phrasebook.references[source].replace("dentro de", "antes de")
    for honest in with_skill(rehearsal, CAREFUL):
        for standing in Standing.objects.filter(member__user=honest.user):
            workers.restore(standing)
    everyone, rehearsal.workers = rehearsal.workers, [cheat, *with_skill(rehearsal, friend_skill)]
    run(rehearsal)
    assert written.filter(votes__is_yes=True).count() >= 6 >= written.filter(chosen=True).count()

    rehearsal.workers, rehearsal.shifts.last_answer_at = everyone, clock.now()
    del rehearsal.progress
    figures = run(rehearsal)
    assert figures["accepted"] == 40
    assert figures["precision"] >= 0.95


def test_a_crowd_of_five(rehearse):
    figures = run(rehearse([CAREFUL, CAREFUL, MIDDLING, MIDDLING, YES_SAYER], segments=40))
    assert figures["accepted"] == 40
    assert figures["precision"] >= 0.95
    assert figures["votes"] / figures["translations"] < 3
