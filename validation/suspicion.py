"""Signs of fraud, judged across many answers and never on one. Plain values, no Django.

A sign is evidence for the admin to read. It withholds no pay and suspends nobody.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from rapidfuzz import fuzz

from validation.statistics import wilson

# Stricter than the usual 1.96, since every worker is tested again and again.
Z = 2.58
LEAST_ANSWERS = 10
EXAMPLES = 5
# Honest translators often word a short sentence just as a machine does.
LEAST_TELLING_LENGTH = 40
NEARLY_IDENTICAL = 95
# Characters a second: about 180 words a minute typed, and 1,200 read.
FASTEST_TYPING = 15
FASTEST_READING = 100


class Sign(StrEnum):
    PASTING = "pasting"
    MACHINE = "machine"
    UNEDITED = "unedited"
    FAST_TRANSLATIONS = "fast_translations"
    FAST_VOTES = "fast_votes"
    SKIPPING = "skipping"
    FAVOURITISM = "favouritism"


# The share of answers that an honest worker might reach. A sign needs strong evidence of more.
_HONEST_SHARE = {
    Sign.PASTING: 0.3,
    Sign.MACHINE: 0.3,
    Sign.UNEDITED: 0.8,
    Sign.FAST_TRANSLATIONS: 0.2,
    Sign.FAST_VOTES: 0.3,
    Sign.SKIPPING: 0.4,
}


@dataclass(frozen=True)
class Finding:
    sign: Sign
    hits: int
    answers: int
    segment_ids: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Written:
    segment_id: int
    text: str
    seconds: float
    pasted_share: float | None
    machine_texts: Sequence[str]
    had_draft: bool


@dataclass(frozen=True)
class Read:
    segment_id: int
    characters: int
    seconds: float


def in_translations(work: Sequence[Written]) -> list[Finding]:
    own = [written for written in work if not written.had_draft]
    marks = {
        Sign.PASTING: [(w.segment_id, w.pasted_share > 0.5) for w in own if w.pasted_share is not None],
        Sign.MACHINE: [
            (w.segment_id, any(fuzz.ratio(w.text, text) >= NEARLY_IDENTICAL for text in w.machine_texts))
            for w in own
            if w.machine_texts and len(w.text) >= LEAST_TELLING_LENGTH
        ],
        Sign.UNEDITED: [(w.segment_id, w.text in w.machine_texts) for w in work if w.had_draft],
        Sign.FAST_TRANSLATIONS: [(w.segment_id, len(w.text) > FASTEST_TYPING * w.seconds) for w in own],
    }
    return [finding for sign, marked in marks.items() for finding in _if_habitual(sign, marked)]


def in_votes(work: Sequence[Read]) -> list[Finding]:
    return _if_habitual(Sign.FAST_VOTES, [(r.segment_id, r.characters > FASTEST_READING * r.seconds) for r in work])


def in_skips(was_skipped: Sequence[bool]) -> list[Finding]:
    """Skipping is free, and uses up the gold that a worker can be tested on."""
    found = _if_habitual(Sign.SKIPPING, [(0, skipped) for skipped in was_skipped])
    return [replace(finding, segment_ids=[]) for finding in found]


def _if_habitual(sign: Sign, marks: list[tuple[int, bool]]) -> list[Finding]:
    hits = [segment_id for segment_id, is_hit in marks if is_hit]
    if len(marks) < LEAST_ANSWERS or wilson(len(hits), len(marks), Z)[0] <= _HONEST_SHARE[sign]:
        return []
    return [Finding(sign, len(hits), len(marks), hits[:EXAMPLES])]


@dataclass(frozen=True)
class Favour:
    validator: int
    translator: int
    yes: int
    votes: int
    others_yes: int
    others_votes: int


def favours(tallies: Mapping[tuple[int, int], tuple[int, int]]) -> Iterator[Favour]:
    """From (validator, translator) to (yes, votes): who approves one translator far more than others do.

    A validator who says yes as readily to everyone is lenient, which gold catches, and is not listed.
    """
    of_validator: dict[int, list[int]] = defaultdict(lambda: [0, 0])
    of_translator: dict[int, list[int]] = defaultdict(lambda: [0, 0])
    for (validator, translator), (yes, votes) in tallies.items():
        for total in (of_validator[validator], of_translator[translator]):
            total[0] += yes
            total[1] += votes
    for (validator, translator), (yes, votes) in tallies.items():
        at_least = wilson(yes, votes, Z)[0]
        others_yes, others_votes = of_translator[translator][0] - yes, of_translator[translator][1] - votes
        elsewhere_yes, elsewhere_votes = of_validator[validator][0] - yes, of_validator[validator][1] - votes
        is_lenient = elsewhere_votes >= LEAST_ANSWERS and elsewhere_yes / elsewhere_votes >= yes / votes - 0.1
        if votes >= LEAST_ANSWERS and at_least > wilson(others_yes, others_votes, Z)[1] and not is_lenient:
            yield Favour(validator, translator, yes, votes, others_yes, others_votes)
