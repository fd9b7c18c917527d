"""A team of three with no gold, from the upload to the download, pressing only what the pages offer."""

import json
from collections import Counter

from playwright.sync_api import expect

from tests.workbench.pages import PHONE
from tests.world import make_admin
from workflow import audit, jobs

NAMES = ("Ana", "Ben", "Carla")
# Each person puts their own words in the gap, as real translators do not all write the same.
SENTENCES = {
    "The bus leaves from gate 4.": ("El {} sale de la puerta 4.", "autobús", "bus", "autocar"),
    "Keep your ticket until the end.": ("{} su billete hasta el final.", "Guarde", "Conserve", "Mantenga"),
    "The office opens at 9 on Mondays.": ("La oficina abre {} a las 9.", "los lunes", "cada lunes", "todos los lunes"),
    "Children travel free with an adult.": ("Los {} viajan gratis con un adulto.", "niños", "menores", "pequeños"),
    "Do not leave your bags alone.": ("No deje {} sin vigilancia.", "sus maletas", "su equipaje", "sus bolsos"),
    "The toilets are on the first floor.": ("Los {} están en el primer piso.", "baños", "aseos", "servicios"),
    "You can pay the driver in cash.": ("Puede pagar en efectivo al {}.", "conductor", "chófer", "chofer"),
    "The journey takes 40 minutes.": ("El {} dura unos 40 minutos.", "viaje", "trayecto", "recorrido"),
    "Dogs must be kept on a lead.": ("Los perros {} ir con correa.", "deben", "tienen que", "han de"),
    "Ask our staff if you need help.": ("{} al personal si necesita ayuda.", "Pregunte", "Consulte", "Acuda"),
    "Smoking is forbidden in the station.": ("{} fumar en la estación.", "Está prohibido", "Se prohíbe", "No se puede"),
}
RIGHT = {
    source: {name: frame.format(words) for name, words in zip(NAMES, choices, strict=True)}
    for source, (frame, *choices) in SENTENCES.items()
}
MISTRANSLATED, SKIPPED_ONCE, WRONGLY_REFUSED, VOTE_SKIPPED, WRONGLY_PASSED = list(SENTENCES)[:5]
MISTAKES = {MISTRANSLATED: "El tren llega por la puerta 4.", WRONGLY_PASSED: "Deje sus maletas sin vigilancia."}
UNCLEAR, BY_THE_ADMIN = "Dep. plat. TBC, see o/leaf.", "Andén de salida por confirmar; véase al dorso."
SOURCES = [*list(SENTENCES)[:6], UNCLEAR, *list(SENTENCES)[6:]]
TASKS_IN_A_TURN, MOST_ROUNDS = 8, 10


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name, exact=True).first.click()


def set_up(admin):
    admin.goto("/console/")
    follow(admin, "New campaign")
    admin.get_by_label("Name", exact=True).fill("Bus station")
    admin.get_by_label("Translate from").fill("English")
    admin.get_by_label("Translate into").fill("Spanish")
    press(admin, "Continue")
    press(admin, "Continue")
    admin.get_by_label("Budget").fill("20")
    press(admin, "Continue")
    admin.get_by_label("My team").check()
    press(admin, "Continue")
    follow(admin, "Upload sentences")
    file = {"name": "notices.txt", "mimeType": "text/plain", "buffer": "\n".join(SOURCES).encode()}
    admin.set_input_files("[type=file]", file)
    press(admin, "Upload and preview")
    admin.click("#start")
    expect(admin.get_by_role("heading", name="Before launch")).to_be_visible()


def invite(admin, name):
    admin.locator("[name=label]").fill(name)
    press(admin, "Make the link")
    return admin.get_by_label(name, exact=True).input_value()


