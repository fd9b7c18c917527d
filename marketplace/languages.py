from dataclasses import dataclass

from babel import Locale, UnknownLocaleError
from babel.core import get_global

RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Aran", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa", "Yezi"}


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    is_rtl: bool


def describe(code: str) -> Language:
    """A first guess for the admin to correct: Babel lacks many small languages."""
    base, *subtags = code.split("-")
    try:
        name = Locale.parse(code, sep="-").get_display_name("en")
    except (UnknownLocaleError, ValueError):
        name = Locale("en").languages.get(base)
    likely = get_global("likely_subtags").get(base, "").split("_")
    script = next((tag.title() for tag in [*subtags, *likely[1:]] if len(tag) == 4), "")
    return Language(code, name or code, script in RIGHT_TO_LEFT_SCRIPTS)
