"""Prolific, payouts and the account pages, in Chromium."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from marketplace import dues
from marketplace.models import Member, Participation, Role, User
from tests.accessibility import assert_accessible
from tests.pay.helpers import earn
from tests.workbench.pages import PHONE
from tests.world import Worker, knows, make_admin, make_campaign


def link_for(template, pid):
    return re.sub(r"{{%(\w+)%}}", lambda name: pid if name[1] == "PROLIFIC_PID" else name[1].lower(), template)


def consent(page):
    for side in ("source", "target"):
        page.check(f"[name=native_{side}][value=yes]")
        page.fill(f"[name=years_{side}]", "20")
    page.select_option("[name=country]", "UY")
    page.check("[name=consent]")
    page.get_by_role("button", name="Start the study").click()


def send(page, control):
    lease = page.locator("#task [name=lease]").first.input_value()
    page.click(control)
    expect(page.locator("#feedback")).to_have_attribute("data-done", lease)


def answer_quiz(page, rightly):
    is_yes = knows(page.inner_text("#task")) == rightly
    send(page, f"[name=verdict][value={'yes' if is_yes else 'no'}]")
    if not rightly:
        page.click("[data-continue]")


def finish(page):
    """Returns the address that the participant is sent to."""
    page.get_by_role("button", name="Finish the study").click()
    return page.get_by_role("link", name="Return to Prolific").get_attribute("href")


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).click()
    return Path(download.value.path()).read_text()


def test_a_prolific_study_from_its_link_to_its_bonus_file(new_page):
    admin = make_admin()
    settings = {"quiz_size": 2, "translation_gold_percent": 0, "translation_price": 900_000}
    campaign = make_campaign(9, gold_units=8, manager=admin, **settings)
    console = new_page(admin)
    console.goto(f"/console/{campaign.pk}/prolific/")
    study = {"name": "Wave 1", "tasks": "2", "places": "5", "reward": "1.50"}
    for name, value in {**study, "completion_code": "CDONE", "screened_out_code": "COUT"}.items():
        console.fill(f"form.card [name={name}]", value)
    assert_accessible(console)
    console.get_by_role("button", name="Make the link").click()
    link = console.get_by_label("The study's URL").input_value()

    page = new_page(**PHONE)
    page.goto(link_for(link, "60ffe5c8371090c7041d43f8"))
    assert_accessible(page)
    consent(page)
    answer_quiz(page, rightly=True)
    answer_quiz(page, rightly=True)
    page.fill("#text", "El autobús sale de la puerta 1.")
    send(page, "#send")
    expect(page.get_by_text("1 of 2 tasks done")).to_be_visible()
    assert_accessible(page)

    stranger = new_page()
    assert stranger.goto(link_for(link, "60ffe5c8371090c7041d43f8")).status == 403
    stranger.goto("/account/statement/")
    expect(stranger).to_have_url(re.compile("/accounts/login/"))

    page.goto(link_for(link, "60ffe5c8371090c7041d43f8"))
    page.fill("#text", "El autobús sale de la puerta 2.")
    send(page, "#send")
    assert finish(page) == "https://app.prolific.com/submissions/complete?cc=CDONE"
    assert_accessible(page)

    stranger.goto(link_for(link, "60ff44a1d00991f1dfe405d9"))
    consent(stranger)
    answer_quiz(stranger, rightly=False)
    assert finish(stranger).endswith("?cc=COUT")

    console.reload()
    assert_accessible(console)
    console.get_by_role("button", name="Sign-in link").last.click()
    stranger.goto(console.get_by_label("Sign-in link").input_value())
    stranger.get_by_role("button", name="Continue").click()
    expect(stranger.get_by_text("CDONE")).to_be_visible()
    console.get_by_role("link", name="Payouts").click()
    console.get_by_role("button", name="Make a batch").click()
    assert downloaded(console, "Download") == "60ffe5c8371090c7041d43f8,0.30\n"
    assert dues.of(Participation.objects.first().member) == dues.Dues(1_804_000, 0, 300_000, 1_500_000)


def test_a_worker_is_paid_and_then_leaves(new_page):
    admin = make_admin()
    worker = Worker(campaign := make_campaign(manager=admin), Role.TRANSLATOR)
    worker.translate()
    earn(worker, "12.345")

    page = new_page(worker.user, **PHONE)
    page.goto("/account/statement/")
    page.get_by_role("link", name="Add payout details").click()
    page.get_by_role("link", name="Mobile money").click()
    for name, value in {"holder": "Wanjiru Kamau", "provider": "M-Pesa", "account": "0712345678"}.items():
        page.fill(f"[name={name}]", value)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("with its country code, such as")).to_be_visible()
    page.fill("[name=account]", "+254 712 345678")
    page.get_by_role("button", name="Save").click()
    assert_accessible(page)

    console = new_page(admin)
    console.on("dialog", lambda dialog: dialog.accept())
    console.goto(f"/console/{campaign.pk}/payouts/")
    assert_accessible(console)
    console.get_by_role("button", name="Make a batch").click()
    assert "mobile,Wanjiru Kamau,M-Pesa,254712345678,12.35,USD" in downloaded(console, "Download")
    assert_accessible(console)
    console.get_by_role("button", name="Mark paid").click()
    expect(console.get_by_text("Batch 1 is marked paid.")).to_be_visible()

    page.goto("/account/statement/")
    expect(page.locator(".stat dd")).to_have_text(["$12.355", "$12.35", "$0.005"])
    assert_accessible(page)
    assert ",paid,1,-12.35,USD,254712345678" in downloaded(page, "Download as CSV")

    page.goto("/account/tokens/")
    page.fill("[name=name]", "Laptop")
    page.get_by_role("button", name="Make a token").click()
    header = {"Authorization": f"Bearer {page.inner_text('#secret')}"}
    assert page.request.post(f"/api/v1/work/{campaign.pk}/translator/next/", headers=header).ok
    assert_accessible(page)
    page.get_by_role("button", name="Revoke").click()
    assert page.request.post(f"/api/v1/work/{campaign.pk}/translator/next/", headers=header).status == 401

    page.goto("/account/data/")
    assert json.loads(downloaded(page, "Download as JSON"))["payout_details"]["holder"] == "Wanjiru Kamau"
    assert_accessible(page)
    page.check("[name=waive]")
    page.check("[name=sure]")
    page.get_by_role("button", name="Erase my account").click()
    expect(page.get_by_role("heading", name="Your account is erased")).to_be_visible()
    assert not User.objects.filter(pk=worker.user.pk).exists()
    assert dues.of(Member.objects.get()).waived == 5_000
