"""Run a vote policy on recorded votes. It sees who offers a vote, and reads the vote only once it has bought it."""

from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from formats.errors import excerpt
from lab.options import number_between
from lab.replay.files import Outcome, ReplayError, Row, by_item, read_rows, write_outcomes
from marketplace.evidence import MISSED, RIGHT, fails_quiz, misses_too_much
from policies import workers
from policies.votes import adaptive, fixed
from policies.votes.cases import MOST_CASES, Case, Cast, Lessons
from policies.votes.chance import Crowd, RatedVote
from policies.votes.decision import FEWEST_YES, Decision, Verdict
from policies.votes.learning import learn
from validation.confidence import WeightedVote, trust

# A campaign's defaults.
FIXED_VOTES, ACCEPT_ABOVE_PERCENT, TOLERATED_PERCENT = 5, 80, 20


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
        """Strangers are too few to validate a translation that only one of them could be asked about."""
        return self.decision.verdict == Verdict.ACCEPT and sum(map(_is_yes, self.bought)) >= FEWEST_YES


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
    records = _records(recording)
    untrusted = {
        voter for voter, marks in records.items() if fails_quiz(marks.count(MISSED), len(marks), TOLERATED_PERCENT)
    }
    for item in recording.unknown:
        panel = _without(untrusted, recording.offers[item])[:FIXED_VOTES]
        marks = [records.get(_voter(row), "") for row in panel]
        votes = [
            WeightedVote(_is_yes(row), trust(own.count(RIGHT), len(own))) for row, own in zip(panel, marks, strict=True)
        ]
        yield Settled(item, fixed.decide(votes, FIXED_VOTES, ACCEPT_ABOVE_PERCENT, voters_left=0), panel)


def replay_adaptive(recording: Recording, terms: adaptive.Terms) -> Iterator[Settled]:
    time = count()

    def case(rows: Sequence[Row], truth: bool | None = None) -> Case:
        return Case([Cast(_voter(row), _is_yes(row), next(time)) for row in rows], truth)

    suspended = {voter for voter, marks in _records(recording).items() if misses_too_much(marks, TOLERATED_PERCENT)}
    gold = [case(recording.offers[item], recording.truths[item]) for item in recording.known][-MOST_CASES:]
    recent: deque[Case] = deque(maxlen=MOST_CASES)
    next_lesson = 0
    for done, item in enumerate(recording.unknown):
        if done == next_lesson:
            lessons = learn([*gold, *recent])
            # Often while little is known, and seldom later.
            next_lesson += min(15 + done // 12, 200)
        settled = _buy_votes(item, _without(suspended, recording.offers[item]), lessons, terms)
        recent.append(case(settled.bought))
        yield settled


def _records(recording: Recording) -> dict[Hashable, str]:
    """Each worker's marks on the known items."""
    records: dict[Hashable, str] = defaultdict(str)
    for item in recording.known:
        for row in recording.offers[item]:
            records[_voter(row)] += RIGHT if _is_yes(row) == recording.truths[item] else MISSED
    return records


def _without(barred: Collection[Hashable], offers: Sequence[Row]) -> list[Row]:
    """Every item needs a result, so one that has nobody else keeps its barred workers."""
    return [row for row in offers if _voter(row) not in barred] or list(offers)


def _buy_votes(item: str, offers: list[Row], lessons: Lessons, terms: adaptive.Terms) -> Settled:
    """All who offer are taken to be at work, and each vote goes to whoever a campaign would keep waiting least."""
    bought, votes = [], []
    while True:
        ratings = [lessons.accuracies.get(_voter(row), lessons.new_accuracy) for row in offers]
        bought.append(offers.pop(workers.JUDGES.first_served(ratings)))
        votes.append(RatedVote(_is_yes(bought[-1]), lessons.validators.get(_voter(bought[-1]), lessons.new_validator)))
        decision = adaptive.decide(lessons.crowd.good_share, votes, lessons.crowd, terms, len(offers))
        if decision.verdict != Verdict.ASK:
            return Settled(item, decision, bought, (votes, lessons.crowd))


def _voter(row: Row) -> Hashable:
    """A vote with no worker named is a stranger's."""
    return row["worker"] or ("stranger", row["answer"])


def _is_yes(row: Row) -> bool:
    return row["vote"] == "yes"
