"""An admin's decisions about a worker's standing."""

from marketplace import events, people, quiz
from marketplace import standing as records
from marketplace.errors import Refused
from marketplace.models import Action, Member, Standing, StandingStatus, Suspension, User
from marketplace.transactions import transactional
from marketplace.typed import MAX_REASON, storable
from workflow import deciding, grading, jobs, staffing
from workflow.desk import Desk
from workflow.quality import filtering


@transactional
def suspend(standing: Standing, actor: User | None = None, note: str = "") -> None:
    """They keep their pay and may finish the task in hand. Their votes stop counting."""
    standing = Desk.of_member(standing.member_id).standing(standing.role)
    if standing.suspension != Suspension.ADMIN:
        quiz.abandon(standing.member, standing.role)
        records.suspend(standing, Suspension.ADMIN, actor, storable(note, MAX_REASON))
        grading.follow_change(standing)


@transactional
def restore(standing: Standing, actor: User | None = None, note: str = "") -> None:
    """Trust a suspended worker again, or one who has not sat the quiz."""
    standing = Desk.of_member(standing.member_id).standing(standing.role)
    if standing.status != StandingStatus.TRUSTED:
        quiz.abandon(standing.member, standing.role)
        records.restore(standing, actor, storable(note, MAX_REASON))
        grading.follow_change(standing)


@transactional
def set_team(member: Member, is_team: bool, actor: User | None = None) -> None:
    """Vouch for a worker in all their roles, or treat them as a stranger who has passed the quiz."""
    desk = _desk(member)
    if is_team == desk.member.team:
        return
    for standing in desk.standings.values():
        if is_team and standing.status != StandingStatus.TRUSTED:
            restore(standing, actor)
    if is_team:
        people.vouch_for(desk.member, actor)
        desk.member.standings.update(scanned_at=None)
        filtering.let_back(desk.member, actor)
        jobs.request(staffing.review, desk.campaign.pk)
    else:
        people.stop_vouching_for(desk.member, actor)
        for standing in desk.standings.values():
            deciding.recount(standing)


@transactional
def stop_waiting_for(member: Member, actor: User | None = None) -> None:
    """Let segments go on without someone who is away. They count again as soon as they ask for work."""
    desk = _desk(member)
    for standing in desk.standings.values():
        staffing.stop_counting_on(standing)
    events.log(desk.campaign, Action.NO_LONGER_AWAITED, actor, member=desk.member)


def _desk(member: Member) -> Desk:
    if not member.user_id:
        raise Refused("no_account", "This worker has no account here.")
    return Desk.of_member(member.pk)
