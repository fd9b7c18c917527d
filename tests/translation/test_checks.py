import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from translation.checks import CHECKS, Attempt, failed_checks, is_blank, language
from translation.checks.script import primary_language
from translation.reasons import CHECK_REASONS

SOURCE = "The children walked to the river early in the morning and came back with water."
SPANISH = "Los niños caminaron al río temprano por la mañana y volvieron con agua."
FRENCH = "Les enfants ont marché jusqu'à la rivière tôt le matin et sont revenus avec de l'eau."
ENGLISH = "Some kids went down there at dawn, then they returned home carrying their full buckets."


def checks(text, target="es", source=SOURCE, rejected=(), source_language="en"):
    return failed_checks(Attempt(source, text, source_language, target, rejected))


@pytest.mark.parametrize(
    "text", ["", " \n\t", "\u200b\u200c\u200d", "\u00a0\u3000", "\u3164", "\u2800", "\u0301\ufe0f"]
)
def test_text_that_shows_nothing_is_blank(text):
    assert is_blank(text)


@pytest.mark.parametrize("text", ["a", "7", "?", "\u200cی", "水", "🙂"])
def test_any_visible_character_is_text(text):
    assert not is_blank(text)


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("es", SPANISH),
        ("es-MX", SPANISH),
        ("fr", FRENCH),
        ("zh", "孩子们一大早走到河边，带着水回来了。"),
        ("zh-Hant", "孩子們一大早走到河邊，帶著水回來了。"),
        ("ja", "子どもたちは朝早く川まで歩き、水を持って戻ってきた。"),
        ("ko", "아이들은 아침 일찍 강으로 걸어가 물을 가지고 돌아왔다."),
        ("th", "เด็กๆเดินไปที่แม่น้ำตั้งแต่เช้าตรู่และกลับมาพร้อมกับน้ำ"),
        ("am", "ልጆቹ በማለዳ ወደ ወንዙ ሄደው ውሃ ይዘው ተመለሱ።"),
        ("ur", "بچے صبح سویرے دریا تک گئے اور پانی لے کر واپس آئے۔"),
        ("ta", "குழந்தைகள் அதிகாலையில் ஆற்றுக்கு நடந்து சென்று தண்ணீருடன் திரும்பினர்."),
        ("sr", "Deca su rano ujutru otišla do reke i vratila se sa vodom."),
        ("sr", "Деца су рано ујутру отишла до реке и вратила се са водом."),
        ("tpi", "Ol pikinini i wokabaut i go long wara long moningtaim tru na kam bek wantaim wara."),
        ("qaa", "ⴰⵣⵓⵍ ⴼⵍⵍⴰⵡⵏ ⴰⵢⵜⵎⴰ ⴷ ⵉⵙⵜⵎⴰ ⴳ ⵜⵎⴰⵣⵉⵔⵜ ⵏⵏⵖ"),
    ],
)
def test_honest_text_passes_in_any_script(target, text):
    assert checks(text, target) == []


@pytest.mark.parametrize(
    ("expected", "target", "text"),
    [
        ("copy", "es", SOURCE),
        ("copy", "tpi", SOURCE.upper().rstrip(".")),
        ("copy", "ur", SOURCE.replace("e", "e\u200b")),
        ("language", "es", FRENCH),
        ("language", "es", ENGLISH),
        ("language", "yo", ENGLISH),
        ("script", "ur", "Bachay subah saveray darya tak gaye aur pani le kar wapas aaye."),
        ("script", "hi", "Bachche subah nadi tak gaye aur paani lekar laute."),
        ("script", "sr-Cyrl", "Deca su rano ujutru otišla do reke i vratila se sa vodom."),
        ("length", "es", "Los niños."),
        ("length", "es", SPANISH * 4),
        ("length", "zh", "孩子"),
    ],
)
def test_each_fault_trips_its_own_check(expected, target, text):
    assert checks(text, target) == [expected]


def test_names_may_stay_as_they_are():
    assert checks("Buenos Aires, 1998", source="Buenos Aires, 1998") == []
    assert checks("请打开Microsoft Windows Explorer", "zh", "Please open Microsoft Windows Explorer") == []


@pytest.mark.parametrize(
    ("source", "text", "changed"),
    [
        ("1,234.5", "1.234,5", False),
        ("100,000", "100 000", False),
        ("1,250,000", "12,50,000", False),
        ("1947", "۱۹۴۷", False),
        ("250", "२५०", False),
        ("125", "１２５", False),
        ("125", "፻፳፭", False),
        ("125", "一百二十五", False),
        ("12", "doce", False),
        ("twelve", "12", False),
        ("2,500,000", "2,5 millones", False),
        ("1.5 billion", "1500 millones", False),
        ("5 pm", "17:00", False),
        ("2019–20", "2019-2020", False),
        ("03/04/2021", "4.3.2021", False),
        ("3 of 40", "4 de 40", True),
        ("100 mg", "1000 mg", True),
        ("0.5 mg", "0,6 mg", True),
        ("1947", "۱۹۴۸", True),
        ("5", "\U00011f51", True),  # a digit that is newer than some Pythons
        ("in 1947", "entonces", True),
    ],
)
def test_numbers_are_compared_by_value(source, text, changed):
    assert ("numbers" in checks(text, source=source)) == changed


def test_a_rejected_translation_may_return_only_when_mended():
    assert checks(f" {SPANISH}\n", rejected=[SPANISH]) == ["repeat"]
    assert checks(SPANISH, rejected=[SPANISH.replace("río", "rio"), SPANISH.lower()]) == []


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(), st.text(), st.sampled_from(["es", "ur", "zh", "und", "x-mine", "en-Zzzz", "ja-Blis", "", "ta"]))
def test_any_text_gets_a_verdict(source, text, target):
    assert set(checks(text, target, source)) <= CHECKS.keys()


def test_every_check_has_a_reason():
    assert CHECK_REASONS.keys() == CHECKS.keys()


def test_the_list_of_py3langid_languages_is_true():
    labels = {label for label in language._py3langid().labels if label == primary_language(label)}
    assert labels - {"zxx"} - language.PROFILES.keys() == language.PY3LANGID_ONLY


def test_a_language_that_no_detector_knows_loads_nothing_heavy():
    program = (
        "import sys; from translation.checks import *;"
        f"failed_checks(Attempt('', {SPANISH!r}, 'en', 'tpi'));"
        "sys.exit(bool({'numpy', 'django'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize("text", ["asdf", "Asdf asdf qwer.", "jjjjjjj", "bla bla bla bla bla", "фыва фыва"])
def test_filler_is_caught_in_a_language_that_no_detector_knows(text):
    assert "filler" in checks(text, target="ddn", source="Come here.")


@pytest.mark.parametrize(
    ("source", "text"),
    [("Slowly.", "Pole pole."), ("Ha ha ha ha!", "¡Ja ja ja ja!"), ("2024", "2024"), ("Value", "Wert")],
)
def test_repeats_that_belong_are_no_filler(source, text):
    assert "filler" not in checks(text, source=source)


@pytest.mark.parametrize(
    ("earlier_source", "is_reused"),
    [("Prices rose by a tenth last year.", True), (SOURCE.replace("early ", ""), False)],
)
def test_one_text_may_not_serve_for_different_sentences(earlier_source, is_reused):
    attempt = Attempt(SOURCE, SPANISH, "en", "es", own_latest=[(earlier_source, SPANISH)])
    assert ("reused" in failed_checks(attempt)) == is_reused
