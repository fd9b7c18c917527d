"""From a file of sentences to a downloaded corpus, with everyone in a browser."""

import json
from ipaddress import ip_network

from playwright.sync_api import expect

from marketplace.models import User
from tests.world import make_admin
from workflow import audit, jobs

SENTENCES = {f"The bus leaves from gate {gate}.": f"El autobús sale de la puerta {gate}." for gate in (1, 2, 3, 4)}
MISTAKE = "El tren sale de la puerta 1."
GOLD = "source,translation,answer\n" + "".join(
    f"Room {n} is free.,La sala {n} está {'ocupada,no' if n % 2 else 'libre,yes'}\n" for n in range(30)
)
RIGHT = SENTENCES | {f"Room {n} is free.": f"La sala {n} está libre" for n in range(30)}
# As a trusted proxy would report them. They are only looked up in the table of countries.
ADDRESSES = {"ES": "80.58.61.250", "DE": "80.128.0.1"}


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name, exact=True).first.click()


def upload(admin, link, name, text):
    follow(admin, "Overview", link)
    admin.set_input_files("[type=file]", {"name": name, "mimeType": "text/plain", "buffer": text.encode()})
    press(admin, "Upload and preview")
    admin.click("#start")
    expect(admin.get_by_role("heading", name="Before launch")).to_be_visible()


def set_up(admin):
    admin.goto("/console/")
    follow(admin, "New campaign")
    admin.get_by_label("Name", exact=True).fill("Bus station")
    admin.get_by_label("Translate from").fill("English")
    admin.get_by_label("Translate into").fill("Spanish")
    press(admin, "Continue")
    admin.check("[value=fixed]")
    press(admin, "Small team")
    press(admin, "Continue")
    admin.get_by_label("an hour of work").fill("36")
    expect(admin.get_by_label("A translation")).to_have_value("0.85")
    admin.get_by_label("A translation").fill("0.01")
    admin.get_by_label("A vote").fill("0.002")
    admin.get_by_label("Budget").fill("0.10")
    press(admin, "Continue")
    expect(admin.get_by_label("Countries of validators")).to_be_hidden()
    admin.check("[value=strangers]")
    admin.get_by_label("Countries of validators").fill("Spain")
    press(admin, "Continue")
    expect(admin.get_by_role("button", name="Launch")).to_be_disabled()
    upload(admin, "Upload sentences", "sentences.txt", "\n".join(SENTENCES))
    upload(admin, "Upload gold", "gold.csv", GOLD)


def set_gold(admin, among_votes):
    follow(admin, "Settings", "Quiz and gold")
    admin.get_by_label("Questions in the quiz").fill("4")
    admin.get_by_label("Gold among votes").fill(str(among_votes))
    admin.get_by_label("with a gold pair").fill("0")
    press(admin, "Save")
    expect(admin.get_by_text("Saved.")).to_be_visible()


def invite(admin, role):
    follow(admin, "Workers", "Invite workers")
    for box in admin.locator("[name=roles]").all():
        box.set_checked(box.input_value() == role)
    with admin.expect_navigation():
        press(admin, "Make the link")
    return admin.locator("[readonly]").first.input_value()


def join(new_page, link, name, country="ES"):
    page = new_page(User.objects.create(username=name), extra_http_headers={"X-Forwarded-For": ADDRESSES[country]})
    page.goto(link)
    for side in ("source", "target"):
        page.check(f"[name=native_{side}][value=yes]")
        page.fill(f"[name=years_{side}]", "20")
    page.select_option("[name=country]", country)
    page.check("[name=consent]")
    with page.expect_navigation():
        page.locator("form:has([name=consent]) button").click()
    return page, page.url


def work(worker, *, careless=False, mistakes=()):
    """Answer until there is nothing to do, and return the reason."""
    page, address = worker
    page.goto(address)
    while not (waiting := page.locator("[data-waiting]")).count():
        if page.locator("#text").count():
            source = page.inner_text("#source")
            page.fill("#text", MISTAKE if source in mistakes else SENTENCES[source])
            button = "#send"
        else:
            is_yes = RIGHT[page.inner_text("#source")] == page.inner_text("#candidate")
            is_quiz = page.locator("#step progress").count()
            button = f"button[name=verdict][value={'yes' if is_yes != (careless and not is_quiz) else 'no'}]"
        lease = page.locator("#task [name=lease]").first.input_value()
        page.click(button)
        page.wait_for_selector(f"#feedback[data-done='{lease}']", state="attached")
        if page.locator("#miss").count():
            page.click("[data-continue]")
    reason = waiting.get_attribute("data-waiting").strip()
    # Left open, the page would take the next task by itself.
    page.goto("about:blank")
    return reason


def test_from_the_upload_to_the_download(new_page, settings):
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.1"), ip_network("::1")]
    jobs.beat()
    admin = new_page(make_admin())
    set_up(admin)
    set_gold(admin, among_votes=100)
    to_translate, to_validate = invite(admin, "translator"), invite(admin, "validator")
    follow(admin, "Overview")
    press(admin, "Launch")
    expect(admin.get_by_text("The campaign is running.")).to_be_visible()

    ana, ben = (join(new_page, to_translate, name) for name in ("ana", "ben"))
    carla, dani, careless = (join(new_page, to_validate, name) for name in ("carla", "dani", "careless"))
    abroad = join(new_page, to_validate, "abroad", "DE")
    expect(carla[0].locator("html")).to_have_attribute("lang", "es")
    assert work(abroad) == "region declared"

    work(ana, mistakes=list(SENTENCES)[:1])
    assert work(careless, careless=True) == "suspended gold"
    set_gold(admin, among_votes=0)
    for _ in range(3):
        reasons = [work(worker) for worker in (carla, dani, ben)]
    assert reasons[-1] == "budget"

    follow(admin, "Overview")
    expect(admin.get_by_text("1 worker refused for region")).to_be_visible()
    expect(admin.get_by_text("The budget has run out")).to_be_visible()
    follow(admin, "Raise the budget")
    admin.get_by_label("Budget").fill("1")
    press(admin, "Save")
    expect(admin.get_by_text("Saved.")).to_be_visible()
    # A campaign is not finished while a change waits to be applied to its segments.
    jobs.run_waiting()
    assert [work(worker) for worker in (ben, carla, dani)][-1] == "finished"

    follow(admin, "Segments", "The bus leaves from gate 1.")
    expect(admin.locator(".story h3")).to_have_text(["Translation 1 Rejected", "Translation 2 The segment's text"])
    follow(admin, "Overview")
    expect(admin.get_by_role("heading", level=1)).to_contain_text("Finished")
    follow(admin, "Download")
    with admin.expect_download() as download:
        admin.click("[name=format][value=jsonl]")
    rows = map(json.loads, download.value.path().read_text().splitlines())
    assert {row["source"]: row["translation"] for row in rows} == SENTENCES
    assert not audit.faults()
