"""Reading a campaign's rows as the plain values that the deciding code takes. Each read is bounded."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from formats.streams import batches
from marketplace.models import UNDER_WAY, Campaign, Method, Policy, Segment, SegmentStatus
from ranking import ballots, endorsement
from ranking.models import Slate
from ranking.quality import data
from ranking.quality.sampling import MAX_SEGMENTS
from translation.models import Origin, Reference, Translation, TranslationStatus
from workflow.quality import calibration

# A translator's score in equation 5.2.4 comes from this many of the latest slates.
RECENT_SLATES = 500
MOST_TARGET_SENTENCES = 20_000
# Every late joiner translates the same few segments, so a fit reads only this many from each end of a segment's list.
FIRST_TRANSLATIONS, LATEST_TRANSLATIONS = 16, 100
_IDS_AT_ONCE = 500
_VERDICTS: dict[str, float] = {TranslationStatus.ACCEPTED: 1.0, TranslationStatus.REJECTED: 0.0}

BySegment = Mapping[int, list[Translation]]


def translations_of(segments: Sequence[Segment]) -> BySegment:
    found = defaultdict(list)
    for ids in batches((segment.pk for segment in segments), _IDS_AT_ONCE):
        for translation in Translation.objects.filter(segment__in=ids).order_by("segment", "cycle"):
            found[translation.segment_id].append(translation)
    return found


def slates_of(candidates: BySegment) -> dict[int, Slate]:
    """Each segment's latest slate, if any of these translations is on it."""
    latest: dict[int, Slate] = {}
    for ids in batches(candidates, _IDS_AT_ONCE):
        latest |= {slate.segment_id: slate for slate in Slate.objects.filter(segment__in=ids).order_by("pk")}
    return {pk: slate for pk, slate in latest.items() if any(t.pk in slate.translation_ids for t in candidates[pk])}


def labels(campaign: Campaign, slates: Mapping[int, Slate]) -> dict[int, float]:
    """Equation 5.2.4, by translation id, for the translations on these slates that have a ballot that counts."""
    if not slates:
        return {}
    recent = campaign.slates.order_by("-pk")[:RECENT_SLATES]
    endorsed: dict[str, float] = {}
    authors: dict[str, str] = {}
    for some in batches({slate.pk: slate for slate in [*recent, *slates.values()]}.values(), _IDS_AT_ONCE):
        cast = ballots.counted([slate.pk for slate in some])
        ranked = [(pk, cast[slate.pk]) for slate in some if cast[slate.pk] for pk in slate.translation_ids]
        endorsed |= {str(pk): endorsement.endorsement(str(pk), its_ballots) for pk, its_ballots in ranked}
        written = Translation.objects.filter(segment__in=[slate.segment_id for slate in some], member__isnull=False)
        authors |= {str(pk): str(member) for pk, member in written.values_list("pk", "member")}
    found = endorsement.labels(endorsed, authors)
    return {pk: found[str(pk)] for slate in slates.values() for pk in slate.translation_ids if str(pk) in found}


def ballots_are_features(campaign: Campaign) -> bool:
    """Only if every segment has them when it is scored: a policy that stops early scores before any ballot."""
    return campaign.rank_every_segment and campaign.policy == Policy.FIXED


def ranks(slates: Mapping[int, Slate]) -> dict[int, endorsement.Ranks]:
    """The ranking features, by translation id."""
    found: dict[str, endorsement.Ranks] = {}
    for some in batches(slates.values(), _IDS_AT_ONCE):
        cast = ballots.counted([slate.pk for slate in some])
        for slate in some:
            found |= endorsement.ranks([str(pk) for pk in slate.translation_ids], cast[slate.pk])
    return {int(pk): features for pk, features in found.items()}


def plain_segments(
    segments: Sequence[Segment],
    candidates: BySegment,
    labels: Mapping[int, float],
    ranks: Mapping[int, endorsement.Ranks],
) -> list[data.Segment]:
    """Where some of a segment's translations have labels and it has no reference, the others are left out."""
    references = defaultdict(list)
    for ids in batches((segment.pk for segment in segments if segment.calibration), _IDS_AT_ONCE):
        for pk, text in Reference.objects.filter(segment__in=ids).order_by("pk").values_list("segment", "text"):
            references[pk].append(text)
    plain = []
    for segment in segments:
        own = candidates[segment.pk]
        kept = own if references[segment.pk] else [each for each in own if each.pk in labels] or own
        written = tuple(
            data.Candidate(str(t.pk), t.text, str(t.member_id or ""), labels.get(t.pk), ranks.get(t.pk)) for t in kept
        )
        plain.append(
            data.Segment(str(segment.pk), segment.source, written, segment.document, tuple(references[segment.pk]))
        )
    return plain


def load(campaign: Campaign) -> data.Evidence:
    """The calibration segments, and the latest of the rest."""
    latest = [
        segment
        for status in (*UNDER_WAY, SegmentStatus.ACCEPTED, SegmentStatus.STUCK)
        for segment in campaign.segments.filter(status=status, calibration=False).order_by("-pk")[:MAX_SEGMENTS]
    ]
    latest = sorted(latest, key=lambda segment: segment.pk)[-MAX_SEGMENTS:]
    segments = [*calibration.segments_of(campaign).exclude(status=SegmentStatus.DROPPED).order_by("pk"), *latest]
    written = translations_of(segments)
    by_crowd = {each.pk: _ends([t for t in written[each.pk] if t.origin != Origin.ADMIN]) for each in segments}
    verdicts = campaign.method == Method.CYCLES
    ranked = {}
    if verdicts:
        known = {t.pk: _VERDICTS[t.status] for own in by_crowd.values() for t in own if t.status in _VERDICTS}
    else:
        settled = {each.pk: by_crowd[each.pk] for each in segments if each.status == SegmentStatus.ACCEPTED}
        slates = slates_of(settled)
        known = labels(campaign, slates)
        ranked = ranks(slates) if ballots_are_features(campaign) else {}
    text = campaign.target_sentences.order_by("-pk").values_list("text", flat=True)[:MOST_TARGET_SENTENCES]
    plain = [each for each in plain_segments(segments, by_crowd, known, ranked) if each.candidates]
    return data.Evidence(plain, _surveys(campaign), list(text), verdicts, campaign.target_language)


def _ends(translations: list[Translation]) -> list[Translation]:
    return translations[:FIRST_TRANSLATIONS] + translations[FIRST_TRANSLATIONS:][-LATEST_TRANSLATIONS:]


def _surveys(campaign: Campaign) -> dict[str, data.Survey]:
    fields = ("native_target", "native_source", "years_target", "years_source", "country")
    return {str(pk): data.Survey(*answers) for pk, *answers in campaign.members.values_list("pk", *fields)}
