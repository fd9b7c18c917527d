"""Typed text survives whatever happens between the keyboard and the database."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from marketplace import people
from marketplace.models import Role
from tests.accessibility import assert_accessible
from tests.workbench.pages import expire_leases, open_work, spanish, work_url
from tests.world import Worker, make_campaign
from translation.models import Translation


@pytest.fixture
def worker(transactional_db):
    return Worker(make_campaign(), Role.TRANSLATOR)


@pytest.fixture
def bench(new_page, worker):
    page = open_work(new_page, worker)
    page.fill("#text", spanish(1))
    return page


def assert_sent_once(page, worker):
    expect(page.locator("#source")).to_contain_text("gate 2")
    expect(page.locator("#earned")).to_have_text("$0.01")
    expect(page.locator("#text")).to_have_value("")
    assert list(worker.member.translations.values_list("text", flat=True)) == [spanish(1)]
    assert page.evaluate("localStorage.length") == 0


def lose_the_reply(route):
    route.fetch()
    route.abort()


def test_a_look_at_other_work(bench, worker):
    people.join(people.invite(worker.campaign, [Role.VALIDATOR]), worker.user, people.Survey())
    bench.goto(work_url(worker, Role.VALIDATOR))
    expect(bench.locator("#unsent")).to_be_empty()
    bench.goto(work_url(worker))
    expect(bench.locator("#text")).to_have_value(spanish(1))
    bench.keyboard.press("Enter")
    assert_sent_once(bench, worker)


def test_a_lost_connection(bench, worker):
    bench.context.set_offline(True)
    bench.click("#send")
    expect(bench.get_by_text("No connection")).to_be_visible()
    bench.context.set_offline(False)
    assert_sent_once(bench, worker)
    expect(bench.get_by_text("No connection")).to_be_hidden()


def test_a_lost_reply(bench, worker):
    bench.route("**/work/**", lose_the_reply, times=1)
    bench.click("#send")
    assert_sent_once(bench, worker)


def test_a_lost_reply_and_a_reload(bench, worker):
    bench.route(
        "**/work/**", lambda route: lose_the_reply(route) if route.request.method == "POST" else route.continue_()
    )
    bench.click("#send")
    expect(bench.get_by_text("No connection")).to_be_visible()
    bench.reload()
    assert_sent_once(bench, worker)


def test_a_server_error(bench, worker):
    bench.route("**/work/**", lambda route: route.fulfill(status=500), times=1)
    bench.click("#send")
    expect(bench.get_by_text("could not be sent")).to_be_visible()
    bench.click("#send")
    assert_sent_once(bench, worker)


def test_signing_in_again(bench, worker):
    worker.user.set_password("lamp river seven")
    worker.user.save()
    Session.objects.all().delete()
    bench.click("#send")
    bench.fill("[name=login]", worker.user.username)
    bench.fill("[name=password]", "lamp river seven")
    bench.keyboard.press("Enter")
    expect(bench.locator("#text")).to_have_value(spanish(1))
    bench.click("#send")
    assert_sent_once(bench, worker)


def test_an_expired_lease_whose_task_is_still_free(bench, worker):
    expire_leases(worker.campaign)
    bench.click("#send")
    assert_sent_once(bench, worker)


def test_an_expired_lease_whose_task_went_to_somebody_else(bench, worker):
    expire_leases(worker.campaign)
    Worker(worker.campaign, Role.TRANSLATOR).translate()
    bench.reload()
    expect(bench.locator("#source")).to_contain_text("gate 2")
    expect(bench.locator("#unsent")).to_contain_text(spanish(1))
    assert_accessible(bench)

    bench.get_by_role("link", name="Go back to it").click()
    expect(bench.locator("#text")).to_have_value(spanish(1))
    bench.click("#send")
    expect(bench.locator("#feedback")).to_contain_text("Your time ran out")
    expect(bench.get_by_text(spanish(1))).to_have_count(1)
    bench.reload()
    bench.get_by_role("button", name="Discard it").click()
    assert bench.evaluate("localStorage.length") == 0
    assert Translation.objects.count() == 1


def test_the_next_person_at_this_browser_sees_no_draft(bench, worker, new_page):
    other = open_work(new_page, Worker(worker.campaign, Role.TRANSLATOR))
    bench.context.add_cookies(other.context.cookies())
    bench.reload()
    expect(bench.locator("#source")).to_contain_text("gate 2")
    expect(bench.get_by_text(spanish(1))).to_have_count(0)
