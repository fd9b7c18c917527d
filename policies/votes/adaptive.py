"""Buy votes one at a time, for as long as the next is worth its price.

All costs are in votes. Accepting costs the chance of being wrong times what a wrong translation costs, and rejecting
costs a new start. The policy looks ahead over every way in which the remaining votes can fall, and takes the cheapest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from policies.votes.chance import LOOKS, Crowd, RatedVote, Validator, after_votes, chances_by_look
from policies.votes.decision import FEWEST_YES, Caveat, Decision, Verdict, counted, percent

DEFAULT_PRECISION = 0.9
# Strangers are held to this share of the doubt that is allowed. It is what the paper's precision takes on real votes.
STRANGERS_DOUBT = 0.25
MOST_VOTES = 6
VOTES_PER_TRANSLATION = 2.5
# A wrong translation costs this many new starts, over the doubt that is allowed.
WRONG_IN_STARTS = 0.4
# People err together, so votes show only so much. No setting makes a wrong translation cost more new starts than this.
MOST_STARTS = 25


@dataclass(frozen=True)
class Terms:
    precision_wanted: float = DEFAULT_PRECISION
    # The price of a translation over the price of a vote; five in Negri and Mehdad.
    translation_in_votes: float = 5.0
    is_team: bool = False

    @property
    def doubt_allowed(self) -> float:
        return (1 - self.precision_wanted) * (1 if self.is_team else STRANGERS_DOUBT)


@dataclass(frozen=True)
class _Costs:
    voter: Validator
    wrong: float
    new_start: float
    least_chance: float = 0


def decide(
    prior: float, votes: Sequence[RatedVote], crowd: Crowd, terms: Terms, voters_left: int = MOST_VOTES
) -> Decision:
    """`votes` has one at least, and `voters_left` is how many more people could be asked."""
    chance, to_go = after_votes(prior, votes, crowd), max(min(voters_left, MOST_VOTES - len(votes)), 0)
    state = f"at {percent(chance)} after {counted(len(votes))}"
    yes_lacking = FEWEST_YES - sum(vote.is_yes and vote.by.is_telling for vote in votes)
    # However poor the prior, it takes a person's no to turn work down.
    noes = [vote for vote in votes if not vote.is_yes]
    are_noes_idle = 2 * len(noes) <= len(votes) and chance > 0.5 and not any(vote.by.is_telling for vote in noes)
    is_unfaulted = not noes or are_noes_idle
    costs = _costs(crowd.good_share, crowd.unclear_share, crowd.misleading_share, crowd.usual_voter, terms)
    outlook = _Outlook(*chances_by_look(prior, votes, crowd), costs, yes_lacking, to_go)
    verdict = outlook.best(0, 0)[1]
    if verdict != Verdict.ACCEPT and is_unfaulted:
        adds_enough = yes_lacking > 0 or chance < 0.5 or (outlook.chances(1, 0)[0] - chance) * costs.wrong > 1
        verdict = Verdict.ASK if to_go and adds_enough else Verdict.ACCEPT
    elif to_go and len(votes) <= FEWEST_YES and not any(vote.by.is_telling for vote in votes):
        verdict = Verdict.ASK

    if verdict == Verdict.ASK:
        return Decision(Verdict.ASK, chance, f"Waiting for a vote, {state}.", more_votes=1)
    if verdict == Verdict.REJECT:
        why = "a new translation is the better buy" if to_go else "the votes ran out"
        return Decision(Verdict.REJECT, chance, f"Rejected {state}: {why}.")
    if chance >= terms.precision_wanted:
        return Decision(Verdict.ACCEPT, chance, f"Accepted {state}.")
    why = "more votes would show too little" if voters_left else "nobody is left to ask"
    short = f"Accepted {state}, short of the {percent(terms.precision_wanted)} wanted: {why}."
    return Decision(Verdict.ACCEPT, chance, short, caveats=(Caveat.LOW_CONFIDENCE,))


class _Outlook:
    """The cheapest way on from each count of further yes and no votes, all by the usual voter."""

    def __init__(
        self, if_right: Sequence[float], if_wrong: Sequence[float], costs: _Costs, yes_lacking: int, to_go: int
    ) -> None:
        self.if_right, self.if_wrong, self.costs = if_right, if_wrong, costs
        self.yes_lacking, self.to_go = yes_lacking, to_go
        self.says_yes = [costs.voter.chance_of(True, look) for look in LOOKS]
        self.best = cache(self._best)

    def chances(self, yes: int, no: int) -> tuple[float, float]:
        """That it is right, and that the next vote is yes."""
        right = total = of_yes = 0.0
        for if_right, if_wrong, says_yes in zip(self.if_right, self.if_wrong, self.says_yes, strict=True):
            fit = says_yes**yes * (1 - says_yes) ** no
            right += fit * if_right
            total += fit * (if_right + if_wrong)
            of_yes += fit * (if_right + if_wrong) * says_yes
        return right / total, of_yes / total

    def _best(self, yes: int, no: int) -> tuple[float, Verdict]:
        chance, of_yes = self.chances(yes, no)
        options = [(self.costs.new_start, Verdict.REJECT)]
        if yes >= self.yes_lacking and chance >= self.costs.least_chance:
            options.append(((1 - chance) * self.costs.wrong, Verdict.ACCEPT))
        if yes + no < self.to_go and min(options)[0] > 1:
            after = of_yes * self.best(yes + 1, no)[0] + (1 - of_yes) * self.best(yes, no + 1)[0]
            options.append((1 + after, Verdict.ASK))
        return min(options)


@lru_cache(maxsize=256)
def _costs(good_share: float, unclear: float, misleading: float, voter: Validator, terms: Terms) -> _Costs:
    """A new start costs a translation and whatever deciding on that one costs, which may be another new start."""
    fresh = chances_by_look(good_share, [], Crowd(good_share, unclear, misleading))
    new_start = (terms.translation_in_votes + VOTES_PER_TRANSLATION) / good_share
    wrong = new_start * min(WRONG_IN_STARTS / terms.doubt_allowed, MOST_STARTS)
    for _ in range(12):
        outlook = _Outlook(*fresh, _Costs(voter, wrong, new_start), FEWEST_YES, MOST_VOTES)
        new_start = terms.translation_in_votes + outlook.best(0, 0)[0]
    # The best that can be had: where an ordinary translation that everyone approves is accepted.
    yes = next((yes for yes in range(MOST_VOTES) if outlook.best(yes, 0)[1] == Verdict.ACCEPT), MOST_VOTES)
    return _Costs(voter, wrong, new_start, min(1 - terms.doubt_allowed, outlook.chances(yes, 0)[0] - 1e-9))
