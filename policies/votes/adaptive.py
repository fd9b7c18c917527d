"""Buy votes one at a time, until the translation is sure enough or a new one is the better buy."""

from collections.abc import Sequence
from dataclasses import dataclass

from policies.votes.chance import Crowd, RatedVote, after_votes
from policies.votes.decision import FEWEST_YES, Decision, Verdict, counted, percent

DEFAULT_PRECISION = 0.9
MOST_VOTES = 6
# About how many more votes it takes to confirm a no. A split is often over something unclear, and drags on.
VOTES_AFTER_NO, VOTES_AFTER_SPLIT = 1.55, 2.8
# Should the translation prove right, it takes this many on top.
VOTES_TO_TURN = 2
VOTES_PER_TRANSLATION = 2.5


@dataclass(frozen=True)
class Terms:
    precision_wanted: float = DEFAULT_PRECISION
    # The price of a translation over the price of a vote; five in Negri and Mehdad.
    translation_in_votes: float = 5.0


def decide(prior: float, votes: Sequence[RatedVote], crowd: Crowd, terms: Terms, *, can_ask: bool = True) -> Decision:
    """`can_ask` is false when everyone who could vote has."""
    chance = after_votes(prior, votes, crowd)
    state = f"at {percent(chance)} after {counted(len(votes))}"
    trusted_yes = sum(vote.is_yes and vote.by.is_telling for vote in votes)
    if chance >= terms.precision_wanted and trusted_yes >= FEWEST_YES:
        return Decision(Verdict.ACCEPT, chance, f"Accepted {state}.")
    is_faulted = not all(vote.is_yes for vote in votes)
    # However poor the prior, it takes a person's no to turn work down.
    if chance < _worth_voting_on(votes, crowd, terms) and is_faulted:
        return Decision(Verdict.REJECT, chance, f"Rejected {state}: a new translation is the better buy.")
    if len(votes) >= MOST_VOTES or not can_ask:
        lack = "two trusted yes votes" if trusted_yes < FEWEST_YES else f"the {percent(terms.precision_wanted)} wanted"
        if is_faulted:
            return Decision(Verdict.REJECT, chance, f"Rejected {state}: the votes ran out short of {lack}.")
        return Decision(Verdict.REFER, chance, f"Left to you {state}: every vote is yes, but that is short of {lack}.")
    return Decision(Verdict.ASK, chance, f"Waiting for a vote, {state}.", more_votes=1)


def _worth_voting_on(votes: Sequence[RatedVote], crowd: Crowd, terms: Terms) -> float:
    """The chance at which voting on costs as much as starting again.

    Voting on costs the votes, and if the translation turns out wrong, the new start as well.
    """
    new_start = (terms.translation_in_votes + VOTES_PER_TRANSLATION) / crowd.good_share
    to_go = VOTES_AFTER_SPLIT if any(vote.is_yes for vote in votes) else VOTES_AFTER_NO
    return min(to_go / (new_start - VOTES_TO_TURN), 0.5)
