import re
from urllib.parse import parse_qs, urlsplit

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.console.scenes import Console, add_activity, busy_campaign, console, every_page, url
from tests.world import make_campaign

pytestmark = pytest.mark.django_db


def test_an_admin_neither_lists_nor_rules_on_anothers_segments(client):
    theirs, mine = make_campaign(), console(client)
    assert theirs.name not in client.get(reverse("console:campaigns")).text
    mine.post("rule", ruling="drop", segment=theirs.segments.first().pk)
    assert not theirs.segments.filter(status="dropped").exists()


def test_an_action_sent_after_the_session_ended_leads_back_to_its_page(client):
    campaign = console(client).campaign
    client.logout()
    page = f"http://testserver{url('segments', campaign)}"
    for origin, expected in ((page, page), ("http://elsewhere.example/", "/console/")):
        reply = client.post(url("pause", campaign), headers={"Referer": origin})
        assert parse_qs(urlsplit(reply.url).query) == {"next": [expected]}


def test_no_pages_query_count_grows_with_the_data(client):
    campaign = busy_campaign()
    admin, pages = Console(client, campaign).admin, every_page(campaign)

    def counts():
        found = {}
        for address in pages:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code == 200
            found[address] = len(queries)
        return found

    before = counts()
    for _ in range(2):
        add_activity(campaign)
        make_campaign(manager=admin)
    assert {address: count for address, count in counts().items() if count > before[address]} == {}


@pytest.mark.parametrize("method", ["cycles", "best-of"])
def test_an_empty_campaign_has_every_page_in_english(client, method):
    campaign = console(client, segments=0, launch=False, method=method).campaign
    for address in every_page(campaign):
        assert re.search('<html lang="en">.*Sign out', client.get(address, HTTP_ACCEPT_LANGUAGE="es").text, re.DOTALL)


@pytest.mark.parametrize("junk", ["x", "-1", "9" * 30, "²", "%", "<script>"])
def test_a_mangled_address_still_gives_a_page(client, junk):
    pages = console(client)
    query = dict.fromkeys(["after", "before", "page", "worker", "status", "show", "sort", "action", "q"], junk)
    for name in ("segments", "workers", "gold", "log"):
        assert "<script>" not in pages.get(name, **query).text
