"""One page for every kind of task, and what it says when it has none."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from marketplace import funding
from marketplace.models import Role
from tests.workbench.pages import FRAGMENT, as_worker, spanish, work_button_url, work_url
from tests.world import Worker, make_campaign, validators
from workflow import campaigns, rulings, workers

pytestmark = pytest.mark.django_db

LEAVE_OPEN = "Leave this page open"


def team(size=2, **settings):
    campaign = make_campaign(**{"policy": "adaptive", **settings})
    return [Worker(campaign, team=True) for _ in range(size)]


def links_to_work(page):
    return set(re.findall(r'href="(/campaigns/\d+/work/[^"]*)"', page))


def test_one_page_goes_from_votes_to_translations_and_a_role_page_does_not(client):
    ana, ben = team()
    ana.translate()
    url = work_button_url(ben.campaign)
    assert 'data-question="vote"' in as_worker(client, ben).get(url).text
    reply = client.post(url, {"lease": ben.work().lease, "verdict": "yes"}, headers=FRAGMENT).text
    assert 'data-question="translate"' in reply and "gate 2" in reply
    assert "data-waiting" in client.get(work_url(ben, Role.VALIDATOR)).text


def test_home_and_the_tabs_lead_to_the_one_button(client):
    worker, _ = team()
    as_worker(client, worker)
    for url in ("/", reverse("workbench:record", args=[worker.campaign.pk]), work_button_url(worker.campaign)):
        assert links_to_work(client.get(url).text) == {work_button_url(worker.campaign)}
    workers.suspend(worker.standing(Role.TRANSLATOR))
    assert links_to_work(client.get("/").text)
    workers.suspend(worker.standing(Role.VALIDATOR))
    assert not links_to_work(client.get("/").text)


def test_a_role_page_says_that_other_work_is_open(client):
    ana, ben = team(segments=1)
    ana.translate()
    card = as_worker(client, ben).get(work_url(ben, Role.TRANSLATOR), headers=FRAGMENT).text
    assert "Other work is open" in card and links_to_work(card) == {work_button_url(ben.campaign)}
    assert "are taken" not in card and LEAVE_OPEN not in card


def test_the_work_page_asks_no_more_than_the_role_page(client):
    worker = Worker(make_campaign(segments=9), Role.TRANSLATOR, team=True)
    validators(worker.campaign)
    as_worker(client, worker)

    def queries(url):
        answer = {"lease": worker.next().lease, "text": spanish(worker.member.translations.count() + 1)}
        with CaptureQueriesContext(connection) as made:
            assert 'data-paid="10000"' in client.post(url, answer, headers=FRAGMENT).text
        return len(made)

    queries(work_url(worker))
    assert queries(work_button_url(worker.campaign)) == queries(work_url(worker))


def wait_for_a_colleague(ana, ben):
    ben.next()


def skip(ana, ben):
    ana.skip(ana.next())


def finish(ana, ben):
    ana.translate()
    ben.vote()


@pytest.mark.parametrize(
    ("arrange", "title", "may_come"),
    [
        (wait_for_a_colleague, "Nothing for you just now", True),
        (lambda ana, ben: campaigns.pause(ana.campaign), "Paused for now", True),
        (lambda ana, ben: funding.set_budget(ana.campaign, 0), "Waiting for more budget", False),
        (skip, "You have done all you can", False),
        (finish, "All done", False),
    ],
)
def test_a_worker_is_asked_to_wait_only_when_work_can_come(client, arrange, title, may_come):
    ana, ben = team(segments=1)
    arrange(ana, ben)
    card = as_worker(client, ana).get(work_button_url(ana.campaign), headers=FRAGMENT).text
    assert title in card and (LEAVE_OPEN in card) == may_come


@pytest.mark.parametrize(("judges", "title"), [(0, "More validators are needed"), (5, "Waiting for votes")])
def test_a_stranger_is_told_why_translating_waits(client, judges, title):
    worker = Worker(make_campaign(segments=12), Role.TRANSLATOR)
    validators(worker.campaign, judges)
    for _ in range(10):
        worker.translate()
    card = as_worker(client, worker).get(work_button_url(worker.campaign), headers=FRAGMENT).text
    assert title in card and (LEAVE_OPEN in card) == bool(judges)


@pytest.mark.parametrize(
    ("how_many", "text", "cause"), [(3, "asdf", "failed the automatic checks"), (10, None, "in a row were rejected")]
)
def test_a_stopped_translator_reads_why_and_goes_on_validating(client, how_many, text, cause):
    campaign = make_campaign(segments=14)
    worker, colleague = Worker(campaign), Worker(campaign, team=True)
    validators(campaign)
    for _ in range(how_many):
        rulings.reject(worker.translate(text))
    colleague.translate()
    card = as_worker(client, worker).get(work_url(worker), headers=FRAGMENT).text
    assert cause in card and "until the admin looks" in card and "stays yours" in card and "Other work is open" in card
    page = client.get(work_button_url(campaign)).text
    assert cause in page and 'data-question="vote"' in page
    record = client.get(reverse("workbench:record", args=[campaign.pk])).text
    assert cause in record and "The admin suspended you" not in record


def test_an_untested_stranger_translates_first_and_then_meets_the_quiz(client):
    campaign = make_campaign(segments=12, quiz_size=4)
    first, second = Worker(campaign), Worker(campaign)
    validators(campaign)
    page = as_worker(client, first).get(work_button_url(campaign)).text
    assert 'data-question="translate"' in page and "Quiz:" not in page and "To pass" not in page
    assert "Not tested yet" in client.get("/").text
    for _ in range(6):
        first.translate()
    page = as_worker(client, second).get(work_button_url(campaign)).text
    assert "question 1 of 4" in page and "To pass and go on working" in page
