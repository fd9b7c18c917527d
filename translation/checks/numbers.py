"""Whether the figures of the source survive, in any system of digits."""

import unicodedata
from collections import defaultdict

import regex

from translation.checks.attempt import Attempt, plain

NUMBER = regex.compile(r"\d+(?:[.,'’\u066b\u066c]\d+| \d{3}(?!\d))*")
DIGITS = regex.compile(r"\d+")
FRACTION = regex.compile(r"\D\d{1,2}$")
SHORT_YEAR_RANGE = regex.compile(r"\b((19|20)\d\d[-–/])(\d\d)\b(?![-/]\d)")
# Ethiopic, Tamil and Chinese numerals are not positional, so they cannot be compared digit by digit.
OTHER_NUMERALS = regex.compile(r"[\p{No}\p{Nl}一二两兩三四五六七八九十百千万萬亿億]")


def changes_numbers(attempt: Attempt) -> bool:
    if not DIGITS.search(attempt.source):
        return False
    source, text = _comparable(attempt.source), _comparable(attempt.text)
    lost, added = _missing(source, text), _missing(text, source)
    if not lost or OTHER_NUMERALS.search(text):
        return False
    if added:
        return not all(any(_same_hour(one, other) for other in added) for one in lost)
    # Small and round numbers often become words: 12 is "a dozen" and 3,000 is "three thousand".
    return any(len(number) > 2 and len(number.strip("0")) > 1 for number in lost)


def _comparable(text: str) -> str:
    text = DIGITS.sub(lambda run: "".join(str(unicodedata.decimal(digit, digit)) for digit in run[0]), plain(text))
    return SHORT_YEAR_RANGE.sub(r"\1\2\3", text)


def _missing(text: str, other: str) -> list[str]:
    """The numbers in the text that the other lacks, however either groups its digits."""
    candidates = defaultdict(set)
    for number in NUMBER.findall(other) + DIGITS.findall(other):
        candidates[_digits(number).rstrip("0")].add(number)

    def is_kept(number: str) -> bool:
        return any(_same_size(number, candidate) for candidate in candidates[_digits(number).rstrip("0")])

    numbers = set(NUMBER.findall(text))
    return [_digits(number) for number in numbers if not (is_kept(number) or all(map(is_kept, DIGITS.findall(number))))]


def _digits(number: str) -> str:
    return "".join(DIGITS.findall(number)).lstrip("0")


def _same_size(one: str, other: str) -> bool:
    """Zeros may turn into a word, as in "5 thousand" or "2.5 million", but one or two do not just vanish."""
    zeros_apart = abs(len(_digits(one)) - len(_digits(other)))
    return zeros_apart not in (1, 2) or bool(FRACTION.search(one) or FRACTION.search(other))


def _same_hour(one: str, other: str) -> bool:
    if not all(number.isdecimal() and len(number) <= 2 for number in (one, other)):
        return False
    earlier, later = sorted((int(one), int(other)))
    return later - earlier == 12 and later <= 24
