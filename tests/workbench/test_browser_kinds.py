"""The Work page as the task changes from one kind to another."""

import re

import pytest
from playwright.sync_api import expect

from marketplace.models import Role
from ranking.models import Ballot
from tests.accessibility import assert_accessible
from tests.best_of.crowd import best_of, write
from tests.workbench.pages import PHONE, open_work, spanish, wait_until_keys_count, work_button_url, work_url
from tests.world import Worker, make_campaign
from validation.models import Vote
from workflow import campaigns

FOR_TRANSLATING, FOR_VOTING = "Say everything that the original says", "Answer no if anything is wrong"


@pytest.fixture
def team(transactional_db):
    campaign = make_campaign(segments=6, policy="adaptive")
    return [Worker(campaign, team=True) for _ in range(2)]


def open_with_time_stopped(new_page, worker, **options):
    """So that how quick a key is does not depend on the machine."""
    page = open_work(new_page, worker, any_role=True, **options)
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    return page


def test_typing_on_after_a_translation_casts_no_vote(new_page, team):
    ana, ben = team
    page = open_with_time_stopped(new_page, ben, **PHONE)
    expect(page).to_have_title(re.compile("^Translate · "))
    expect(page.get_by_text(FOR_TRANSLATING)).to_be_visible()
    ana.translate()
    page.keyboard.type(spanish(1) + "\n")

    expect(page).to_have_title(re.compile("^Validate · "))
    expect(page.get_by_text(FOR_VOTING)).to_be_visible()
    expect(page.get_by_text(FOR_TRANSLATING)).to_be_hidden()
    expect(page.locator("#task [data-start]")).to_be_focused()
    yes = page.locator("button[value=yes]")
    yes.scroll_into_view_if_needed()
    yes.click(force=True)
    for key in "yn 12r\n":
        page.keyboard.type(key)
        page.clock.run_for(400)
    page.clock.run_for(400)
    page.clock.resume()
    assert_accessible(page)
    assert not Vote.objects.exists()

    page.keyboard.press("y")
    expect(page.locator("#earned")).to_have_text("$0.012")
    expect(page).to_have_title(re.compile("^Translate · "))
    expect(page.get_by_text(FOR_TRANSLATING)).to_be_hidden()


def test_quick_keys_after_a_vote_send_no_translation(new_page, team):
    ana, ben = team
    ana.translate()
    page = open_with_time_stopped(new_page, ben)
    page.keyboard.press("y")
    expect(page.locator("#text")).to_be_focused()
    page.keyboard.type("yr\n")
    page.clock.run_for(800)
    expect(page.locator("#text")).to_have_value("")
    page.keyboard.type(spanish(2) + "\n")
    expect(page.locator("#source")).to_contain_text("gate 3")
    assert ben.member.translations.get().text == spanish(2)


def test_a_draft_is_shared_with_the_translators_page(new_page, team):
    ana, ben = team
    page = open_work(new_page, ben, any_role=True)
    page.fill("#text", "El autobús")
    ana.translate()
    page.goto(work_url(ben, Role.TRANSLATOR))
    page.keyboard.type(" sale")
    page.goto(work_button_url(ben.campaign))
    expect(page.locator("#text")).to_have_value("El autobús sale")


def test_a_waiting_role_page_offers_other_work_when_it_comes(new_page, transactional_db):
    campaign = make_campaign(segments=1, policy="adaptive")
    ana, ben = (Worker(campaign, team=True) for _ in range(2))
    ana.next()
    page = open_work(new_page, ben, Role.TRANSLATOR, **PHONE)
    expect(page.get_by_text("Leave this page open")).to_be_visible()
    ana.translate()
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_text("Other work is open")).to_be_visible()
    assert_accessible(page)
    page.locator("#task").get_by_role("link", name="Work").click()
    expect(page.locator("#candidate")).to_be_visible()


def test_a_ballot_that_comes_later_can_be_put_in_order(new_page, transactional_db):
    campaign = best_of(full_ordering=True, launch=False)
    ranker = Worker(campaign, Role.RANKER, team=True)
    campaign = campaigns.launch(campaign)
    page = open_work(new_page, ranker, any_role=True)
    expect(page).to_have_title(re.compile("^Work · "))
    write(campaign, "mi hermana compra pan.", "mi hermana vende pan.", "hermana pan.", "mi tía vende arroz.")
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page).to_have_title(re.compile("^Pick the best · "))
    wait_until_keys_count(page)
    page.keyboard.type("2143\n")
    expect(page.locator("#earned")).to_have_text("$0.002")
    assert len(Ballot.objects.get().places) == 4
