from playwright.sync_api import expect

from ranking.models import Ballot
from tests.accessibility import assert_accessible
from tests.best_of.crowd import Ranker, best_of, write
from tests.workbench.pages import PHONE, open_work
from translation.models import Translation
from workflow import campaigns, gold

TEXTS = ["mi hermana compra pan.", "mi hermana <b>compró</b> pan.", "hermana mía pan compra.", "mi tía vende arroz."]


def open_ballot(new_page, language="en", page_options=None, **settings):
    campaign = best_of(launch=False, **settings)
    ranker = Ranker(campaign)
    write(campaigns.launch(campaign), *TEXTS)
    if campaign.quiz_size:
        gold.add(campaign, [gold.control("Good.", "bien", ["mal"], "Mal is bad.")])
    return open_work(new_page, ranker, language=language, **page_options or {})


def shown(page):
    return page.locator(".candidate .sentence").all_text_contents()


def stored_order():
    return [Translation.objects.get(pk=pk).text for (pk,) in Ballot.objects.get().places]


def test_a_key_picks_the_best(new_page):
    page = open_ballot(new_page, "es", PHONE)
    expect(page.locator("#question")).to_contain_text("mejor")
    texts = shown(page)
    assert sorted(texts) == sorted(TEXTS)
    assert_accessible(page)
    page.keyboard.press("3")
    expect(page.locator("[data-waiting]")).to_be_visible()
    assert stored_order() == [texts[2]]


def test_keys_order_all_and_a_choice_can_be_taken_back(new_page):
    page = open_ballot(new_page, full_ordering=True)
    texts = shown(page)
    for key in ("2", "4", "1", "4", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".place").all_text_contents() == ["Second", "Best", "", ""]
    expect(page.locator("#send-order")).to_be_disabled()
    page.keyboard.press("3")
    page.locator(".candidate").nth(3).click()
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(page.locator("[data-waiting]")).to_be_visible()
    assert stored_order() == [texts[n] for n in (1, 0, 2, 3)]


def test_an_ordering_works_without_scripts(new_page):
    page = open_ballot(new_page, page_options={"java_script_enabled": False}, full_ordering=True)
    texts = shown(page)
    page.locator("noscript button").click()
    expect(page.get_by_text("Give each translation a place of its own.")).to_be_visible()
    for place, number in enumerate("4321"):
        page.locator("select[name=ranking]").nth(place).select_option(label=number)
    page.locator("noscript button").click()
    expect(page.locator("[data-waiting]")).to_be_visible()
    assert stored_order() == texts[::-1]


def test_a_missed_control_shows_the_best_translation(new_page):
    page = open_ballot(new_page, quiz_size=1)
    page.locator(".candidate", has_text="mal").click()
    expect(page.locator("#miss")).to_contain_text("bien")
    expect(page.locator("#miss")).to_contain_text("Mal is bad.")
