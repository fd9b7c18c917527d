"""The demo's sentences, and how its simulated workers write and judge them."""

import csv
from functools import cache
from pathlib import Path
from random import Random

from rapidfuzz import fuzz, utils

from lab.simulation.texts import Pair, Phrasebook

# On a scale of 100. Low, so that a visitor's own wording passes.
CLOSE_ENOUGH = 55
USUAL_MISTAKE_SHARE = 0.75
GLOSSARY = (
    ("clinic", "centro de salud", ""),
    ("well", "pozo", "when it holds water"),
    ("container", "recipiente", ""),
    ("bean", "frijol", ""),
    ("ticket", "boleto", ""),
    ("bus", "autobús", ""),
    ("employer", "empleador", ""),
    ("phone", "teléfono", ""),
    ("password", "contraseña", ""),
    ("hive", "colmena", ""),
    ("square", "plaza", ""),
)


@cache
def rows(name: str) -> list[dict[str, str]]:
    with (Path(__file__).parent / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def reference_for(source: str) -> str:
    return next((row["reference"] for row in rows("sentences") if row["source"] == source), "")


def is_known(source: str) -> bool:
    """False for a sentence that the visitor imported."""
    return any(row["source"] == source for row in rows("sentences") + rows("gold"))


class DemoPhrasebook(Phrasebook):
    """A person reads these translations, so the mistakes are ones that a person might make."""

    def __init__(self, chance: Random) -> None:
        super().__init__([Pair("", row["source"], row["reference"]) for row in rows("sentences")], chance)
        self.mistakes = {row["source"]: row["mistake"] for row in rows("sentences")}
        self.verdicts |= dict.fromkeys(self.mistakes.items(), False)
        self.verdicts |= {(row["source"], row["translation"]): row["answer"] == "yes" for row in rows("gold")}

    def is_right(self, source: str, text: str) -> bool:
        """A visitor's translation is judged by its likeness to the reference."""
        if (source, text) in self.verdicts or source not in self.references:
            return super().is_right(source, text)
        to_reference, to_source = (
            fuzz.token_sort_ratio(text, other, processor=utils.default_process)
            for other in (self.references[source], source)
        )
        return to_reference >= max(CLOSE_ENOUGH, to_source)

    def write(self, source: str, *, is_right: bool) -> str:
        if is_right:
            return self.references[source]
        if self.chance.random() < USUAL_MISTAKE_SHARE:
            return self.mistakes[source]
        return super().write(source, is_right=False)
