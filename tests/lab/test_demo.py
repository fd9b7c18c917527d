from datetime import timedelta
from random import Random

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from lab.demo import cast, history, texts
from lab.demo.office import TICK_SECONDS, Office
from marketplace import clock
from marketplace.models import Role, SegmentStatus, User
from tests.world import make_campaign
from translation.checks import Attempt, failed_checks
from translation.models import Translation, TranslationStatus
from workflow import work
from workflow.answers import Answer
from workflow.assignments import Assignment

pytestmark = [pytest.mark.sqlite, pytest.mark.django_db]


def test_a_visitor_joins_a_week_of_history_and_watches_their_translation_be_judged(client, settings):
    settings.DEMO = True
    campaign = history.seed()
    settled = campaign.segments.filter(status=SegmentStatus.ACCEPTED).values_list("settled_at", flat=True)
    assert len({time.date() for time in settled}) >= 6 and max(settled) < clock.now()
    assert campaign.segments.filter(status=SegmentStatus.WAITING).count() >= 20
    assert campaign.standings.filter(status="suspended").exists()
    assert "A campaign under way" in client.get("/").text
    for part, expected in (("admin", campaign.name), ("validator", 'id="candidate"'), ("translator", 'id="text"')):
        assert expected in client.post(reverse("workbench:demo_switch"), {"part": part}, follow=True).text

    visitor = User.objects.get(username=cast.VISITOR["translator"])
    office = Office(campaign, Random(0))
    with clock.virtual() as time:
        right, wrong = lambda source: texts.reference_for(source).rstrip(".?") + "!", lambda source: "Qué bonito día."
        for write, verdict in ((right, "accepted"), (wrong, "rejected")):
            task = work.next_task(visitor, campaign.pk, Role.TRANSLATOR)
            assert isinstance(task, Assignment) and not task.quiz
            is_yes = task.pair and office.workers[0].phrasebook.is_right(task.pair.source, task.pair.translation)
            work.submit(visitor, campaign.pk, task.lease, Answer(write(task.source), is_yes, confirmed=True))
            own, sent_at = Translation.objects.filter(lease__token=task.lease), time.time
            while own.get().status == TranslationStatus.PENDING:
                assert time.time - sent_at < timedelta(seconds=60)
                time.advance(timedelta(seconds=TICK_SECONDS))
                office.tick()
            assert own.get().status == verdict
    call_command("audit")


def test_outside_the_demo_there_is_no_switch(client):
    make_campaign(manager=User.objects.create(username=cast.VISITOR["admin"], is_staff=True))
    assert client.post(reverse("workbench:demo_switch"), {"part": "admin"}).status_code == 404
    assert "demo" not in client.get("/", follow=True).text.lower()
    with pytest.raises(CommandError, match="crowdplatform demo"):
        call_command("demo", fresh=True)


def test_coworkers_accept_a_visitors_own_wording_and_not_a_copy():
    phrasebook, source = texts.DemoPhrasebook(Random(0)), "Tell the driver where you want to get off."
    assert phrasebook.is_right(source, "dile al chofer donde quieres bajar")
    assert not phrasebook.is_right(source, source)


def test_the_demos_references_pass_the_text_checks():
    rows = texts.rows("sentences")
    assert [row["source"] for row in rows if failed_checks(Attempt(row["source"], row["reference"], "en", "es"))] == []
