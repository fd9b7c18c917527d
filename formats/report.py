"""What the writers of answer reports are given."""

from datetime import datetime
from typing import NamedTuple


class Answer(NamedTuple):
    """A translation, a vote or a ballot, on real work or on gold."""

    id: str
    unit: str  # shared by the answers to one question
    worker: str  # a pseudonym
    country: str
    trust: float
    tainted: bool  # the worker is suspended, so the answer does not count
    started_at: datetime  # both in UTC, whether or not they say so
    submitted_at: datetime
    price: int  # millionths
    segment: str  # the uploader's id; empty for gold
    source: str
    shown: str = ""  # the translation that was voted on
    translation: str = ""
    correct: str = ""  # Yes or No
    best: str = ""  # the translation that a ballot picked
    reason: str = ""
    golden: bool = False
    missed: bool = False
    settled: bool = False  # the question needs no more answers
