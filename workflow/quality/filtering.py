"""Giving no more work to translators outside the top share that the admin keeps (section 4.4 of the thesis)."""

from math import ceil

from marketplace import clock, events
from marketplace.errors import Refused
from marketplace.models import Action, Campaign, Member, Method, Role, Standing, StandingStatus, User
from marketplace.transactions import transactional
from ranking.models import Override, TranslatorRank
from workflow import jobs, patience
from workflow.desk import Desk
from workflow.quality import background

_BY_THE_ADMIN = {Override.KEEP.value: "Kept by the admin.", Override.FILTER.value: "Filtered out by the admin."}


@transactional
def override(standing: Standing, choice: str, actor: User | None = None) -> None:
    """Always keep a translator, always filter them out, or with "" leave it to their rank again."""
    if standing.role != Role.TRANSLATOR or choice not in ("", *Override.values):
        raise Refused("bad_override", "Only a translator can be kept or filtered out.")
    standing = Desk.of_member(standing.member_id).standing(standing.role)
    campaign, explanation = standing.member.campaign, _BY_THE_ADMIN.get(choice, "")
    TranslatorRank.objects.update_or_create(
        standing=standing, defaults={"override": choice, "explanation": explanation}
    )
    events.log(campaign, Action.FILTER_OVERRIDDEN, actor, member=standing.member, choice=choice)
    if choice:
        _set_filtered(standing, choice == Override.FILTER, explanation, actor)
    else:
        jobs.request(background.tend, campaign.pk)


def let_back(member: Member, actor: User | None) -> None:
    """Nobody in the team is filtered out by rank."""
    for standing in member.standings.filter(filtered=True):
        TranslatorRank.objects.filter(standing=standing).update(override="", explanation="")
        _set_filtered(standing, False, "They are in the team.", actor)


def review(campaign: Campaign) -> None:
    """Place the translators by their stored ratings, and filter them or let them back. Runs in a job."""
    # Imported here to keep numpy out of web processes.
    from ranking.quality.filtering import filter_workers
    from ranking.quality.ratings import Rating
    from workflow.quality import ranks

    ranks.by_references(campaign)
    by_worker = ranks.of(campaign)
    rated = {
        worker: Rating(rank.rating, rank.rating_error, rank.rating_count)
        for worker, rank in by_worker.items()
        if rank.rating is not None
    }
    outcomes = filter_workers(
        rated,
        campaign.keep_top_percent / 100,
        least_translations=campaign.first_k,
        available=[worker for worker, rank in by_worker.items() if _is_available(campaign, rank)],
        needed=_needed(campaign),
    )
    moved = []
    for worker, rank in by_worker.items():
        outcome = outcomes.get(worker)
        found = (outcome.place, outcome.filtered, outcome.explanation) if outcome else (None, False, "")
        place, filtered, explanation = _with_override(rank, *found)
        if filtered != rank.standing.filtered:
            _place(rank.standing, *found)
        elif (place, explanation) != (rank.place, rank.explanation):
            rank.place, rank.explanation = place, explanation
            moved.append(rank)
    # One newcomer changes everybody's place, which is not worth a transaction for each.
    ranks.save(moved, ["place", "explanation"])


def _is_available(campaign: Campaign, rank: TranslatorRank) -> bool:
    """The filtered have had no reason to come by, so they count until they have been let back and stayed away."""
    standing = rank.standing
    if standing.status == StandingStatus.SUSPENDED or rank.override == Override.FILTER:
        return False
    return standing.filtered or bool(standing.active_at and clock.now() - standing.active_at < patience.span(campaign))


def _needed(campaign: Campaign) -> int:
    """A segment's translations take different authors, and none may write more than their share."""
    authors = campaign.max_translations if campaign.method == Method.BEST_OF else 2
    return max(authors, ceil(100 / campaign.max_share_percent))


def _with_override(
    rank: TranslatorRank, place: int | None, filtered: bool, explanation: str
) -> tuple[int | None, bool, str]:
    if rank.override:
        return place, rank.override == Override.FILTER, _BY_THE_ADMIN[rank.override]
    return (place, False, "") if filtered and rank.standing.member.team else (place, filtered, explanation)


@transactional
def _place(standing: Standing, place: int | None, filtered: bool, explanation: str) -> None:
    standing = Desk.of_member(standing.member_id).standing(standing.role)
    # Read under the lock, because the admin may have overridden it since.
    rank = TranslatorRank.objects.get_or_create(standing=standing)[0]
    rank.place, filtered, rank.explanation = _with_override(rank, place, filtered, explanation)
    rank.save(update_fields=["place", "explanation"])
    _set_filtered(standing, filtered, rank.explanation)


def _set_filtered(standing: Standing, filtered: bool, explanation: str, actor: User | None = None) -> None:
    if standing.filtered == filtered:
        return
    standing.filtered = filtered
    if not filtered:
        # They get the usual time to come back before someone else is let back in their place.
        standing.active_at = clock.now()
    standing.save(update_fields=["filtered", "active_at"])
    action = Action.FILTERED if filtered else Action.UNFILTERED
    events.log(standing.member.campaign, action, actor, member=standing.member, role=standing.role, reason=explanation)
