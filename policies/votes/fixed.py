"""Negri and Mehdad's rule: a set number of votes, weighted by trust."""

from collections.abc import Sequence
from fractions import Fraction

from policies.votes.decision import Caveat, Decision, Verdict, counted, percent
from validation.confidence import WeightedVote, confidence


def decide(
    votes: Sequence[WeightedVote], votes_wanted: int, accept_above_percent: int, voters_left: int | None = None
) -> Decision:
    """`voters_left` is how many more people could be asked, where that is known."""
    exact, missing = confidence(votes), max(votes_wanted - len(votes), 0)
    share = float(exact)
    if to_go := missing if voters_left is None else min(missing, voters_left):
        return Decision(Verdict.ASK, share, f"Waiting for {to_go} of {counted(votes_wanted)}.", to_go)
    state = f"at {percent(share)} after {counted(len(votes))}" + (", with nobody left to ask" if missing else "")
    if exact > Fraction(accept_above_percent, 100):
        return Decision(Verdict.ACCEPT, share, f"Accepted {state}.", caveats=(Caveat.FEWER_VOTES,) if missing else ())
    return Decision(Verdict.REJECT, share, f"Rejected {state}: it takes more than {accept_above_percent}%.")
