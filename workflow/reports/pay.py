"""What an hour of work earns, and how long each kind of task takes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from statistics import fmean, median

from marketplace import gold
from marketplace.amounts import MILLION
from marketplace.models import Campaign, Lease, LeaseKind, Role
from workflow.methods import rules_of
from workflow.reports import tallies
from workflow.reports.models import Tally

PRICE_OF = {Role.TRANSLATOR: "translation_price", Role.VALIDATOR: "vote_price", Role.RANKER: "ballot_price"}
# Assumed until there is work to measure: seconds for any task, and for each word of its source.
ASSUMED_SECONDS = {Role.TRANSLATOR: (10, 5.0), Role.VALIDATOR: (4, 0.7), Role.RANKER: (6, 1.6)}
USUAL_WORDS = 15
# Longer "words" are phrases in a script without spaces, where about three characters make a word.
LONGEST_WORD, CHARACTERS_A_WORD = 20, 3
SAMPLE, LEAST_SAMPLE, LATEST_ANSWERS = 300, 20, 3_000
# Less work than this says nothing about an hour.
LEAST_SECONDS = 60


@dataclass(frozen=True)
class TaskTime:
    seconds: float
    is_measured: bool


def hourly_rates(work: Iterable[Tally]) -> dict[int, int]:
    """By member id, pay for answers over the time on them, in millionths an hour. Bonuses are left out."""
    paid: Counter[int] = Counter()
    seconds: dict[int, float] = defaultdict(float)
    for tally in work:
        paid[tally.member_id] += tally.paid if tally.kind else 0
        seconds[tally.member_id] += tally.seconds
    return {member: round(paid[member] * 3600 / spent) for member, spent in seconds.items() if spent >= LEAST_SECONDS}


def median_of(rates: Iterable[int | None]) -> int | None:
    """Those who have earned nothing, as in a quiz, say nothing about the prices."""
    paid = [rate for rate in rates if rate]
    return round(median(paid)) if paid else None


def median_hourly_rate(work: Iterable[Tally]) -> int | None:
    return median_of(hourly_rates(work).values())


def task_times(campaign: Campaign) -> dict[Role, TaskTime]:
    """The median of the latest answers in each role, or a guess from the length of the sources."""
    words = _words_a_source(campaign)
    latest = Lease.objects.filter(pk__in=tallies.latest_leases(campaign, LATEST_ANSWERS), kind=LeaseKind.TASK)
    sample = list(latest.values_list("role", "active_seconds"))
    times = {}
    for role, (overhead, per_word) in ASSUMED_SECONDS.items():
        measured = [seconds for of_role, seconds in sample if of_role == role and seconds]
        is_measured = len(measured) >= LEAST_SAMPLE
        times[role] = TaskTime(median(measured) if is_measured else overhead + per_word * words, is_measured)
    return times


def expected_hourly_rate(campaign: Campaign) -> int:
    """What the translation price comes to, on sentences as long as the campaign's."""
    return round(campaign.translation_price * 3600 / task_times(campaign)[Role.TRANSLATOR].seconds)


def answers_a_segment(campaign: Campaign) -> dict[Role, float]:
    """How many times each price is likely to be paid for one segment."""
    counts, with_gold = {}, 1 + gold.usual_share(campaign, Role.VALIDATOR)
    for role, name in PRICE_OF.items():
        priced = copy(campaign)
        for other in PRICE_OF.values():
            setattr(priced, other, MILLION if other == name else 0)
        counts[role] = rules_of(priced).likely_cost(priced) / MILLION * with_gold
    return counts


def _words_a_source(campaign: Campaign) -> float:
    counts = [
        sum(len(word) / CHARACTERS_A_WORD if len(word) > LONGEST_WORD else 1 for word in source.split())
        for source in campaign.segments.values_list("source", flat=True)[:SAMPLE]
    ]
    return fmean(counts) if counts else USUAL_WORDS
