"""Accounts made in one browser count as one voter. The test client's cookies stand for a browser."""

import json
import re

import pytest
from django.test import Client
from django.urls import reverse

from marketplace.models import Role, SegmentStatus, User
from tests.workbench.pages import ACCOUNT, SURVEY, link, sign_up_and_join, spanish, work_button_url
from tests.world import make_campaign
from validation.models import Vote
from workbench.browser_mark import COOKIE

pytestmark = pytest.mark.django_db

NAMES = ("ana", "ben", "carla")


def answer_if_asked(browser, campaign):
    url = work_button_url(campaign)
    if lease := re.search(r'name="lease" value="([^"]+)"', browser.get(url).text):
        browser.post(url, {"lease": lease[1], "text": spanish(1), "verdict": "yes"})


def take_turns(browsers, **invitation):
    """One translates the only sentence, and the others say yes if they are asked. All come from one address."""
    campaign = make_campaign(segments=1, votes_wanted=2)
    url = link(campaign, Role.TRANSLATOR, Role.VALIDATOR, **invitation)
    for name, browser in zip(NAMES, browsers, strict=True):
        sign_up_and_join(browser, url, name)
        browser.post(reverse("account_logout"))
    for name, browser in zip(NAMES, browsers, strict=True):
        browser.post(reverse("account_login"), {"login": name, "password": ACCOUNT["password1"]})
        answer_if_asked(browser, campaign)
        browser.post(reverse("account_logout"))
    assert campaign.members.count() == 3 and campaign.segments.get().translations.count() == 1
    return campaign.segments.get().status == SegmentStatus.ACCEPTED, Vote.objects.count()


def test_three_accounts_in_one_browser_cannot_accept_each_others_translations():
    assert take_turns([Client()] * 3) == (False, 0)


def test_three_browsers_on_one_address_can():
    assert take_turns([Client() for _ in NAMES]) == (True, 2)


def test_a_team_may_share_a_browser():
    assert take_turns([Client()] * 3, team=True) == (True, 2)


@pytest.mark.parametrize("sent", ["", "a" * 31, "a" * 33, "A" * 32, "<script>"])
def test_a_mark_of_the_wrong_shape_is_replaced(client, sent):
    client.cookies[COOKIE] = sent
    cookie = client.post(link(make_campaign()), ACCOUNT).cookies[COOKIE]
    assert re.fullmatch("[0-9a-f]{32}", cookie.value) and User.objects.get().browser == cookie.value
    assert (cookie["httponly"], cookie["samesite"]) == (True, "Lax") and cookie["max-age"] > 365 * 24 * 3600


def test_looking_at_an_invitation_sets_no_mark(client):
    assert COOKIE not in client.get(link(make_campaign())).cookies


def test_an_older_account_is_marked_when_it_consents_and_keeps_that_mark(client):
    user = User.objects.create(username="older")
    for browser in (client, Client()):
        browser.force_login(user)
        browser.post(link(make_campaign()), SURVEY | {"consent": "on"})
    data = json.loads(client.get(reverse("workbench:download_data")).getvalue())
    assert data["browser_mark"] == client.cookies[COOKIE].value
    assert [(one["team"], one["shares_a_browser"]) for one in data["campaigns"]] == [(False, False)] * 2
