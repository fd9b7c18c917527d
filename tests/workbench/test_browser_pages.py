"""Every worker's page, on a phone, as a person meets it."""

from django.urls import reverse
from playwright.sync_api import expect

from marketplace import people
from marketplace.models import GlossaryTerm, GoldAnswer, Role
from tests.accessibility import assert_accessible
from tests.workbench.pages import PHONE, open_work, spanish, work_url
from tests.world import Worker, knows, make_campaign
from translation.models import Translation
from workflow import campaigns, rulings

URDU = "Ali Khan نے کہا کہ بس دروازہ نمبر ۱ سے روانہ ہوگی۔"
TAMIL = "பேருந்து 1ஆம் வாயிலிலிருந்துபுறப்படும்என்றுஅலிகான்தெரிவித்திருக்கிறார்கள்."


def answer_quiz(page, number, *, rightly):
    expect(page.locator("#quiz-progress")).to_contain_text(f"question {number} of")
    page.keyboard.press("y" if knows(page.inner_text("#candidate")) == rightly else "n")


def test_from_the_invitation_to_the_first_translation(new_page):
    campaign = make_campaign(gold_units=12, quiz_size=5, translation_gold_percent=100, instructions="Use usted.")
    page = new_page(**PHONE)
    page.goto(reverse("workbench:join", args=[people.invite(campaign, [Role.TRANSLATOR]).token]))
    assert_accessible(page)
    page.get_by_label("Username").fill("amara")
    page.get_by_label("Password").fill("lamp river seven")
    page.get_by_role("button", name="Create my account").click()

    for language, native in (("English", "No"), ("Spanish", "Yes")):
        page.get_by_role("group", name=f"native speaker of {language}").get_by_label(native).check()
        page.get_by_label(f"years have you spoken {language}").fill("12")
    page.get_by_label("Which country").select_option(label="Peru")
    page.get_by_label("I agree").check()
    assert_accessible(page)
    page.get_by_role("button", name="Join the campaign").click()

    expect(page.get_by_text("Use usted.")).to_be_visible()
    assert_accessible(page)
    answer_quiz(page, 1, rightly=False)
    expect(page.locator("#miss")).to_be_focused()
    page.keyboard.press("y")  # too quick: it must not answer the next question unseen
    page.get_by_text("I think I was right").click()
    assert_accessible(page)
    page.get_by_label("Tell the admin why").fill("Both are fine")
    page.keyboard.press("Enter")
    expect(page.locator("#miss")).to_contain_text("Sent.")
    assert GoldAnswer.objects.get().contest_reason == "Both are fine"
    page.keyboard.press("Enter")
    for number in range(2, 6):
        answer_quiz(page, number, rightly=True)

    expect(page.locator("#feedback")).to_contain_text("You passed the quiz")
    page.get_by_label("Yes" if knows(page.inner_text("#pair-translation")) else "No", exact=False).first.check()
    page.fill("#text", spanish(4))
    page.click("#send")
    expect(page.locator("#problems")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="It is right as it is").click()
    expect(page.locator("#earned")).to_have_text("$0.022")

    page.get_by_role("link", name="My translations").click()
    rulings.reject(Translation.objects.get(), reason="Wrong gate.")
    expect(page.get_by_text("Wrong gate.")).to_be_visible(timeout=15_000)
    assert_accessible(page)
    for link in ("My record", "The terms that I agreed to", "My work"):
        page.get_by_role("link", name=link).click()
        page.wait_for_load_state()
        assert_accessible(page)


def test_urdu_and_tamil_keep_their_direction_and_are_not_auto_translated(new_page):
    campaign = make_campaign(segments=1, source="ur", target="ta")
    campaign.segments.update(source=URDU, context=URDU)
    GlossaryTerm.objects.create(campaign=campaign, source="دروازہ", target="வாயில்")
    page = open_work(new_page, Worker(campaign), **PHONE)

    def written(selector):
        return page.eval_on_selector(selector, "e => [e.lang, getComputedStyle(e).direction, e.translate]")

    assert (written("#source"), written("#text")) == (["ur", "rtl", False], ["ta", "ltr", False])
    assert_accessible(page)
    page.fill("#text", TAMIL)
    page.click("#send")
    expect(page.locator("[data-waiting]")).to_be_visible()

    page = open_work(new_page, Worker(campaign, Role.VALIDATOR), **PHONE)
    assert (written("#source"), written("#candidate")) == (["ur", "rtl", False], ["ta", "ltr", False])
    page.get_by_text("No, and I can say why").click()
    page.get_by_text("Report a problem").click()
    assert_accessible(page)


def test_work_resumes_by_itself(new_page):
    worker = Worker(campaigns.pause(make_campaign()), Role.TRANSLATOR)
    page = open_work(new_page, worker)
    expect(page.get_by_text("has paused this campaign")).to_be_visible()
    assert_accessible(page)
    campaigns.launch(worker.campaign)
    expect(page.locator("#text")).to_be_focused(timeout=15_000)


def test_the_loop_works_without_scripts(new_page):
    worker = Worker(make_campaign(), Role.TRANSLATOR)
    page = open_work(new_page, worker, java_script_enabled=False)
    page.fill("#text", spanish(1))
    page.click("#send")
    page.get_by_role("button", name="Skip").click()
    expect(page.locator("#source")).to_contain_text("gate 3")
    assert page.url.endswith(work_url(worker)) and Translation.objects.count() == 1


def test_account_and_error_pages_are_accessible(new_page):
    stranger, member = new_page(**PHONE), new_page(Worker(make_campaign(), Role.TRANSLATOR).user, **PHONE)
    visits = [
        (stranger, url) for url in (reverse("account_login"), reverse("account_signup"), "/join/gone/", "/nowhere")
    ]
    visits += [(member, reverse(name)) for name in ("account_email", "account_change_password")]
    for page, url in visits:
        page.goto(url)
        assert_accessible(page)
