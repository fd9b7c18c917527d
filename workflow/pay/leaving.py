"""A Prolific participant's way out of a study."""

from datetime import timedelta

from django.db.models import Max
from django.utils.translation import gettext as _

from marketplace import clock, dues
from marketplace.errors import Refused
from marketplace.models import LeaseState, Outcome, Participation, User
from marketplace.transactions import transactional
from workflow.assignments import NoWork, Reason
from workflow.desk import Desk
from workflow.offers import offer
from workflow.pay import studies

SCREENING = {Reason.SUSPENDED, Reason.REGION, Reason.FILTERED}
PASSING = {Reason.ALL_TAKEN, Reason.HELD_BACK, Reason.AWAITING_VOTES}
# Nobody is kept waiting longer for tasks that others must first make.
PATIENCE = timedelta(minutes=3)


@transactional
def finish(user: User, campaign_id: int, address: str = "") -> Participation:
    """End their study if it has no more work for them. Work that ran out is not their fault, and completes it."""
    # First, or looking for work could hold the budget's row while this waits for a batch.
    dues.lock(campaign_id)
    desk = Desk.of_user(user, campaign_id)
    if not (participation := desk.member.participations.order_by("pk").last()):
        raise Refused("not_found", _("You are not in a study."))
    if participation.outcome != Outcome.WORKING:
        return participation
    turn = offer(desk, participation.study.role, address)
    if not isinstance(turn, NoWork):
        raise Refused("not_finished", _("There is still work for you in this study."))
    if turn.reason in PASSING:
        last = desk.member.leases.filter(state=LeaseState.ANSWERED).aggregate(at=Max("ended_at"))["at"]
        if clock.now() - max(last or participation.started_at, participation.started_at) < PATIENCE:
            raise Refused("wait", _("More tasks may come in a moment. If none do in three minutes, you can finish."))
    return studies.settle(participation, Outcome.SCREENED_OUT if turn.reason in SCREENING else Outcome.COMPLETED)
