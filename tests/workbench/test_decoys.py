"""Through the pages and the API, only reading a decoy tells it from a real vote."""

import json
import re
from datetime import UTC, datetime

import pytest
from django.urls import reverse
from django.utils import translation

from marketplace import clock
from marketplace.models import GlossaryTerm, GoldAnswer, GoldKind, LeaseKind, Role
from tests.api.client import Api
from tests.workbench.pages import FRAGMENT, as_worker, work_button_url
from tests.world import Worker, make_campaign, validators
from workflow import campaigns, gold

pytestmark = pytest.mark.django_db

TOKEN = re.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@pytest.fixture
def campaign():
    campaign = make_campaign(segments=8, launch=False)
    campaign.segments.update(context="A notice at the station", document="timetable")
    GlossaryTerm.objects.create(campaign=campaign, source="gate", target="andén")
    gold.conceal(campaign)
    campaign = campaigns.launch(campaign)
    validators(campaign)
    translator = Worker(campaign, Role.TRANSLATOR)
    for _ in range(8):
        translator.translate()
    with clock.virtual(datetime.now(UTC)):
        yield campaign


def holding(campaign, kind):
    """A new validator, with a decoy or a real vote in hand. Their next task is real."""
    worker = Worker(campaigns.change(campaign, vote_gold_percent=100 * (kind == LeaseKind.GOLD)), Role.VALIDATOR)
    task, lease = worker.work(), worker.member.leases.get()
    assert lease.kind == kind and (not lease.gold or (lease.gold.kind, lease.gold.answer) == (GoldKind.GENERATED, "no"))
    campaigns.change(campaign, vote_gold_percent=0)
    return worker, task


def without_texts(shown, worker):
    task = worker.work()
    for text in (task.source, task.candidates[0], worker.member.pseudonym, worker.user.username):
        shown = shown.replace(text, "")
    return re.sub(r'(?<=name="csrfmiddlewaretoken" value=")\w+', "", TOKEN.sub("", shown))


@pytest.mark.parametrize("headers", [FRAGMENT, {}], ids=["fragment", "page"])
@pytest.mark.parametrize(
    "sent", [None, {"verdict": "no"}, {"verdict": ""}, {"skip": "1"}, {"skip": "1", "flag": "Odd"}], ids=str
)
def test_the_page_is_the_same(client, campaign, headers, sent):
    def seen(kind):
        worker, task = holding(campaign, kind)
        url, browser = work_button_url(campaign), as_worker(client, worker)
        reply = browser.get(url, headers=headers)
        if sent:
            reply = browser.post(url, {"lease": task.lease, **sent}, headers=headers)
        return reply.status_code, sorted(reply.headers), without_texts(reply.text, worker)

    real = seen(LeaseKind.TASK)
    assert seen(LeaseKind.GOLD) == real
    assert all(part in real[2] for part in ("A notice at the station", "andén", "$0.002"))


@pytest.mark.parametrize(
    ("operation", "body"),
    [
        ("next", None),
        ("answer", {"is_yes": False}),
        ("answer", {}),
        ("skip", {}),
        ("flag", {"reason": "Odd"}),
        ("contest", {"reason": "Is it a test?"}),
    ],
    ids=str,
)
def test_the_api_is_the_same(campaign, operation, body):
    def seen(kind):
        worker, task = holding(campaign, kind)
        sent = None if body is None else {"lease": str(task.lease), **body}
        reply = Api(worker.user).send("post", f"work/{campaign.pk}/{operation}/", sent)
        return reply.status_code, without_texts(json.dumps(reply.json(), ensure_ascii=False), worker)

    real = seen(LeaseKind.TASK)
    assert seen(LeaseKind.GOLD) == real
    assert real[0] != 200 or all(part in real[1] for part in ("A notice at the station", "andén", '"0.002"'))


def test_a_miss_is_explained_in_the_readers_language_and_can_be_contested(client, campaign):
    worker, task = holding(campaign, LeaseKind.GOLD)
    decoy = worker.member.leases.get().gold
    with translation.override("es"):
        in_spanish = translation.gettext(decoy.reason)
    assert in_spanish != decoy.reason

    record = reverse("workbench:record", args=[campaign.pk])
    as_worker(client, worker).cookies["django_language"] = "es"
    card = client.post(work_button_url(campaign), {"lease": task.lease, "verdict": "yes"}, headers=FRAGMENT).text
    assert in_spanish in card and in_spanish in client.get(record).text

    api, again = Api(worker.user), {"lease": str(task.lease), "is_yes": True, "stop": True}
    for language, reason in (("es", in_spanish), ("en", decoy.reason)):
        api.client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
        assert api.post(f"work/{campaign.pk}/answer/", **again)["receipt"]["miss"]["reason"] == reason
        assert api.get(f"me/campaigns/{campaign.pk}/misses/")["results"][0]["question"]["reason"] == reason

    as_worker(client, worker).post(reverse("workbench:contest", args=[campaign.pk, task.lease]), {"reason": "Fine"})
    assert GoldAnswer.objects.get().contest_reason == "Fine" and "waiting for the admin" in client.get(record).text
    gold.retire(decoy)
    assert "No longer counts against you" in client.get(record).text
