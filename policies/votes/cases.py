"""What learning reads, and what it gives back."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from policies.votes.chance import Crowd, Signs, Validator
from policies.workers import Estimate

# Learning reads only the latest cases, so that it costs the same in a campaign of any size.
MOST_CASES = 3000
# Two validators are a translator's usual pair once they have approved this many, and this share, of their work.
PAIR_APPROVALS, PAIR_SHARE = 3, 0.25
OTHERS_AGREEING, OTHERS_HEARD = 7, 10


@dataclass(frozen=True)
class Cast:
    """One vote. `at` only orders it among the voter's others."""

    voter: Hashable
    is_yes: bool
    at: float


@dataclass(frozen=True)
class Case:
    """A translation with its votes, or a gold unit with its answers. `truth` is from gold, or the admin's ruling."""

    votes: Sequence[Cast]
    truth: bool | None = None
    author: Hashable | None = None
    signs: Signs = field(default_factory=Signs)
    # Made to be plain, so it says nothing of how often real translations mislead.
    is_generated: bool = False


@dataclass(frozen=True)
class Lessons:
    crowd: Crowd
    validators: Mapping[Hashable, Validator]
    accuracies: Mapping[Hashable, Estimate]
    # The share of each author's translations that are right, on a sentence of ordinary difficulty.
    translators: Mapping[Hashable, Estimate]
    new_validator: Validator
    new_accuracy: Estimate
    new_translator: Estimate


def usual_pairs(cases: Iterable[Case]) -> dict[Hashable, frozenset[Hashable]]:
    """For each author who has one, the two validators who keep approving their work together.

    The best validators are asked first, so such a pair is often innocent. It is, if others lately say yes as well.
    """
    work: dict[Hashable, list[Case]] = defaultdict(list)
    for case in cases:
        if case.author is not None:
            work[case.author].append(case)
    pairs = {}
    for author, own in work.items():
        approvers = ([vote.voter for vote in case.votes if vote.is_yes] for case in own)
        approvals = Counter(frozenset(two) for voters in approvers for two in combinations(voters, 2))
        for pair, count in approvals.most_common(1):
            others = [vote.is_yes for case in own for vote in case.votes if vote.voter not in pair][-OTHERS_HEARD:]
            if count >= max(PAIR_APPROVALS, PAIR_SHARE * len(own)) and sum(others) < OTHERS_AGREEING:
                pairs[author] = pair
    return pairs


def as_one_voice(votes: Sequence[Cast], pair: Collection[Hashable]) -> list[Cast]:
    """Count two yeses from an author's usual pair as one, so that friends cannot pass work by themselves."""
    echoes = [vote for vote in votes if vote.is_yes and vote.voter in pair][1:]
    return [vote for vote in votes if vote not in echoes]


def without_echoes(cases: Collection[Case], pairs: Mapping[Hashable, frozenset[Hashable]]) -> list[Case]:
    """For learning: nobody earns a rating from a friend's yes, where there is anyone else to compare them with.

    What follows the first friend's yes is left out even if it is no, or the two would seem only ever to disagree.
    """
    checked = {
        case.author for case in cases if any(vote.voter not in pairs.get(case.author, ()) for vote in case.votes)
    }

    def independent(case: Case) -> Case:
        friends = [vote for vote in case.votes if vote.voter in pairs.get(case.author, ())]
        if case.author not in checked or len(friends) < 2 or not friends[0].is_yes:
            return case
        return replace(case, votes=[vote for vote in case.votes if vote != friends[1]])

    return list(map(independent, cases))


def passed_by_friends(cases: Mapping[int, Case], pairs: Mapping[Hashable, frozenset[Hashable]]) -> list[int]:
    """Cases that only a usual pair has approved, where others who checked that pair's approvals mostly said no."""
    unchecked = defaultdict(list)
    checks: Counter[tuple[Hashable, bool]] = Counter()
    for key, case in cases.items():
        pair = pairs.get(case.author)
        if pair and pair <= {vote.voter for vote in case.votes if vote.is_yes}:
            others = [vote.is_yes for vote in case.votes if vote.voter not in pair]
            checks.update((case.author, is_yes) for is_yes in others)
            if not any(others):
                unchecked[case.author].append(key)
    exposed = [author for author in unchecked if checks[author, False] >= max(PAIR_APPROVALS, checks[author, True])]
    return [key for author in exposed for key in unchecked[author]]
