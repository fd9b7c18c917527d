import gzip
import re
from pathlib import Path
from uuid import uuid4

import pytest
from django.contrib.staticfiles import finders
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from marketplace import funding
from marketplace.models import GlossaryTerm, LeaseKind, Role
from tests.workbench.pages import FRAGMENT, as_worker, expire_leases, spanish, work_url
from tests.world import Worker, knows, make_campaign, validators
from translation.models import MachineTranslation, Origin, Translation
from workflow import campaigns, workers

pytestmark = pytest.mark.django_db


def send(client, worker, lease=None, **data):
    return client.post(work_url(worker), {"lease": lease or worker.next().lease, **data}, headers=FRAGMENT)


@pytest.fixture
def translator(client):
    worker = Worker(make_campaign(), Role.TRANSLATOR)
    as_worker(client, worker)
    return worker


def test_one_request_takes_an_answer_and_returns_the_next_task(client, translator):
    lease = translator.next().lease
    replies = [send(client, translator, lease, text=spanish(1), pasted_share="0.25").text for _ in range(2)]
    assert replies[0] == replies[1]
    assert "gate 2" in replies[0] and 'data-paid="10000"' in replies[0] and "<html" not in replies[0]
    assert list(Translation.objects.values_list("text", "pasted_share")) == [(spanish(1), 0.25)]


def test_a_warning_comes_first_and_can_be_overruled(client, translator):
    reply = send(client, translator, text=spanish(9)).text
    assert "A number in the original" in reply and f"{spanish(9)}</textarea>" in reply
    assert not Translation.objects.exists()
    send(client, translator, text=f"Aviso:\r\n{spanish(9)}", confirmed="1")
    assert Translation.objects.values_list("text", "failed_checks").get() == (f"Aviso:\n{spanish(9)}", ["numbers"])


@pytest.mark.parametrize(("text", "message"), [("\u200b ", "Write a translation first"), ("a" * 20_001, "longer than")])
def test_refused_text_comes_back_with_the_reason(client, translator, text, message):
    reply = send(client, translator, text=text, confirmed="1").text
    assert message in reply and f"{text}</textarea>" in reply


@pytest.mark.parametrize("measure", ["nan", "inf", "-3", "1e400", "soon", "", "7"])
def test_a_bad_measurement_never_costs_the_answer(client, translator, measure):
    send(client, translator, text=spanish(1), pasted_share=measure, active_seconds=measure)
    assert Translation.objects.get().pasted_share in (None, 0, 1)


def test_an_answer_that_is_too_late_is_handed_back(client, translator):
    lease = translator.next().lease
    expire_leases(translator.campaign)
    Worker(translator.campaign, Role.TRANSLATOR).translate()
    reply = send(client, translator, lease, text="Mi propia versión, puerta 1.").text
    assert "Your time ran out" in reply and "Mi propia versión" in reply and "gate 2" in reply


def test_a_flag_reaches_the_admin_and_the_segment_is_not_shown_again(client, translator):
    assert "gate 2" in send(client, translator, skip="1", flag="Half a sentence").text
    assert translator.campaign.flags.get().reason == "Half a sentence"


def test_a_campaign_that_post_edits_supplies_its_draft(client):
    worker = Worker(make_campaign(machine_translation="post-edit"), Role.TRANSLATOR)
    MachineTranslation.objects.create(segment=worker.campaign.segments.earliest("pk"), text="El bus deja puerta 1.")
    assert "El bus deja puerta 1.</textarea>" in as_worker(client, worker).get(work_url(worker)).text
    send(client, worker, text=spanish(1))
    assert Translation.objects.get().origin == Origin.POST_EDITED


def test_a_translator_sees_context_neighbours_and_glossary_as_text(client):
    campaign = make_campaign(segments=5)
    campaign.segments.update(context="<script>alert(1)</script>")
    campaign.segments.filter(external_id__in=["1", "2", "4"]).update(document="timetable")
    GlossaryTerm.objects.create(campaign=campaign, source="Gate", target="<b>andén")
    GlossaryTerm.objects.create(campaign=campaign, source="train", target="tren")
    worker = Worker(campaign, Role.TRANSLATOR)
    page = as_worker(client, worker).get(work_url(worker)).text
    assert re.findall(r"gate (\d)", page) == ["1", "2"]
    assert "&lt;script&gt;alert" in page and "&lt;b&gt;andén" in page and ">tren<" not in page


