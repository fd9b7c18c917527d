from dataclasses import dataclass
from enum import StrEnum

FEWEST_YES = 2


class Verdict(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    ASK = "ask"
    # To the admin: neither more votes nor a new translation would help.
    REFER = "refer"


class Caveat(StrEnum):
    """What an acceptance fell short in. The values are exported, so they never change."""

    ONE_VOTE = "one_vote"
    LOW_CONFIDENCE = "low_confidence"
    # Fewer than the fixed policy asks for, since there were no more people.
    FEWER_VOTES = "fewer_votes"
    # By two strangers, with nobody else to ask: they and the translator may be in league.
    SAME_VALIDATORS = "same_validators"
    STRANGERS_ONLY = "strangers_only"


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    confidence: float
    explanation: str
    more_votes: int = 0
    caveats: tuple[Caveat, ...] = ()
    # Of a referral: one more validator could settle it.
    wants_people: bool = False


def counted(votes: int) -> str:
    return "1 vote" if votes == 1 else f"{votes} votes"


def percent(share: float) -> str:
    """Never rounded up to a certainty, or down to none, that is not there."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}".replace(".0%", "%")
