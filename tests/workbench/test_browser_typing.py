"""Keys, IMEs and pasting."""

import pytest
from playwright.sync_api import expect

from marketplace.models import Role
from tests.workbench.pages import PHONE, open_work, spanish
from tests.world import Worker, knows, make_campaign
from translation.models import Translation
from validation.models import Vote

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def press_while_composing(page, text):
    """Chromium's own IME path: compose, press Enter to choose, and then the echo of Enter that Korean input sends."""
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": text, "selectionStart": 0, "selectionEnd": len(text)})
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    page.evaluate(
        """document.addEventListener("compositionend", ({target}) => target.dispatchEvent(
            new KeyboardEvent("keydown", {key: "Enter", keyCode: 13, bubbles: true, cancelable: true})
        ), {once: true})"""
    )
    ime.send("Input.insertText", {"text": text})


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def sent(page):
    page.click("#send")
    expect(page.locator("#source")).to_contain_text("gate 2")
    return Translation.objects.get()


def test_enter_in_an_ime_sends_nothing_and_is_no_paste(new_page):
    page = open_work(new_page, Worker(make_campaign(target="ja"), Role.TRANSLATOR))
    press_while_composing(page, "バスは1番乗り場から")
    press_while_composing(page, "出発します。")
    expect(page.locator("#text")).to_have_value("バスは1番乗り場から出発します。")
    translation = sent(page)
    assert (translation.text, translation.pasted_share) == ("バスは1番乗り場から出発します。", 0)
    assert translation.lease.active_seconds > 0


def test_a_phone_keyboard_is_no_paste_and_its_enter_sends_nothing(new_page):
    page = open_work(new_page, Worker(make_campaign(), Role.TRANSLATOR), has_touch=True, is_mobile=True, **PHONE)
    page.keyboard.insert_text("El autobús sale")
    page.keyboard.press("Enter")
    page.keyboard.insert_text("de la puerta 1.")
    translation = sent(page)
    assert (translation.text, translation.pasted_share) == ("El autobús sale\nde la puerta 1.", 0)


def test_pasting_is_measured_and_a_reload_does_not_clear_it(new_page):
    page = open_work(new_page, Worker(make_campaign(), Role.TRANSLATOR), **CLIPBOARD)
    paste(page, spanish(1)[:15])
    page.keyboard.insert_text(spanish(1)[15:])
    page.reload()
    assert sent(page).pasted_share == pytest.approx(15 / len(spanish(1)), abs=0.001)


def test_moving_ones_own_words_or_deleting_a_paste_is_no_paste(new_page):
    page = open_work(new_page, Worker(make_campaign(), Role.TRANSLATOR), **CLIPBOARD)
    paste(page, "Algo que traje de otra parte y luego borré.")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("Delete")
    page.keyboard.insert_text(spanish(1))
    for keys in ("ControlOrMeta+a", "ControlOrMeta+x", "ControlOrMeta+v"):
        page.keyboard.press(keys)
    translation = sent(page)
    assert (translation.text, translation.pasted_share) == (spanish(1), 0)


def test_typing_over_the_whole_of_a_paste_is_no_paste(new_page):
    page = open_work(new_page, Worker(make_campaign(), Role.TRANSLATOR), **CLIPBOARD)
    paste(page, "Algo que traje de otra parte y luego borré.")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(spanish(1))
    assert sent(page).pasted_share == 0


def test_the_combined_task_needs_only_the_keyboard(new_page):
    worker = Worker(make_campaign(gold_units=4, quiz_size=0, translation_gold_percent=100), Role.TRANSLATOR)
    page = open_work(new_page, worker)
    page.keyboard.press("y" if knows(page.inner_text("#pair-translation")) else "n")
    page.keyboard.type(spanish(7))
    page.keyboard.press("Enter")
    expect(page.locator("#problems")).to_contain_text("A number in the original")
    for key in ("Backspace", "Backspace", "1", ".", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#earned")).to_have_text("$0.012")
    assert (Translation.objects.get().text, worker.standing().gold_right) == (spanish(1), 1)


def test_validating_with_keys_in_spanish_and_on_another_layout(new_page):
    campaign = make_campaign(segments=6)
    translator = Worker(campaign, Role.TRANSLATOR)
    for _ in range(6):
        translator.translate()
    page = open_work(new_page, Worker(campaign, Role.VALIDATOR), language=None)
    keyboard = page.context.new_cdp_session(page)
    answers = [
        lambda: page.keyboard.press("s"),
        lambda: page.keyboard.press("n"),
        lambda: keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "ے", "code": "KeyY"}),
        lambda: [page.keyboard.press("r"), page.keyboard.press("Enter")],
        lambda: [page.keyboard.press("r"), page.get_by_label("Otra razón").press_sequentially("no y sí\n")],
    ]
    for number, answer in enumerate(answers, start=1):
        expect(page.locator("#source")).to_contain_text(f"gate {number}")
        answer()
    expect(page.locator("#earned")).to_have_text("0,01\u00a0US$")
    expect(page.locator("#question")).to_have_text("¿Es correcta esta traducción?")
    assert list(Vote.objects.order_by("pk").values_list("is_yes", "reason")) == [
        (True, ""),
        (False, ""),
        (True, ""),
        (False, "The meaning is different"),
        (False, "no y sí"),
    ]