def test_hidden_gold_is_drawn_exactly_as_real_work(client):
    campaign = make_campaign(gold_units=4, quiz_size=0, translation_gold_percent=0, vote_gold_percent=100)
    campaign.segments.update(document="timetable")
    Worker(campaign, Role.TRANSLATOR).translate()
    shapes = {}
    for percent in (100, 0):
        worker = Worker(campaigns.change(campaign, vote_gold_percent=percent), Role.VALIDATOR)
        page = as_worker(client, worker).get(work_url(worker), headers=FRAGMENT).text
        task = worker.next()
        for particular in (str(task.lease), task.source, task.candidates[0]):
            page = page.replace(particular, "")
        shapes[worker.member.leases.get().kind] = page
    assert shapes[LeaseKind.GOLD] == shapes[LeaseKind.TASK]


def test_the_quiz_shows_each_miss_and_its_end(client):
    worker = Worker(make_campaign(gold_units=8, quiz_size=2, tolerated_miss_percent=0), Role.VALIDATOR)
    page = as_worker(client, worker).get(work_url(worker)).text
    assert "question 1 of 2" in page and "at least 2 of 2 right" in page
    reply = send(client, worker, verdict="no" if knows(worker.next().candidates[0]) else "yes").text
    reason = worker.member.gold_answers.get().gold.reason
    assert (
        "we expected another answer" in reply
        and reason
        and reason in reply
        and "missed too many quiz questions" in reply
    )


@pytest.mark.parametrize(
    ("settings", "arrange", "expected"),
    [
        ({"launch": False}, lambda worker: None, "has not started yet"),
        ({}, lambda worker: campaigns.pause(worker.campaign), "has paused this campaign"),
        ({}, lambda worker: funding.set_budget(worker.campaign, 0), "budget is used up"),
        ({"countries": {"translator": ["ES"]}}, lambda worker: None, "country that you gave"),
        ({"countries": {"translator": ["PE"]}}, lambda worker: None, "cannot tell which country"),
        ({}, lambda worker: workers.suspend(worker.standing()), "The admin suspended you"),
        ({"segments": 1}, lambda worker: [validators(worker.campaign), worker.translate()], "are taken"),
        ({"segments": 1}, lambda worker: worker.translate(), "Too few people are here"),
        (
            {"segments": 1},
            lambda worker: [worker.translate(), *(one.vote() for one in validators(worker.campaign))],
            "campaign is finished",
        ),
    ],
)
def test_a_worker_is_told_why_there_is_no_work(client, settings, arrange, expected):
    worker = Worker(make_campaign(**settings), Role.TRANSLATOR, country="PE")
    arrange(worker)
    assert expected in as_worker(client, worker).get(work_url(worker)).text


def test_a_role_or_lease_that_is_not_theirs_is_not_found(client, translator):
    campaign, lease = translator.campaign.pk, translator.next().lease
    assert client.get(work_url(translator, Role.VALIDATOR)).status_code == 404
    assert send(client, translator, uuid4(), text="hola").status_code == 404
    assert send(client, translator, "nonsense").status_code == 400

    as_worker(client, Worker(translator.campaign, Role.TRANSLATOR))
    assert send(client, translator, lease, text=spanish(1)).status_code == 404
    assert client.get(work_url(translator), {"lease": lease}).status_code == 404
    assert client.post(reverse("workbench:contest", args=[campaign, lease])).status_code == 404
    client.logout()
    assert client.post(reverse("workbench:contest", args=[campaign, lease])).url == reverse("account_login")
    assert send(client, translator, lease, text=spanish(1)).status_code == 401
    assert not Translation.objects.exists()


def test_script_and_style_stay_under_60_kb_and_come_from_this_site(client, translator):
    page = client.get(work_url(translator)).text
    assets = re.findall(r'<(?:script|link)[^>]* (?:src|href)="([^"]+)"', page)
    assert len(assets) > 4 and all(url.startswith("/static/") for url in assets)
    files = [Path(finders.find(url.removeprefix("/static/"))) for url in assets]
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) < 60_000


def test_no_page_asks_more_of_the_database_as_work_piles_up(client):
    campaign = make_campaign(segments=12, votes_wanted=2)
    worker, judges = Worker(campaign, Role.TRANSLATOR), validators(campaign, 2)
    as_worker(client, worker)
    urls = ["/", *(reverse(f"workbench:{name}", args=[campaign.pk]) for name in ("record", "translations"))]

    def queries_after(translations):
        for _ in range(translations):
            worker.translate()
            for judge in judges:
                judge.vote()
        with CaptureQueriesContext(connection) as queries:
            assert {client.get(url).status_code for url in urls} == {200}
        return len(queries)

    assert queries_after(1) == queries_after(8)
