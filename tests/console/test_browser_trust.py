"""Auditing, contests, proposed gold and signs of fraud, as an admin and a reviewer meet them."""

import pytest
from playwright.sync_api import expect

from marketplace.models import Role
from tests.accessibility import assert_accessible
from tests.workbench.pages import PHONE
from tests.world import Worker, make_admin, make_campaign, validators
from workflow import work
from workflow.generated_gold import Material
from workflow.trust import fraud


@pytest.fixture
def campaign(transactional_db, monkeypatch):
    """Twelve segments accepted at a speed that nobody could keep up, and one miss of the admin's gold contested."""
    monkeypatch.setattr(Material, "unit", lambda *_: None)
    no_hidden_gold = {"vote_gold_percent": 0, "translation_gold_percent": 0}
    campaign = make_campaign(12, gold_units=10, manager=make_admin(), votes_wanted=2, **no_hidden_gold)
    translator, panel = Worker(campaign, Role.TRANSLATOR), validators(campaign, 2)
    for worker in (translator, *panel):
        worker.sit_quiz(misses=1)
    for _ in range(12):
        translator.translate()
        for validator in panel:
            validator.vote()
    miss = translator.member.gold_answers.earliest("pk")
    work.contest(translator.user, campaign.pk, miss.lease.token, "Both words are used here.")
    fraud.examine(campaign.pk)
    return campaign


def test_from_a_drawn_sample_to_its_precision(campaign, new_page):
    admin, reviewer = new_page(campaign.managers.get(), **PHONE), new_page(**PHONE)
    admin.goto(f"/console/{campaign.pk}/trust/")
    admin.get_by_label("Reviewer").fill("The reviewer")
    admin.get_by_label("Translations to check").fill("2")
    admin.get_by_role("button", name="Draw the sample").dblclick(delay=20)
    reviewer.goto(admin.get_by_label("Link for The reviewer").input_value())
    assert_accessible(reviewer)
    reviewer.get_by_role("button", name="Yes").click()
    expect(reviewer.get_by_text("2 / 2")).to_be_visible()
    reviewer.get_by_label("what is wrong").fill("Extra words at the end")
    reviewer.get_by_role("button", name="No").click()
    expect(reviewer.get_by_text("The review is complete")).to_be_visible()

    admin.reload()
    assert campaign.audit_samples.count() == 1
    for text in ("95% interval 9.5% to 90.5%", "Extra words at the end", "faster than anyone can type"):
        expect(admin.get_by_text(text)).to_be_visible()
    assert_accessible(admin)


def test_a_contest_is_upheld_and_proposed_gold_approved(campaign, new_page):
    admin = new_page(campaign.managers.get(), **PHONE)
    admin.goto(f"/console/{campaign.pk}/trust/gold/")
    assert_accessible(admin)
    admin.get_by_role("button", name="retire the unit").click()
    expect(admin.get_by_text("Everyone has been scored again")).to_be_visible()

    admin.get_by_role("link", name="Proposed gold").click()
    admin.get_by_role("button", name="Propose 50 units").click()
    admin.get_by_label("Approve unit 1", exact=True).uncheck()
    assert_accessible(admin)
    admin.get_by_role("button", name="Approve the ticked units").click()
    expect(admin.get_by_text("and discarded 1.")).to_be_visible()
    assert campaign.gold_units.filter(state="active").count() > 9
