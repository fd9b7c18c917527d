"""Showing a slate to a ranker, storing their ballot, and reading the ballots that count."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from random import Random

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from marketplace import compiled
from marketplace.errors import Refused
from marketplace.models import Lease, Segment, Standing, StandingStatus
from ranking import endorsement
from ranking.models import Ballot, Slate
from translation import recording
from translation.models import Translation

MOST_SHOWN = 4

_COUNTS = Q(standing__status=StandingStatus.TRUSTED)


def as_seen(text: str) -> str:
    """Texts that differ only in spacing look the same on a page."""
    return " ".join(text.split())


def grouped(translations: Iterable[Translation]) -> list[list[int]]:
    """Their ids, with identical texts together."""
    groups = defaultdict(list)
    for translation in translations:
        groups[as_seen(translation.text)].append(translation.pk)
    return list(groups.values())


def latest_slate(segment: Segment) -> Slate | None:
    return compiled.first(_latest_slate(segment.pk))


@compiled.select
def _latest_slate(segment_id: int) -> QuerySet[Slate]:
    return Slate.objects.filter(segment=segment_id).order_by("-pk")[:1]


@compiled.select
def _counted_ids(slate_id: int) -> QuerySet[Ballot, int]:
    return Ballot.objects.filter(_COUNTS, slate=slate_id).values_list("pk", flat=True)


def count(slate: Slate) -> int:
    return len(_counted_ids(slate.pk))


def slate_for(segment: Segment, groups: list[list[int]]) -> Slate:
    """The segment's latest slate if it has all these translations, or else a new one."""
    latest = latest_slate(segment)
    if latest and {pk for group in groups for pk in group} <= set(latest.translation_ids):
        return latest
    return segment.slates.create(campaign_id=segment.campaign_id, groups=groups)


def _order(lease: Lease, size: int) -> list[int]:
    """Which candidate stands at each position: the same on every reload, and not to be guessed."""
    return Random(f"{lease.member.campaign.seed}:order:{lease.pk}").sample(range(size), size)


def shown(lease: Lease) -> tuple[str, str, list[str]]:
    """The source, the context and the shuffled candidates of a slate or a control."""
    if lease.gold:
        source, context, texts = lease.gold.source, lease.gold.context, lease.gold.candidates
    else:
        slate = compiled.get(Slate, lease.subject)
        segment = compiled.get(Segment, slate.segment_id)
        by_id = {translation.pk: translation.text for translation in recording.of_segment(segment.pk)}
        source, context, texts = segment.source, segment.context, [by_id[group[0]] for group in slate.groups]
    return source, context, [texts[index] for index in _order(lease, len(texts))]


def _unshuffled(lease: Lease, positions: Sequence[int], size: int) -> list[int]:
    if not positions:
        raise Refused("no_ranking", _("Choose the best translation."))
    if len(set(positions)) != len(positions) or not set(positions) <= set(range(size)):
        raise Refused("bad_ranking", _("Give each translation a place of its own."))
    if lease.member.campaign.full_ordering and len(positions) < size:
        raise Refused("bad_ranking", _("Put all the translations in order, from best to worst."))
    order = _order(lease, size)
    return [order[position] for position in positions]


def as_gold_answer(lease: Lease, positions: Sequence[int]) -> str:
    """A control is graded on first place alone."""
    assert lease.gold
    return str(_unshuffled(lease, positions, len(lease.gold.candidates))[0])


def record(lease: Lease, standing: Standing, positions: Sequence[int]) -> Ballot:
    slate = compiled.get(Slate, lease.subject)
    places = [slate.groups[index] for index in _unshuffled(lease, positions, len(slate.groups))]
    return compiled.insert(Ballot(slate=slate, standing=standing, lease=lease, places=places))


def counted(slate_ids: Collection[int]) -> dict[int, list[endorsement.Ballot]]:
    """Each slate's ballots from rankers who are trusted now, at the confidence that they have now."""
    rows = Ballot.objects.filter(_COUNTS, slate__in=slate_ids).values_list(
        "slate", "places", "standing__gold_right", "standing__gold_answered"
    )
    ballots = defaultdict(list)
    for slate_id, places, right, answered in rows.order_by("pk"):
        as_sets = tuple(frozenset(map(str, place)) for place in places)
        ballots[slate_id].append(endorsement.Ballot(as_sets, endorsement.ranker_confidence(right, answered)))
    return ballots


def endorsements(segment: Segment) -> dict[int, float]:
    """The endorsement of each translation on the segment's latest slate, once it has a ballot that counts."""
    slate = latest_slate(segment)
    if not slate or not (cast := counted([slate.pk])[slate.pk]):
        return {}
    return {pk: endorsement.endorsement(str(pk), cast) for pk in slate.translation_ids}
