"""Negri and Mehdad's rule: a set number of votes, weighted by trust."""

from collections.abc import Sequence
from fractions import Fraction

from policies.votes.decision import Decision, Verdict, counted, percent
from validation.confidence import WeightedVote, confidence


def decide(votes: Sequence[WeightedVote], votes_wanted: int, accept_above_percent: int) -> Decision:
    exact = confidence(votes)
    share = float(exact)
    if len(votes) < votes_wanted:
        missing = votes_wanted - len(votes)
        return Decision(Verdict.ASK, share, f"Waiting for {missing} of {counted(votes_wanted)}.", missing)
    state = f"at {percent(share)} after {counted(len(votes))}"
    if exact > Fraction(accept_above_percent, 100):
        return Decision(Verdict.ACCEPT, share, f"Accepted {state}.")
    return Decision(Verdict.REJECT, share, f"Rejected {state}: it takes more than {accept_above_percent}%.")
