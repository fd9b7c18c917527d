"""Buy votes one at a time, until the translation is sure enough or a new one is the better buy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from policies.votes.chance import Crowd, RatedVote, after_votes, joint_chances
from policies.votes.decision import FEWEST_YES, Caveat, Decision, Verdict, counted, percent

DEFAULT_PRECISION = 0.97
MOST_VOTES = 6
# People err together, so a yes that would add less than this to the chance shows nothing new, and is not bought.
LEAST_GAIN = 0.005
VOTES_PER_TRANSLATION = 2.5


@dataclass(frozen=True)
class Terms:
    precision_wanted: float = DEFAULT_PRECISION
    # The price of a translation over the price of a vote; five in Negri and Mehdad.
    translation_in_votes: float = 5.0


def decide(
    prior: float, votes: Sequence[RatedVote], crowd: Crowd, terms: Terms, voters_left: int = MOST_VOTES
) -> Decision:
    """`votes` has one at least, and `voters_left` is how many more people could be asked."""
    chance, to_go = after_votes(prior, votes, crowd), min(voters_left, MOST_VOTES - len(votes))
    state = f"at {percent(chance)} after {counted(len(votes))}"
    bar = min(terms.precision_wanted, best_to_be_had(crowd))
    yes_lacking = FEWEST_YES - sum(vote.is_yes and vote.by.is_telling for vote in votes)

    def accept(why_no_more: str) -> Decision:
        if chance < terms.precision_wanted:
            short = f"short of the {percent(terms.precision_wanted)} wanted: {why_no_more}"
            return Decision(Verdict.ACCEPT, chance, f"Accepted {state}, {short}.", caveats=(Caveat.LOW_CONFIDENCE,))
        return Decision(Verdict.ACCEPT, chance, f"Accepted {state}.")

    if chance >= bar and yes_lacking <= 0:
        return accept("votes here can show no more")
    if any(vote.is_yes for vote in votes) and all(vote.is_yes or not vote.by.is_telling for vote in votes):
        # However poor the prior, it takes a person's no to turn work down.
        if not voters_left:
            return accept("nobody is left to ask")
        if to_go <= 0 or (yes_lacking <= 0 and chance > 0.5 and _gain_from_a_yes(prior, votes, crowd) < LEAST_GAIN):
            return accept("more votes would add too little")
    elif not _is_worth_voting_on(prior, votes, crowd, terms, bar, yes_lacking, to_go):
        why = "a new translation is the better buy" if to_go > 0 else "the votes ran out"
        return Decision(Verdict.REJECT, chance, f"Rejected {state}: {why}.")
    return Decision(Verdict.ASK, chance, f"Waiting for a vote, {state}.", more_votes=1)


def best_to_be_had(crowd: Crowd) -> float:
    """The chance at which an ordinary translation that everyone approves stops gaining from more votes."""
    votes = [RatedVote(True, crowd.usual_voter)] * FEWEST_YES
    while len(votes) < MOST_VOTES and _gain_from_a_yes(crowd.good_share, votes, crowd) >= LEAST_GAIN:
        votes.append(votes[0])
    return after_votes(crowd.good_share, votes, crowd)


def _gain_from_a_yes(prior: float, votes: Sequence[RatedVote], crowd: Crowd) -> float:
    return after_votes(prior, [*votes, RatedVote(True, crowd.usual_voter)], crowd) - after_votes(prior, votes, crowd)


def _is_worth_voting_on(
    prior: float, votes: Sequence[RatedVote], crowd: Crowd, terms: Terms, bar: float, yes_lacking: int, to_go: int
) -> bool:
    """Looks ahead over every way in which the remaining votes can fall. Costs are in votes."""
    new_start = (terms.translation_in_votes + VOTES_PER_TRANSLATION) / crowd.good_share
    says_yes, says_no = (RatedVote(is_yes, crowd.usual_voter) for is_yes in (True, False))

    @cache
    def chances(yes: int, no: int) -> tuple[float, float]:
        return joint_chances(prior, [*votes, *[says_yes] * yes, *[says_no] * no], crowd)

    @cache
    def cost(yes: int, no: int) -> float:
        right, wrong = chances(yes, no)
        if yes >= yes_lacking and right >= bar * (right + wrong):
            return 0
        if yes + no >= to_go:
            return new_start
        of_yes = sum(chances(yes + 1, no)) / (right + wrong)
        return min(new_start, 1 + of_yes * cost(yes + 1, no) + (1 - of_yes) * cost(yes, no + 1))

    return cost(0, 0) < new_start
