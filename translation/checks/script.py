"""Whether a text uses the letters of its language."""

from functools import lru_cache

import regex
from babel.core import get_global
from babel.localedata import locale_identifiers

from translation.checks.attempt import Attempt

# ISO 15924 codes that Unicode knows as one or more other scripts.
UNICODE_SCRIPTS = {
    "Aran": ("Arab",),
    "Hans": ("Hani",),
    "Hant": ("Hani",),
    "Jpan": ("Hani", "Hira", "Kana"),
    "Kore": ("Hang", "Hani"),
}
MIN_LETTERS = 4
MIN_SHARE = 0.3


def is_wrong_script(attempt: Attempt) -> bool:
    letter = _letter_pattern(attempt.target_language)
    letters = "".join(attempt.own_words)
    if letter is None or len(letters) < MIN_LETTERS:
        return False
    return sum(map(len, letter.findall(letters))) < MIN_SHARE * len(letters)


def primary_language(tag: str) -> str:
    """`es` for `es-MX`, and also for `spa`."""
    language = _subtags(tag)[0]
    return get_global("language_aliases").get(language, language).split("_")[0]


def usual_script(language: str) -> str | None:
    likely = get_global("likely_subtags").get(primary_language(language))
    return likely.split("_")[1] if likely else None


@lru_cache(maxsize=256)
def scripts_of(tag: str) -> frozenset[str]:
    """The script that the tag names, or else all that CLDR has for the language. Empty when it has none."""
    if named := _named_script(tag):
        return frozenset({named})
    language = primary_language(tag)
    scripts = {usual_script(language)}
    # CLDR's Latin locales for Hindi and Chinese are romanisations, which nobody means by the bare code.
    if language not in {"hi", "zh"}:
        locales = [*locale_identifiers(), *get_global("likely_subtags").values()]
        scripts |= {_named_script(locale) for locale in locales if locale.startswith(f"{language}_")}
    return frozenset(script for script in scripts if script)


@lru_cache(maxsize=256)
def _letter_pattern(tag: str) -> regex.Pattern[str] | None:
    scripts = [name for script in scripts_of(tag) for name in UNICODE_SCRIPTS.get(script, (script,))]
    if not scripts:
        return None
    try:
        return regex.compile(r"(?:[" + "".join(rf"\p{{scx={name}}}" for name in scripts) + r"]\p{M}*)+")
    except regex.error:  # a script that Unicode does not encode
        return None


def _subtags(tag: str) -> list[str]:
    return tag.lower().replace("_", "-").split("-")


def _named_script(tag: str) -> str | None:
    subtags = _subtags(tag)
    is_script = len(subtags) > 1 and len(subtags[0]) > 1 and len(subtags[1]) == 4 and subtags[1].isalpha()
    return subtags[1].title() if is_script else None
