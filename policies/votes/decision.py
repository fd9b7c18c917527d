from dataclasses import dataclass
from enum import StrEnum

FEWEST_YES = 2


class Verdict(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    ASK = "ask"
    # To the admin: neither more votes nor a new translation would help.
    REFER = "refer"


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    confidence: float
    explanation: str
    more_votes: int = 0


def counted(votes: int) -> str:
    return "1 vote" if votes == 1 else f"{votes} votes"


def percent(share: float) -> str:
    """Never rounded up to a certainty, or down to none, that is not there."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}".replace(".0%", "%")