class Colleague:
    """The pages are in Spanish, as they are for anyone who validates it."""

    def __init__(self, page, name, link, slips):
        self.page, self.name, self.link, self.slips = page, name, link, slips
        self.has_joined = False

    def arrive(self):
        page = self.page
        page.goto(self.link)
        if not self.has_joined:
            page.get_by_label("Usuario").fill(self.name.lower())
            page.get_by_label("Contraseña").fill("lamp river seven")
            page.locator("form:has([name=password1]) button").click()
            for side in ("source", "target"):
                page.check(f"[name=native_{side}][value=yes]")
                page.fill(f"[name=years_{side}]", "20")
            page.select_option("[name=country]", "PE")
            page.check("[name=consent]")
            with page.expect_navigation():
                press(page, "Unirme")
            self.has_joined = True

    def take_turn(self):
        """Returns why there was no work at all, or None if there was some."""
        self.arrive()
        page, reason = self.page, None
        for done in range(TASKS_IN_A_TURN):
            if (waiting := page.locator("[data-waiting]")).count():
                reason = None if done else waiting.get_attribute("data-waiting").strip()
                break
            assert not page.locator("#quiz-progress").count()
            lease, source = page.locator("#task [name=lease]").first.input_value(), page.inner_text("#source")
            (self.translate if page.locator("#text").count() else self.vote)(source)
            page.wait_for_selector(f"#feedback[data-done='{lease}']", state="attached")
            if page.locator("#miss").count():
                page.click("[data-continue]")
        # Left open, the page would take the next task by itself.
        page.goto("about:blank")
        return reason

    def is_first_to(self, slip):
        self.slips[slip] += 1
        return self.slips[slip] == 1

    def translate(self, source):
        page = self.page
        if source == UNCLEAR and self.is_first_to("report"):
            page.get_by_text("Avisar de un problema").click()
            page.fill("#flag", "No se entienden las abreviaturas")
            page.keyboard.press("Enter")
        elif source == UNCLEAR or (source == SKIPPED_ONCE and self.is_first_to("skip a sentence")):
            press(page, "Saltar")
        else:
            is_wrong = source in MISTAKES and self.is_first_to(f"mistranslate {source}")
            page.fill("#text", MISTAKES[source] if is_wrong else RIGHT[source][self.name])
            with page.expect_response("**/work/") as reply:
                page.click("#send")
            if 'name="confirmed"' in reply.value.text():
                page.click("[name=confirmed]")

    def vote(self, source):
        text = self.page.inner_text("#candidate")
        is_yes = text in RIGHT[source].values()
        if is_yes and source == VOTE_SKIPPED and self.is_first_to("skip a vote"):
            return press(self.page, "Saltar")
        if is_yes and source == WRONGLY_REFUSED:
            is_yes = not self.is_first_to("wrong no")
        elif text == MISTAKES[WRONGLY_PASSED]:
            is_yes = self.is_first_to("wrong yes")
        return self.page.click(f"button[name=verdict][value={'yes' if is_yes else 'no'}]")


def work_until_all_rest(team):
    for _ in range(MOST_ROUNDS):
        reasons = []
        for colleague in team:
            reasons.append(colleague.take_turn())
            jobs.run_waiting()
        if all(reasons):
            return set(reasons)
    raise AssertionError("The team never ran out of work.")


def translate_what_is_stuck(admin):
    """Returns the admin's own texts, by source."""
    written = {}
    while admin.get_by_role("link", name="Decide them").count():
        expect(admin.get_by_role("heading", level=1)).not_to_contain_text("Finished")
        follow(admin, "Decide them")
        source = admin.locator(".segments a").first.inner_text()
        follow(admin, source)
        if source == UNCLEAR:
            expect(admin.get_by_text("No se entienden las abreviaturas").first).to_be_visible()
        written[source] = BY_THE_ADMIN if source == UNCLEAR else RIGHT[source]["Ana"]
        admin.get_by_text("Translate it yourself", exact=True).click()
        admin.locator("details[open] textarea").fill(written[source])
        press(admin, "Save as the segment's text")
        follow(admin, "Overview")
    return written


def test_from_the_upload_to_the_download(new_page):
    jobs.beat()
    admin = new_page(make_admin())
    set_up(admin)
    follow(admin, "Invite workers")
    slips = Counter()
    team = [Colleague(new_page(**PHONE), name, invite(admin, name), slips) for name in NAMES]
    follow(admin, "Back to the checklist")
    press(admin, "Launch")
    expect(admin.get_by_text("The campaign is running.")).to_be_visible()

    assert work_until_all_rest(team) == {"nothing_left"}
    assert {"report", "skip a sentence", "skip a vote", "wrong no", "wrong yes"} <= set(slips)

    follow(admin, "Overview")
    expect(admin.get_by_text("Nothing is left for the workers")).to_be_visible()
    written = translate_what_is_stuck(admin)
    assert UNCLEAR in written and set(written) <= {UNCLEAR, SKIPPED_ONCE, VOTE_SKIPPED}
    expect(admin.get_by_role("heading", level=1)).to_contain_text("Finished")
    assert team[0].take_turn() == "finished"

    follow(admin, "Download")
    with admin.expect_download() as download:
        admin.click("[name=format][value=jsonl]")
    rows = [json.loads(line) for line in download.value.path().read_text().splitlines()]
    assert [(row["source"], row["status"]) for row in rows] == [(source, "accepted") for source in SOURCES]
    for source, row in zip(SOURCES, rows, strict=True):
        assert row["translation"] in ([written[source]] if source in written else RIGHT[source].values()), row
    assert not audit.faults()
