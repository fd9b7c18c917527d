"""Whether the figures of the source survive, in any system of digits."""

import unicodedata

import regex

from translation.checks.attempt import Attempt, plain

NUMBER = regex.compile(r"\d+(?:[.,'’\u066b\u066c]\d+| \d{3}(?!\d))*")
DIGITS = regex.compile(r"\d+")
# Ethiopic, Tamil and Chinese numerals are not positional, so they cannot be compared digit by digit.
OTHER_NUMERALS = regex.compile(r"[\p{No}\p{Nl}一二两兩三四五六七八九十百千万萬亿億]")
# Up to here, numbers are often words: "12" as "a dozen", "the 20th" as "XX".
SPELLED_OUT = 100


def changes_numbers(attempt: Attempt) -> bool:
    source, text = plain(attempt.source), plain(attempt.text)
    lost, added = _missing(source, text), _missing(text, source)
    if not lost or OTHER_NUMERALS.search(text):
        return False
    if added:
        return not all(any(_same_hour(one, other) for other in added) for one in lost)
    return any(len(number) > 3 or int(number) > SPELLED_OUT for number in lost if _significant(number)[1:])


def _missing(text: str, other: str) -> list[str]:
    """The numbers in the text that the other lacks, however either groups its digits."""
    present = {_significant(_digits(number)) for number in NUMBER.findall(other) + DIGITS.findall(other)}
    return [
        _digits(number)
        for number in NUMBER.findall(text)
        if _significant(_digits(number)) not in present
        and not all(_significant(_digits(part)) in present for part in DIGITS.findall(number))
    ]


def _digits(number: str) -> str:
    return "".join(str(unicodedata.decimal(character)) for character in number if character.isdecimal())


def _significant(digits: str) -> str:
    """Zeros at the ends may turn into words: 2,500,000 is "2.5 million" and "25 lakh"."""
    return digits.strip("0")


def _same_hour(one: str, other: str) -> bool:
    return len(one) <= 2 and len(other) <= 2 and abs(int(one) - int(other)) == 12 and max(int(one), int(other)) <= 24
