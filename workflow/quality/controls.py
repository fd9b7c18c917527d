"""Making control questions for rankers from a campaign's own translations. A reference is never one of them."""

from random import Random

from django.db.models import Exists, OuterRef

from marketplace import gold as units
from marketplace.models import Campaign, GoldState, GoldUnit, Role, Segment, SegmentStatus
from marketplace.transactions import transactional
from ranking.ballots import as_seen
from ranking.controls import poor_candidates
from ranking.models import MadeControl
from ranking.quality.agreement import likeness
from translation.models import Translation, TranslationStatus
from workflow import ballots, gold
from workflow.quality import evidence

WANTED, MOST = 50, 500
LOOKED_AT = 300
# Before a segment is settled, a translation counts as good if another translator wrote something this like it.
AGREEMENT = 0.7
REASON = "The other translations had words out of order, and words from another sentence."


def keep_up(campaign: Campaign) -> None:
    """Retire controls whose good translation has been rejected since, and make more while rankers need them."""
    active = units.active(campaign, Role.RANKER)
    for unit in active.filter(made__translation__status=TranslationStatus.REJECTED):
        gold.retire(unit)
    if not ballots.has_rankers(campaign):
        return
    have = active.count()
    has_run_out = campaign.standings.filter(role=Role.RANKER, out_of_gold=True).exists()
    lacking = min(WANTED if has_run_out else WANTED - have, MOST - have)
    made = _make(campaign, lacking) if lacking > 0 else []
    # With just enough for a quiz, a ranker who has met one of their segments could not sit it.
    if made and (have >= campaign.quiz_size or have + len(made) >= min(2 * campaign.quiz_size, WANTED)):
        _store(campaign, made)


def _make(campaign: Campaign, most: int) -> list[tuple[GoldUnit, Translation]]:
    unused = campaign.segments.filter(~Exists(GoldUnit.objects.filter(segment=OuterRef("pk")))).order_by("-pk")
    pool = list(unused.filter(status=SegmentStatus.ACCEPTED)[:LOOKED_AT])
    if not campaign.rank_every_segment:
        # These will never be ranked, so they can test the very rankers whose ballots the first model waits for.
        pool = [*unused.filter(status=SegmentStatus.SCORING, calibration=False)[:LOOKED_AT], *pool]
    written = evidence.translations_of(pool)
    good = {segment: best for segment in pool if (best := _good(segment, written[segment.pk]))}
    made = []
    for segment, best in good.items():
        rivals = [each.text for each in written[segment.pk] if as_seen(each.text) != as_seen(best.text)]
        strangers = [other.text for other in good.values() if other != best]
        if poor := poor_candidates(best.text, rivals, strangers, Random(f"{campaign.seed}:control:{segment.pk}")):
            unit = gold.control(segment.source, best.text, poor, REASON, segment.context)
            unit.segment = segment
            made.append((unit, best))
        if len(made) == most:
            break
    return made


def _good(segment: Segment, translations: list[Translation]) -> Translation | None:
    clean = [each for each in translations if each.member_id and not each.failed_checks]
    if segment.status == SegmentStatus.ACCEPTED:
        # The only translation of a `best-of` segment may have been kept for want of a better.
        return next((each for each in clean if each.chosen and (each.confidence or len(translations) > 1)), None)
    clean = [each for each in clean if each.status != TranslationStatus.REJECTED]
    support = {one: max((likeness(one.text, o.text) for o in clean if o != one), default=0) for one in clean}
    best = max(clean, key=lambda each: support[each], default=None)
    return best if best and support[best] >= AGREEMENT else None


@transactional
def _store(campaign: Campaign, made: list[tuple[GoldUnit, Translation]]) -> None:
    # They become active only once they are marked as ours, or they would settle their segments as uploaded ones do.
    for unit, _best in made:
        unit.state = GoldState.PROPOSED
    gold.add(campaign, [unit for unit, _best in made])
    stored = [MadeControl(gold=unit, translation=best) for unit, best in made if unit.pk]
    MadeControl.objects.bulk_create(stored)
    GoldUnit.objects.filter(pk__in=[each.pk for each in stored]).update(state=GoldState.ACTIVE)
