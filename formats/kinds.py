"""What a file can hold, and the columns that each kind has."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    SEGMENTS = "segments"
    GOLD = "gold"
    CONTROLS = "controls"
    REFERENCES = "references"
    GLOSSARY = "glossary"
    CANDIDATES = "candidates"
    MACHINE = "machine-translations"
    TARGET_TEXT = "target-text"


@dataclass(frozen=True)
class Shape:
    label: str
    description: str
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()

    @property
    def roles(self) -> tuple[str, ...]:
        return self.required + self.optional


POOR = ("poor_1", "poor_2", "poor_3")
MORE_REFERENCES = ("reference_2", "reference_3", "reference_4")
SEGMENT_DETAILS = ("id", "context", "document")

SHAPES = {
    Kind.SEGMENTS: Shape("Segments", "Sentences to translate, or MTurk batch input.", ("source",), SEGMENT_DETAILS),
    Kind.GOLD: Shape(
        "Gold units",
        "Test questions for the workers. Columns: source, translation, answer (yes or no), reason.",
        ("source", "translation", "answer"),
        ("reason", "context"),
    ),
    Kind.CONTROLS: Shape(
        "Ranking gold",
        "Test questions for the rankers. Columns: source, good, poor 1 to poor 3.",
        ("source", "translation", POOR[0]),
        (*POOR[1:], "reason", "context"),
    ),
    Kind.REFERENCES: Shape(
        "References",
        "Professional translations, for calibration. Columns: source or id, reference.",
        ("translation",),
        ("source", *SEGMENT_DETAILS, *MORE_REFERENCES),
    ),
    Kind.GLOSSARY: Shape(
        "Glossary",
        "How to translate certain terms. Columns: term, translation, note.",
        ("source", "translation"),
        ("note",),
    ),
    Kind.CANDIDATES: Shape(
        "Existing translations",
        "Translations to validate or rank, such as MTurk batch results. They are not paid.",
        ("source", "translation"),
        ("worker", *SEGMENT_DETAILS),
    ),
    Kind.MACHINE: Shape(
        "Machine translations",
        "Drafts to correct, or text to compare pasted work with.",
        ("translation",),
        ("source", "id"),
    ),
    Kind.TARGET_TEXT: Shape(
        "Target-language text", "Good text in the target language, for judging fluency.", ("translation",)
    ),
}
