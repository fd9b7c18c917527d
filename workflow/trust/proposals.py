"""Proposing gold pairs, right and wrong, for the admin to approve."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from random import Random

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import translation as i18n
from django.utils.translation import gettext_lazy as _

from marketplace.errors import Refused
from marketplace.models import Campaign, GoldKind, GoldState, GoldUnit, Method, Segment, SegmentStatus, User
from marketplace.transactions import transactional
from translation.models import Reference, Translation
from validation import spoiling
from validation.models import Vote
from validation.spoiling import Fault, Spoilt
from workflow import gold, rulings
from workflow.trust.audits import accepted

MAX_PROPOSALS = 200
POOL = 2_000

_RIGHT = _("This translation is faithful and has no mistakes.")
_REASONS = {
    Fault.NUMBER: _("A number was changed: it should be %(lost)s."),
    Fault.NEGATION: _("The negation “%(lost)s” is missing, which reverses the meaning."),
    Fault.CLAUSE: _("A part is missing: “%(lost)s”."),
    Fault.NEIGHBOUR: _("This translates a different sentence."),
}


@dataclass(frozen=True)
class _Good:
    segment: Segment
    text: str


def proposed(campaign: Campaign) -> QuerySet[GoldUnit]:
    return campaign.gold_units.filter(state=GoldState.PROPOSED, kind=GoldKind.PAIR)


def propose(campaign: Campaign, count: int = 50, actor: User | None = None) -> int:
    """Make up to `count` units, each from another segment. Returns how many."""
    if not 2 <= count <= MAX_PROPOSALS:
        raise Refused("bad_count", f"Ask for between 2 and {MAX_PROPOSALS} units.")
    chance = Random(f"{campaign.seed}:{campaign.gold_units.curated().count()}")
    pool = _known_good(campaign)
    chance.shuffle(pool)
    picks = _spread_over_faults(campaign, pool, count, chance)
    if len(picks) < 2:
        raise Refused(
            "nothing_to_propose", "There is too little to make gold from yet. A campaign needs none to launch."
        )
    units = []
    with i18n.override(campaign.target_language):
        # Every other one stays right. Both halves could have been spoilt alike, so their kind of text tells nothing.
        for number, (good, spoilt) in enumerate(picks):
            is_right = number % 2 == 0
            text, reason = (good.text, _RIGHT) if is_right else (spoilt.text, _REASONS[spoilt.fault] % vars(spoilt))
            unit = gold.pair(good.segment.source, text, is_right, str(reason), good.segment.context)
            unit.segment, unit.state, unit.was_proposed = good.segment, GoldState.PROPOSED, True
            units.append(unit)
    chance.shuffle(units)
    return gold.add(campaign, units, actor)


def _known_good(campaign: Campaign) -> list[_Good]:
    unused = ~Exists(GoldUnit.objects.curated().filter(segment=OuterRef("segment")))
    references = Reference.objects.filter(unused, segment__campaign=campaign)
    if campaign.method == Method.BEST_OF:
        # Its calibration segments must first be translated by people who have not seen the reference.
        references = references.filter(segment__status=SegmentStatus.ACCEPTED)
    votes = Vote.objects.filter(translation=OuterRef("pk"))
    twin = Translation.objects.filter(segment=OuterRef("segment"), text=OuterRef("text")).exclude(pk=OuterRef("pk"))
    unanimous = accepted(campaign).filter(
        unused, Q(ruled=True) | Exists(twin) | (Exists(votes) & ~Exists(votes.filter(is_yes=False)))
    )
    # One text for each source, and a reference before a worker's.
    rows: list[Translation | Reference] = [
        *unanimous.select_related("segment")[:POOL],
        *references.select_related("segment")[:POOL],
    ]
    return list({row.segment.source: _Good(row.segment, row.text) for row in rows}.values())


def _spread_over_faults(
    campaign: Campaign, pool: list[_Good], count: int, chance: Random
) -> list[tuple[_Good, Spoilt]]:
    texts = [good.text for good in pool]
    options = [
        (good, spoiling.versions(good.segment.source, good.text, campaign.target_language, texts, chance))
        for good in pool[: count * 8]
    ]
    # Most texts allow only a neighbour, so those that allow more go first, each to the fault that is rarest so far.
    options.sort(key=lambda option: -len(option[1]))
    used: Counter[Fault] = Counter()
    picks = []
    for good, versions in options[:count]:
        if versions:
            spoilt = min(versions, key=lambda version: used[version.fault])
            used[spoilt.fault] += 1
            picks.append((good, spoilt))
    return sorted(picks, key=lambda pick: pick[1].fault)


@transactional
def approve(campaign: Campaign, ids: Collection[int], actor: User | None = None) -> int:
    units = list(proposed(campaign).filter(pk__in=ids))
    proposed(campaign).filter(pk__in=ids).update(state=GoldState.ACTIVE)
    settle_shown_references(campaign, units, actor)
    if units:
        gold.put_to_use(campaign, len(units), actor)
    return len(units)


def settle_shown_references(campaign: Campaign, units: list[GoldUnit], actor: User | None) -> None:
    """A proposed unit shows its reference, or most of it, to translators. That segment must need no translating."""
    shown = Q(segment__in=[unit.segment_id for unit in units]) | Q(text__in=[unit.candidates[0] for unit in units])
    still_open = Reference.objects.filter(shown, segment__campaign=campaign).exclude(
        segment__status__in=[SegmentStatus.ACCEPTED, SegmentStatus.DROPPED]
    )
    for reference in {row.segment_id: row for row in still_open.select_related("segment__campaign")}.values():
        rulings.correct(reference.segment, reference.text, actor, "Taken from its reference, which became gold.")


def discard(campaign: Campaign, ids: Collection[int]) -> int:
    """They are kept as retired, so that they are not proposed again."""
    return proposed(campaign).filter(pk__in=ids).update(state=GoldState.RETIRED)
