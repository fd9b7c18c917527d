"""Rating a campaign's translators in the thesis's two ways: against references, and by the model."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from django.db.models import QuerySet

from marketplace import clock
from marketplace.models import Campaign, Method, Role
from policies.translations.fitting import Fitted
from ranking.models import TranslatorRank
from ranking.quality import data
from ranking.quality.filtering import mean_scores, weighted_pearson
from ranking.quality.labels import sentence_bleu
from ranking.quality.ratings import Rating, rate_workers
from translation.models import Reference, Translation
from workflow.quality import calibration, state

# Translations scored against references at a time. Translators who came before these keep the scores that they have.
MOST_SCORED = 10_000
_RATING = ["rating", "rating_error", "rating_count"]


class _Written(NamedTuple):
    pk: int
    author: str
    segment: int
    text: str


def of(campaign: Campaign) -> dict[str, TranslatorRank]:
    """Every translator's rank, by member id. Those who have none yet get an unsaved one."""
    standings = campaign.standings.filter(role=Role.TRANSLATOR).select_related("rank").order_by("pk")
    return {str(each.member_id): getattr(each, "rank", None) or TranslatorRank(standing=each) for each in standings}


def save(ranks: Sequence[TranslatorRank], fields: list[str]) -> None:
    TranslatorRank.objects.bulk_create(
        ranks, batch_size=500, update_conflicts=True, update_fields=fields, unique_fields=["standing"]
    )


def _references_decide(campaign: Campaign) -> bool:
    """A `best-of` model's ratings already hold what the references say, and more. A model of verdicts does not."""
    if campaign.method == Method.BEST_OF and campaign.quality_models.exists():
        return False
    return calibration.progress(campaign).referenced >= campaign.first_k


def _against_references(campaign: Campaign) -> QuerySet[Translation]:
    referenced = calibration.segments_of(campaign).filter(calibration.HAS_REFERENCE)
    return Translation.objects.filter(segment__in=referenced, member__isnull=False)


def _first_translations(written: QuerySet[Translation], first_k: int) -> list[_Written]:
    """The first k of each of the authors who wrote theirs last."""
    by_author: dict[str, list[_Written]] = defaultdict(list)
    for pk, member, segment, text in written.order_by("pk").values_list("pk", "member", "segment", "text"):
        if len(own := by_author[str(member)]) < first_k:
            own.append(_Written(pk, str(member), segment, text))
    latest = nlargest(MOST_SCORED // first_k, by_author.values(), key=lambda own: own[-1].pk)
    return sorted(each for own in latest for each in own)


def by_references(campaign: Campaign) -> None:
    """Score each translator's first k translations of segments with references, if there are new ones."""
    written = _against_references(campaign)
    mark = f"{written.count()}:{campaign.first_k}"
    if not written.exists() or mark == state.of(campaign).references_read:
        return
    references = defaultdict(list)
    rows = Reference.objects.filter(segment__in=calibration.segments_of(campaign)).order_by("pk")
    for segment, text in rows.values_list("segment", "text"):
        references[segment].append(text)
    latest = _first_translations(written, campaign.first_k)
    # A segment at a time, because its references take longer to prepare than a text to score.
    by_segment = sorted(latest, key=lambda each: each.segment)
    bleu = {each.pk: sentence_bleu(each.text, tuple(references[each.segment])) for each in by_segment}
    firsts = [(each.author, str(each.segment), bleu[each.pk]) for each in latest]
    counts = Counter(each.author for each in latest)
    means, ranks = mean_scores((worker, value) for worker, _segment, value in firsts), of(campaign)
    has_finished = any(rank.reference_count < campaign.first_k <= counts[worker] for worker, rank in ranks.items())
    # The authors of imported work have no rank.
    for worker in means.keys() & ranks.keys():
        ranks[worker].reference_score, ranks[worker].reference_count = means[worker], counts[worker]
    decides = _references_decide(campaign)
    if decides:
        _rate(ranks, rate_workers(firsts).workers, campaign.first_k)
    save(list(ranks.values()), ["reference_score", "reference_count", *(_RATING if decides else [])])
    state.update(campaign, references_read=mark)
    if has_finished and not decides and campaign.keep_top_percent < 100:
        state.update(campaign, has_unplaced=True)


def by_model(campaign: Campaign, fitted: Fitted, segments: Sequence[data.Segment]) -> None:
    """Equation 4.4.4 over the segments of the latest fit, and its correlation with the ranking by references."""
    by_references(campaign)
    scored = [
        (candidate.worker, score)
        for segment, scores in zip(segments, fitted.quality.score(segments), strict=True)
        for candidate, score in zip(segment.candidates, scores, strict=True)
    ]
    means, counts, ranks = mean_scores(scored), Counter(worker for worker, _score in scored), of(campaign)
    for worker, rank in ranks.items():
        if worker in means:
            rank.model_score, rank.model_count = means[worker], counts[worker]
    decides = not _references_decide(campaign)
    if decides:
        _rate(ranks, fitted.quality.ratings.workers, campaign.first_k)
    save(list(ranks.values()), ["model_score", "model_count", *(_RATING if decides else [])])
    first_k = {worker: rank.reference_score for worker, rank in ranks.items() if rank.reference_score is not None}
    correlation = weighted_pearson(first_k, means, counts)
    state.update(campaign, rank_correlation=correlation, ranked_at=clock.now(), has_unplaced=False)


def _rate(ranks: Mapping[str, TranslatorRank], ratings: Mapping[str, Rating], least: int) -> None:
    """A fit reads only recent work, so someone who has stopped keeps the last rating that had enough behind it.

    Otherwise the filtered would drop out of the ranking, and the share kept would be cut again and again.
    """
    for worker, rank in ranks.items():
        if (rating := ratings.get(worker)) and rating.translations >= min(least, rank.rating_count):
            rank.rating, rank.rating_error, rank.rating_count = rating
