"""Believable wrong versions of a right translation, for gold. Plain values, no Django.

Each version keeps the text's opening, closing punctuation and fluency, so that only the source shows it up.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from random import Random

import regex
from rapidfuzz import fuzz, process


class Fault(StrEnum):
    NUMBER = "number"
    NEGATION = "negation"
    CLAUSE = "clause"
    NEIGHBOUR = "neighbour"


@dataclass(frozen=True)
class Spoilt:
    fault: Fault
    text: str
    # What the right translation has and this one lacks.
    lost: str = ""


# Only languages in which the sentence stays grammatical without this one word.
_NEGATION = {
    "ca": "no", "de": "nicht", "en": "not", "es": "no", "gl": "non", "hi": "नहीं", "id": "tidak", "it": "non",
    "ms": "tidak", "nl": "niet", "pt": "não", "ro": "nu", "ru": "не", "sv": "inte", "uk": "не", "ur": "نہیں",
}  # fmt: skip
# Words that need the negation beside them.
_NEEDS_NEGATION = regex.compile(
    r"\b(ni|nada|nadie|nunca|jamás|tampoco|ning[uú]\w*|sino|s[oó]lo|obstante|nem|nenhum\w*|né|mai|nessun\w*|niente"
    r"|nici\w*|nimic|res|ни\w*|ні\w*|any\w*|yet|only|nur|sondern)\b",
    regex.IGNORECASE,
)
_AND_OR_BUT = {
    "ca": "i|però", "de": "und|aber", "en": "and|but", "es": "y|pero|aunque|ya que|lo que", "fr": "et|mais",
    "id": "dan|tetapi", "it": "e|ma", "nl": "en|maar", "pt": "e|mas", "ru": "и|но", "sw": "na|lakini",
}  # fmt: skip
# Not part of a name (COVID-19), a decimal or a range.
_PLAIN_NUMBER = regex.compile(r"(?<![\p{Latin}\d\-–/]|\d[.,: ])\d{1,4}(?![\p{Latin}\d\-–/]|[.,: ]\d)")
_CLOSING = regex.compile(r"[\p{Sentence_Terminal}\s]*\Z")
LEAST_DROPPED = 15


def versions(source: str, translation: str, language: str, others: Sequence[str], chance: Random) -> list[Spoilt]:
    """One version for each fault that this translation allows. `others` translate other sources."""
    language = language.split("-")[0]
    found = [
        change_number(source, translation, chance),
        _drop_negation(translation, language),
        _drop_clause(translation, language),
        _take_neighbour(translation, others),
    ]
    return [spoilt for spoilt in found if spoilt]


def change_number(source: str, text: str, chance: Random) -> Spoilt | None:
    in_source = {int(digits) for digits in _PLAIN_NUMBER.findall(source)}
    # Nought and one take other grammar than the rest.
    numbers = [match for match in _PLAIN_NUMBER.finditer(text) if int(match[0]) in in_source - {0, 1}]
    if not numbers:
        return None
    match = chance.choice(numbers)
    value = int(match[0])
    # Round numbers stay round. Going down keeps days, percentages and years possible.
    step = 10 ** (len(str(value)) - len(str(value).rstrip("0"))) if value < 1000 else 1
    nearby = [value + step * distance for distance in (-3, -2, -1)]
    nearby = [other for other in nearby if other > 1] or [value + step, value + 2 * step]
    if not (nearby := [other for other in nearby if other not in in_source]):
        return None
    zero = ord(match[0][0]) - unicodedata.digit(match[0][0])
    digits = "".join(chr(zero + int(digit)) for digit in str(chance.choice(nearby)))
    return Spoilt(Fault.NUMBER, text[: match.start()] + digits + text[match.end() :], match[0])


def _drop_negation(text: str, language: str) -> Spoilt | None:
    word = _NEGATION.get(language)
    if not word or _NEEDS_NEGATION.search(text):
        return None
    matches = list(regex.finditer(rf"(?<=\w) {word}(?= \w)", text))
    if len(matches) != 1:
        return None
    return Spoilt(Fault.NEGATION, text[: matches[0].start()] + text[matches[0].end() :], word)


def _drop_clause(text: str, language: str) -> Spoilt | None:
    end = len(_CLOSING.sub("", text))
    patterns = [r"\s?[(（][^()（）]+[)）]"]
    if joiners := _AND_OR_BUT.get(language):
        patterns.insert(0, rf", (?:{joiners}) [^,;:\"“”«»()]+\Z")
    for pattern in patterns:
        match = regex.search(pattern, text[:end])
        if match and match.start() and LEAST_DROPPED <= len(match[0]) <= len(text) / 2:
            return Spoilt(Fault.CLAUSE, text[: match.start()] + text[match.end() :], match[0].strip(", "))
    return None


def _take_neighbour(text: str, others: Sequence[str]) -> Spoilt | None:
    """The most alike of the other translations, short of those so alike that they may mean the same."""
    for other, likeness, _ in process.extract(text, others, scorer=fuzz.ratio, limit=10):
        if likeness < 80:
            return Spoilt(Fault.NEIGHBOUR, other)
    return None
