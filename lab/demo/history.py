"""The demo campaign's first week, worked by a simulated crowd through the real workflow."""

from datetime import timedelta
from random import Random

from django.db import transaction

from lab.demo import cast, texts
from lab.simulation.crowd import SimulatedWorker
from lab.simulation.shifts import Shifts
from marketplace import clock, people
from marketplace.amounts import MILLION
from marketplace.models import Campaign, GlossaryTerm, Role, Segment, SegmentStatus, User
from marketplace.text import fingerprint
from translation.models import Reference
from workflow import campaigns, gold, jobs, work
from workflow.assignments import Assignment

ROLES = (Role.TRANSLATOR, Role.VALIDATOR)
# How many segments stand accepted at the end of each day.
DAILY_TOTALS = (6, 17, 31, 40, 55, 68, 76)
REFERENCES = 40
SETTINGS = {
    "instructions": "These are leaflets for readers across Latin America. Use plain words, and address them as usted.",
    "translation_price": 200_000,
    "vote_price": 40_000,
    "hourly_floor": 8 * MILLION,
    # The visitor must never wait while better workers go first.
    "head_start_minutes": 0,
}


@transaction.atomic
def seed() -> Campaign:
    """Fill an empty database. It needs no server and no job runner."""
    chance, today = Random(1), clock.now() - timedelta(hours=3)
    with clock.virtual(today - timedelta(days=len(DAILY_TOTALS) - 1, hours=1)) as time:
        campaign = _launch()
        _invite(campaign, chance)
        coworkers = cast.played(cast.COWORKERS, chance)
        for role in ROLES:
            _sit_quiz(campaign, role, cast.played({cast.VISITOR[role]: cast.FLAWLESS}, chance)[0], time)
        for days_ago, total in reversed(list(enumerate(reversed(DAILY_TOTALS)))):
            time.time = max(time.time, today - timedelta(days=days_ago))
            for _ in Shifts(campaign, ROLES, time).run(coworkers):
                accepted = campaign.segments.filter(status=SegmentStatus.ACCEPTED).count()
                if accepted >= total or time.time > today + timedelta(hours=2):
                    break
        jobs.run_waiting()
    return Campaign.objects.get(pk=campaign.pk)


def _launch() -> Campaign:
    admin = User.objects.create_user(cast.VISITOR["admin"], is_staff=True)
    campaign = campaigns.create(cast.CAMPAIGN, "en", "es", 100 * MILLION, admin, **SETTINGS)
    Campaign.objects.filter(pk=campaign.pk).update(seed="demo")
    segments = Segment.objects.bulk_create(
        Segment(
            campaign=campaign,
            external_id=str(number),
            source=row["source"],
            document=row["document"],
            fingerprint=fingerprint(row["source"]),
        )
        for number, row in enumerate(texts.rows("sentences"), start=1)
    )
    Reference.objects.bulk_create(
        Reference(segment=segment, text=texts.reference_for(segment.source)) for segment in segments[:REFERENCES]
    )
    GlossaryTerm.objects.bulk_create(
        GlossaryTerm(campaign=campaign, source=source, target=target, note=note)
        for source, target, note in texts.GLOSSARY
    )
    pairs = (
        gold.pair(row["source"], row["translation"], row["answer"] == "yes", row["reason"])
        for row in texts.rows("gold")
    )
    gold.add(campaign, pairs, admin)
    return campaigns.launch(campaign, admin)


def _invite(campaign: Campaign, chance: Random) -> None:
    admin = campaign.managers.get()
    groups = [
        ("Co-workers", ROLES, list(cast.COWORKERS)),
        *((role.label, [role], [cast.VISITOR[role]]) for role in ROLES),
    ]
    for label, roles, usernames in groups:
        invitation = people.invite(campaign, roles, admin, str(label))
        for username in usernames:
            survey = people.Survey(
                native_source=False,
                native_target=True,
                years_source=chance.randint(3, 20),
                years_target=chance.randint(20, 50),
                country=chance.choice(["MX", "PE", "CO", "AR", "GT"]),
            )
            people.join(invitation, User.objects.create_user(username), survey)


def _sit_quiz(campaign: Campaign, role: str, worker: SimulatedWorker, time: clock.VirtualClock) -> None:
    """So that the visitor starts on real work. An invitation link shows the way in from the start."""
    for _ in range(campaign.quiz_size):
        question = work.next_task(worker.user, campaign.pk, role)
        assert isinstance(question, Assignment)
        time.advance(timedelta(seconds=worker.chance.uniform(8, 20)))
        work.submit(worker.user, campaign.pk, question.lease, worker.answer(question))
