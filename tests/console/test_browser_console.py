from playwright.sync_api import expect

from marketplace.models import Role
from tests.accessibility import assert_accessible
from tests.console.scenes import add_model, busy_campaign, main_pages, url
from tests.workbench.pages import PHONE
from tests.world import Worker, make_admin, make_campaign
from workflow import jobs


def test_every_page_is_accessible_on_a_phone_in_tamil_and_urdu(new_page):
    campaign = busy_campaign()
    page = new_page(campaign.managers.get(), **PHONE)
    for address in [*main_pages(campaign), url("setup", campaign, "method"), url("setup", campaign, "countries")]:
        assert page.goto(address).ok
        assert_accessible(page)
    page.goto(url("segments", campaign))
    assert page.eval_on_selector("[lang=ur]", "text => [getComputedStyle(text).direction, text.translate]") == [
        "rtl",
        False,
    ]


def test_the_checklist_and_the_wide_layouts_are_accessible(new_page):
    busy = busy_campaign()
    admin = busy.managers.get()
    draft = make_campaign(manager=admin, launch=False, quiz_size=10)
    page = new_page(admin)
    for address in (url("overview", draft), url("overview", busy), url("workers", busy), url("segments", busy)):
        page.goto(address)
        assert_accessible(page)


def test_only_the_settings_that_apply_are_shown(new_page):
    admin = make_admin()
    campaign, page = make_campaign(manager=admin, launch=False), new_page(admin)
    page.goto(url("method", campaign))
    votes, delta = page.get_by_label("Votes on each translation"), page.get_by_label("Quality to keep")
    page.get_by_role("button", name="Small team").click()
    expect(votes).to_have_value("2")
    expect(delta).to_be_hidden()
    page.get_by_role("button", name="Strict").click()
    expect(page.get_by_role("radio", name="Fixed")).to_be_checked()
    expect(votes).to_have_value("5")
    votes.fill("0")
    page.check("[value=best-of]")
    page.check("[value=threshold]")
    expect(votes).to_be_hidden()
    expect(delta).to_have_value("95")
    page.get_by_role("button", name="Save").click()
    expect(votes).to_be_focused()
    page.check("[value=cycles]")
    expect(page.locator("[value=adaptive]")).to_be_checked()


def test_delta_is_picked_on_the_curve(new_page):
    admin = make_admin()
    campaign, page = make_campaign(manager=admin, method="best-of"), new_page(admin, **PHONE)
    add_model(campaign)
    page.goto(url("model", campaign))
    assert_accessible(page)
    page.locator(".point").last.click()
    expect(page.locator("[data-point]:visible")).to_contain_text("4.00")
    page.get_by_role("slider").press("ArrowLeft")
    page.get_by_role("button", name="Use this δ").click()
    expect(page.get_by_text("now keeps 99%")).to_be_visible()


def test_the_overview_refreshes_and_says_when_it_cannot(new_page):
    admin = make_admin()
    campaign, page = make_campaign(segments=4, manager=admin, votes_wanted=1), new_page(admin)
    jobs.beat()
    page.clock.install()
    page.goto(url("overview", campaign))
    Worker(campaign, Role.TRANSLATOR).translate()
    Worker(campaign, Role.VALIDATOR).vote()
    page.context.set_offline(True)
    page.clock.fast_forward(10_000)
    expect(page.get_by_text("could not be refreshed")).to_be_visible()
    page.context.set_offline(False)
    page.clock.fast_forward(10_000)
    expect(page.locator(".figure").first).to_have_text("25%")
    expect(page.get_by_text("could not be refreshed")).to_be_hidden()


def test_ticked_segments_are_dropped_only_once_confirmed(new_page):
    admin = make_admin()
    campaign, page = make_campaign(manager=admin), new_page(admin)
    page.goto(url("segments", campaign))
    page.get_by_label("Tick all").check()
    page.get_by_label("Tick 2").uncheck()
    page.get_by_label("Action").select_option("Drop")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Apply").click()
    assert not campaign.segments.filter(status="dropped").exists()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("Dropped 2 segments.")).to_be_visible()


def test_three_personal_links_take_three_names_and_nothing_else(new_page):
    campaign = make_campaign(manager=(admin := make_admin()), invites_team=True)
    page = new_page(admin)
    page.goto(url("invitations", campaign))
    page.uncheck("[value=validator]")
    page.get_by_label("Name", exact=True).focus()
    for name in ("Ana", "Ben", "Caro"):
        expect(page.get_by_label("Name", exact=True)).to_be_focused()
        page.keyboard.type(f"{name}\n")
        expect(page.get_by_text(f"The link for {name} is ready.")).to_be_visible()
    made = campaign.invitations.order_by("pk").values_list("label", "team", "places", "roles")
    assert list(made) == [(name, True, 1, ["translator"]) for name in ("Ana", "Ben", "Caro")]
