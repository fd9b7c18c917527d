"""Made-up sentences whose right translation a simulated worker can tell."""

import random

TRANSLATIONS_RIGHT = 0.85
VOTES_RIGHT = 0.95


def source(number: int | str) -> str:
    return f"The morning bus to the market leaves from gate {number} and there are free seats at the back."


def translation(source: str, is_right: bool) -> str:
    number = source.partition("gate ")[2].split()[0]
    seats = "libres" if is_right else "rotos"
    return f"El autobús de la mañana al mercado sale de la puerta {number} y hay asientos {seats} al fondo."


def is_right(source: str, text: str) -> bool:
    """The whole text counts, since a decoy may differ from a right one in any part."""
    return text == translation(source, True)


def translate(source: str, chance: random.Random) -> str:
    return translation(source, chance.random() < TRANSLATIONS_RIGHT)


def vote(source: str, text: str, chance: random.Random) -> bool:
    return is_right(source, text) == (chance.random() < VOTES_RIGHT)
