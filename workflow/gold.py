"""Adding, correcting and retiring a campaign's gold."""

from collections.abc import Iterable
from typing import Any

from formats.streams import batches
from marketplace import clock, events
from marketplace.errors import Refused
from marketplace.models import (
    Action,
    Campaign,
    GoldKind,
    GoldState,
    GoldUnit,
    Role,
    Segment,
    SegmentStatus,
    User,
)
from marketplace.text import fingerprint
from marketplace.transactions import transactional
from marketplace.typed import MAX_REASON, storable
from ranking.ballots import MOST_SHOWN, as_seen
from translation.models import Translation, TranslationStatus
from validation.votes import NO, YES, as_gold_answer
from workflow import grading, rulings
from workflow.desk import Desk

# Each quiz question reads the ids of a worker's unseen units.
MAX_UNITS = 10_000


def pair(source: str, translation: str, is_right: bool, reason: str = "", context: str = "") -> GoldUnit:
    """An unsaved unit for `add`."""
    return GoldUnit(
        kind=GoldKind.PAIR,
        source=source,
        context=context,
        candidates=[translation],
        answer=as_gold_answer(is_right),
        reason=reason,
    )


def control(source: str, good: str, poor: Iterable[str], reason: str = "", context: str = "") -> GoldUnit:
    """An unsaved unit for `add`. Rankers see the candidates shuffled."""
    rivals = {as_seen(text): text for text in poor if text.strip()}
    if as_seen(good) in rivals or not 0 < len(rivals) < MOST_SHOWN:
        raise Refused("bad_control", "A control needs one good translation and one to three different, poor ones.")
    return GoldUnit(
        kind=GoldKind.CONTROL,
        source=source,
        context=context,
        candidates=[good, *rivals.values()],
        answer="0",
        reason=reason,
    )


@transactional
def add(campaign: Campaign, units: Iterable[GoldUnit], actor: User | None = None) -> int:
    """Store the questions that the campaign does not have yet. Returns how many those were."""
    stored = set(campaign.gold_units.curated().values_list("kind", "fingerprint"))
    new = []
    for unit in units:
        unit.campaign, unit.fingerprint = campaign, _fingerprint(unit)
        if (unit.kind, unit.fingerprint) not in stored:
            stored.add((unit.kind, unit.fingerprint))
            new.append(unit)
    if len(stored) > MAX_UNITS:
        raise Refused("too_much_gold", f"A campaign can have at most {MAX_UNITS:,} gold units.")
    GoldUnit.objects.bulk_create(new, batch_size=500)
    if active := sum(unit.state == GoldState.ACTIVE for unit in new):
        put_to_use(campaign, active, actor)
    return len(new)


def put_to_use(campaign: Campaign, count: int, actor: User | None) -> None:
    """What follows when `count` more units become active."""
    campaign.standings.filter(out_of_gold=True).update(out_of_gold=False)
    events.log(campaign, Action.GOLD_ADDED, actor, count=count)
    conceal(campaign)


@transactional
def make_from(translation: Translation, is_right: bool, reason: str, actor: User | None = None) -> None:
    """Turn a collected translation into gold. The admin's label also rules on the translation."""
    segment, reason = translation.segment, storable(reason, MAX_REASON)
    unit = pair(segment.source, translation.text, is_right, reason, segment.context)
    unit.segment = segment
    if same := segment.campaign.gold_units.filter(kind=unit.kind, fingerprint=_fingerprint(unit)).first():
        correct(same, unit.answer, reason, actor)
    if is_right:
        rulings.accept(translation, actor)
    else:
        rulings.reject(translation, actor, reason)
    add(segment.campaign, [unit], actor)


def _fingerprint(unit: GoldUnit) -> int:
    return fingerprint(unit.source, *sorted(unit.candidates))


@transactional
def conceal(campaign: Campaign) -> None:
    """Keep gold and real work from giving each other away. Call it after adding either."""
    active = campaign.gold_units.curated().filter(state=GoldState.ACTIVE)
    for batch in batches(active.filter(segment=None).values_list("pk", "source", "context"), 400):
        _link_to_segments(campaign, batch)
    # Translators are shown gold, so a right answer that the admin supplied must not be a segment left to translate.
    settled = (SegmentStatus.ACCEPTED, SegmentStatus.DROPPED)
    supplied = active.filter(segment__isnull=False, made=None).exclude(answer=NO)
    for unit in supplied.exclude(segment__status__in=settled).select_related("segment"):
        assert unit.segment
        unit.segment.refresh_from_db(fields=["status"])
        if unit.segment.status not in settled:
            right = unit.candidates[0 if unit.answer == YES else int(unit.answer)]
            rulings.correct(unit.segment, right, explanation="Taken from a gold unit with this source.")
    campaign.judges_see_context = not (
        active.filter(context="").exists() or campaign.segments.filter(context="").exists()
    )
    campaign.save(update_fields=["judges_see_context"])


def _link_to_segments(campaign: Campaign, units: list[tuple[int, str, str]]) -> None:
    """Give each unit the first segment that has its source."""
    keys = {pk: [(fingerprint(text), text), (fingerprint(text, context), text)] for pk, text, context in units}
    # Given the campaign or an order, SQLite would read every segment, while it holds the write lock.
    alike = Segment.objects.filter(fingerprint__in={mark for two in keys.values() for mark, _ in two}, original=None)
    rows = sorted(alike.values_list("pk", "campaign", "fingerprint", "source"), reverse=True)
    first = {(mark, source): pk for pk, owner, mark, source in rows if owner == campaign.pk}
    for pk, two in keys.items():
        if twins := [first[key] for key in two if key in first]:
            GoldUnit.objects.filter(pk=pk).update(segment=min(twins))


def correct(unit: GoldUnit, answer: str, reason: str, actor: User | None = None) -> None:
    """Change the known answer or its reason, make the unit active, and rescore all who answered it."""
    if unit.kind == GoldKind.GENERATED:
        raise Refused("generated", "The platform made this unit for one asking. It can be retired, but not changed.")
    answers = (YES, NO) if unit.kind == GoldKind.PAIR else [str(index) for index in range(len(unit.candidates))]
    if answer not in answers:
        raise Refused("bad_answer", f"The answer must be one of: {', '.join(answers)}.")
    _revise(
        unit, Action.GOLD_CORRECTED, actor, state=GoldState.ACTIVE, answer=answer, reason=storable(reason, MAX_REASON)
    )


def retire(unit: GoldUnit, actor: User | None = None) -> None:
    """Stop asking the unit, and strike it from every record."""
    _revise(unit, Action.GOLD_RETIRED, actor, state=GoldState.RETIRED)


@transactional
def _revise(unit: GoldUnit, action: Action, actor: User | None, **changes: Any) -> None:
    GoldUnit.objects.filter(pk=unit.pk).update(**changes)
    unit.refresh_from_db()
    unit.answers.filter(contested_at__isnull=False, contest_closed_at=None).update(contest_closed_at=clock.now())
    role = Role.RANKER if unit.kind == GoldKind.CONTROL else Role.VALIDATOR
    for member_id in unit.answers.order_by("member").values_list("member", flat=True):
        grading.rescore(Desk.of_member(member_id), role, after_correction=True)
    if changes.get("answer") == NO and unit.segment:
        for wrong in unit.segment.translations.filter(text=unit.candidates[0], status=TranslationStatus.ACCEPTED):
            rulings.reject(wrong, actor, unit.reason)
    events.log(unit.campaign, action, actor, gold=unit.pk, **changes)
    conceal(unit.campaign)
