"""An admin's decisions about a worker's standing."""

from marketplace import quiz
from marketplace import standing as records
from marketplace.models import Standing, StandingStatus, Suspension, User
from marketplace.transactions import transactional
from marketplace.typed import MAX_REASON, storable
from workflow import deciding
from workflow.desk import Desk


@transactional
def suspend(standing: Standing, actor: User | None = None, note: str = "") -> None:
    """They keep their pay and may finish the task in hand. Their votes stop counting."""
    standing = Desk.of_member(standing.member_id).standing(standing.role)
    if standing.suspension != Suspension.ADMIN:
        quiz.abandon(standing.member, standing.role)
        records.suspend(standing, Suspension.ADMIN, actor, storable(note, MAX_REASON))
        deciding.recount(standing)


@transactional
def restore(standing: Standing, actor: User | None = None, note: str = "") -> None:
    """Trust a suspended worker again, or one who has not sat the quiz."""
    standing = Desk.of_member(standing.member_id).standing(standing.role)
    if standing.status != StandingStatus.TRUSTED:
        quiz.abandon(standing.member, standing.role)
        records.restore(standing, actor, storable(note, MAX_REASON))
        deciding.recount(standing)
