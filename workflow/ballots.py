"""Sending a segment to the rankers. Callers hold the segment's lock."""

from marketplace import availability, queue, segments
from marketplace.models import Campaign, Role, Segment, SegmentStatus, StandingStatus
from marketplace.queue import Wanted
from ranking import ballots
from ranking.models import Decision
from translation.models import Translation


def has_rankers(campaign: Campaign) -> bool:
    return campaign.standings.filter(role=Role.RANKER).exclude(status=StandingStatus.SUSPENDED).exists()


def expects_rankers(campaign: Campaign) -> bool:
    """An invitation is enough, since rankers often join only once there is something to rank."""
    return has_rankers(campaign) or bool(availability.open_invitations(campaign, Role.RANKER))


def ask(segment: Segment, candidates: list[Translation]) -> bool:
    """Post the ballots that the segment lacks. False if it lacks none, or there is nothing to choose between."""
    groups = ballots.grouped(candidates)[: ballots.MOST_SHOWN]
    if len(groups) < 2:
        return False
    slate = ballots.slate_for(segment, groups)
    lacking = segment.campaign.ballots_wanted - ballots.count(slate)
    if slate.closed or lacking <= 0:
        return False
    campaign, wanted = segment.campaign, Wanted(Role.RANKER, slate.pk, lacking)
    # An admin who wants everything ranked may not have invited the rankers yet.
    is_early = campaign.rank_every_segment and not campaign.standings.filter(role=Role.RANKER).exists()
    if not is_early and queue.nobody_will_answer(segment, wanted):
        segment.slates.filter(pk=slate.pk).update(closed=True)
        return False
    segments.move(segment, SegmentStatus.RANKING, wanted)
    return True


def out_of_cycles(segment: Segment, rejected: list[Translation]) -> None:
    """Hand a `cycles` segment to the admin, with the rankers' choice of its translations if there are rankers."""
    explanation = f"All {len(rejected)} translations were rejected."
    candidates = sorted(
        (
            translation
            for translation in rejected
            if not translation.ruled and translation.cycle > segment.cycles_forgiven
        ),
        key=lambda translation: (-(translation.confidence or 0), translation.cycle),
    )
    if has_rankers(segment.campaign) and ask(segment, candidates):
        return
    endorsed = ballots.endorsements(segment)
    if ranked := [translation for translation in candidates if translation.pk in endorsed]:
        best = max(ranked, key=lambda translation: endorsed[translation.pk])
        explanation += f" The rankers prefer translation {best.cycle}, which is not validated."
        if explanation != segment.explanation:
            Decision.objects.create(
                segment=segment,
                best=best,
                score=endorsed[best.pk],
                candidates=len(ranked),
                buys_more=False,
                explanation=explanation,
            )
    segments.move(segment, SegmentStatus.STUCK, explanation=explanation)
