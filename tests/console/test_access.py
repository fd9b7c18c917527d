import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import URLPattern, reverse

from console.urls import of_a_campaign
from tests.console.scenes import Console, add_activity, busy_campaign, console, every_page, url
from tests.world import make_admin, make_campaign
from translation.models import Translation

pytestmark = pytest.mark.django_db


def addresses(campaign, rows_of):
    """Every address of the campaign, pointing at rows that belong to `rows_of`."""
    values = {
        "segment_id": rows_of.segments.first().pk,
        "translation_id": Translation.objects.filter(segment__campaign=rows_of).first().pk,
        "member_id": rows_of.standings.filter(role="translator").first().member_id,
        "invitation_id": rows_of.invitations.first().pk,
        "unit_id": rows_of.gold_units.first().pk,
        "user_id": rows_of.managers.get().pk,
        "role": "translator",
        "step": "pay",
    }
    for pattern in of_a_campaign:
        if isinstance(pattern, URLPattern):
            names = list(pattern.pattern.converters)
            yield url(pattern.name, campaign, *(values[name] for name in names)), any("_id" in name for name in names)


def test_only_its_managers_reach_a_campaign(client):
    campaign = busy_campaign()
    events, everywhere = campaign.events.count(), [address for address, _ in addresses(campaign, campaign)]
    for address in everywhere:
        assert client.post(address).url.startswith(reverse("account_login")), address
    for outsider in (campaign.members.first().user, make_admin()):
        client.force_login(outsider)
        for address in everywhere:
            assert client.post(address).status_code == 404, address
            assert client.get(address).status_code in (404, 405), address
    assert campaign.name not in client.get(reverse("console:campaigns")).text
    assert campaign.events.count() == events


def test_a_manager_cannot_reach_another_campaigns_rows_through_their_own(client):
    theirs, mine = busy_campaign(), console(client)
    for address, names_a_row in addresses(mine.campaign, theirs):
        if names_a_row:
            assert client.post(address).status_code == 404, address
    mine.post("rule", ruling="drop", segment=theirs.segments.first().pk)
    assert not theirs.segments.filter(status="dropped").exists()


def test_a_worker_cannot_make_campaigns(client):
    client.force_login(busy_campaign().members.first().user)
    assert client.get(reverse("console:new")).status_code == 403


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
