"""Run a vote policy on recorded votes. It sees who offers a vote, and reads the vote only once it has bought it."""

from argparse import ArgumentParser, Namespace
from collections import Counter, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from formats.errors import excerpt
from lab.options import number_between
from lab.replay.files import Outcome, ReplayError, Row, by_item, read_rows, write_outcomes
from marketplace.evidence import fails_quiz
from policies.votes import adaptive, fixed
from policies.votes.cases import MOST_CASES, Case, Cast, Lessons
from policies.votes.chance import Crowd, RatedVote
from policies.votes.decision import FEWEST_YES, Decision, Verdict
from policies.votes.learning import learn
from validation.confidence import WeightedVote, trust

FIXED_VOTES, MAJORITY_PERCENT, TOLERATED_PERCENT = 5, 50, 20
# Between two who seem alike, ask the one we are surer of: this many spreads count against a rating.
CAUTION = 0.7
# On one item in this many, the best validator votes second, as happens live. Were they always first, their no
# would end the matter each time, and never be checked.
SWAP_EVERY = 3


@dataclass(frozen=True)
class Recording:
    offers: Mapping[str, Sequence[Row]]
    truths: Mapping[str, bool]

    @property
    def unknown(self) -> list[str]:
        return [item for item in self.offers if item not in self.truths]

    @property
    def known(self) -> list[str]:
        return [item for item in self.offers if item in self.truths]


@dataclass(frozen=True)
class Settled:
    item: str
    decision: Decision
    bought: Sequence[Row]
    # What an adaptive decision rested on.
    grounds: tuple[Sequence[RatedVote], Crowd] | None = None

    @property
    def is_yes(self) -> bool:
        """Where the votes ran out, a campaign buys a new translation. A recording has none, so we give the likelier."""
        return self.decision.confidence > 0.5 and sum(map(_is_yes, self.bought)) >= FEWEST_YES


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--policy", choices=["adaptive", "fixed"], default="adaptive", help="default: adaptive")
    parser.add_argument(
        "--precision",
        type=number_between(0.5, 0.999),
        default=adaptive.DEFAULT_PRECISION,
        help="adaptive: the chance of being right at which a yes is settled (default: %(default)s)",
    )
    parser.add_argument(
        "--translation-price",
        type=number_between(0, 1000),
        default=adaptive.Terms().translation_in_votes,
        metavar="VOTES",
        help="adaptive: a new translation's price in votes; the higher, the surer a no must be (default: %(default)s)",
    )


def run(options: Namespace) -> str:
    recording = load(
        read_rows(options.answers, ["answer", "item", "worker", "vote"]), read_rows(options.known, ["item", "truth"])
    )
    terms = adaptive.Terms(options.precision, options.translation_price)
    settled = list(replay_fixed(recording) if options.policy == "fixed" else replay_adaptive(recording, terms))
    write_outcomes(
        options.out,
        (Outcome(one.item, "yes" if one.is_yes else "no", [row["answer"] for row in one.bought]) for one in settled),
    )
    yes, votes = sum(one.is_yes for one in settled), sum(len(one.bought) for one in settled)
    return (
        f"{len(settled):,} items: {yes:,} yes and {len(settled) - yes:,} no, at {votes / len(settled):.2f} votes each."
    )


def load(answers: Sequence[Row], known: Sequence[Row]) -> Recording:
    truths: dict[str, bool] = {}
    for row in known:
        if truths.setdefault(row["item"], row["truth"] == "yes") != (row["truth"] == "yes"):
            raise ReplayError(f"The known item {excerpt(row['item'])} is both yes and no.")
    offers = by_item(answers)
    for item, rows in offers.items():
        ((worker, votes),) = Counter(map(_voter, rows)).most_common(1)
        if votes > 1:
            raise ReplayError(f"The worker {excerpt(worker)} votes more than once on the item {excerpt(item)}.")
    recording = Recording(offers, truths)
    if not recording.unknown:
        raise ReplayError("There is nothing to decide: the answers have no item beyond the known ones.")
    if not recording.known:
        raise ReplayError("No known item has any answers. Trust is learnt from them; check that the item ids match.")
    return recording


def replay_fixed(recording: Recording) -> Iterator[Settled]:
    """The first five votes from workers who miss no more than a fifth of the gold."""
    answered: Counter[Hashable] = Counter()
    missed: Counter[Hashable] = Counter()
    for item in recording.known:
        for row in recording.offers[item]:
            answered[_voter(row)] += 1
            missed[_voter(row)] += _is_yes(row) != recording.truths[item]
    untrusted = {voter for voter in answered if fails_quiz(missed[voter], answered[voter], TOLERATED_PERCENT)}
    trusts = {voter: trust(answered[voter] - missed[voter], answered[voter]) for voter in answered}
    for item in recording.unknown:
        offers = recording.offers[item]
        panel = ([row for row in offers if _voter(row) not in untrusted] or offers)[:FIXED_VOTES]
        votes = [WeightedVote(_is_yes(row), trusts.get(_voter(row), trust(0, 0))) for row in panel]
        yield Settled(item, fixed.decide(votes, len(votes), MAJORITY_PERCENT), panel)


def replay_adaptive(recording: Recording, terms: adaptive.Terms) -> Iterator[Settled]:
    time = count()

    def case(rows: Sequence[Row], truth: bool | None = None) -> Case:
        return Case([Cast(_voter(row), _is_yes(row), next(time)) for row in rows], truth)

    gold = [case(recording.offers[item], recording.truths[item]) for item in recording.known][-MOST_CASES:]
    recent: deque[Case] = deque(maxlen=MOST_CASES)
    next_lesson = 0
    for done, item in enumerate(recording.unknown):
        if done == next_lesson:
            lessons = learn([*gold, *recent])
            # Often while little is known, and seldom later.
            next_lesson += min(15 + done // 12, 200)
        settled = _buy_votes(item, recording.offers[item], lessons, terms, swaps=(done + 1) % SWAP_EVERY == 0)
        recent.append(case(settled.bought))
        yield settled


def _buy_votes(item: str, offers: Sequence[Row], lessons: Lessons, terms: adaptive.Terms, *, swaps: bool) -> Settled:
    def promise(row: Row) -> float:
        accuracy = lessons.accuracies.get(_voter(row), lessons.new_accuracy)
        return accuracy.mean - CAUTION * accuracy.spread

    ranked = [
        (row, lessons.validators.get(_voter(row), lessons.new_validator))
        for row in sorted(offers, key=promise, reverse=True)
    ]
    telling = [(row, validator) for row, validator in ranked if validator.is_telling]
    queue = telling if len(telling) >= FEWEST_YES else ranked[:FEWEST_YES]
    if swaps:
        queue[:2] = reversed(queue[:2])
    votes = []
    for row, validator in queue:
        votes.append(RatedVote(_is_yes(row), validator))
        can_ask = len(votes) < len(queue)
        decision = adaptive.decide(lessons.crowd.good_share, votes, lessons.crowd, terms, can_ask=can_ask)
        if decision.verdict != Verdict.ASK:
            break
    return Settled(item, decision, [row for row, _ in queue[: len(votes)]], (votes, lessons.crowd))


def _voter(row: Row) -> Hashable:
    """A vote with no worker named is a stranger's."""
    return row["worker"] or ("stranger", row["answer"])


def _is_yes(row: Row) -> bool:
    return row["vote"] == "yes"
