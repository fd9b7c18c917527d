"""The worker's loop, as pages, the API and the simulator call it. Each call is one transaction.

All raise `Refused`, with the code "not_found" for a campaign, role or lease that is not the user's.
"""

from uuid import UUID

from django.utils.translation import gettext as _

from marketplace import budget, clock, leases
from marketplace.errors import Refused
from marketplace.models import GoldAnswer, LeaseKind, LeaseState, User
from marketplace.transactions import transactional
from marketplace.typed import MAX_REASON, storable
from workflow import answers
from workflow.answers import Answer, Receipt
from workflow.assignments import Assignment, NoWork, show
from workflow.desk import Desk
from workflow.offers import offer


@budget.written_last
def next_task(user: User, campaign_id: int, role: str | None = None, address: str = "") -> Assignment | NoWork:
    """The task that they hold, or a new one. With no role, in whichever of theirs the campaign most needs."""
    return offer(Desk.of_user(user, campaign_id), role, address)


@transactional
def recall(user: User, campaign_id: int, role: str | None, lease: UUID) -> Assignment | None:
    """What a lease showed, if it is still unanswered. Its time may have run out: a late answer can still be taken."""
    desk = Desk.of_user(user, campaign_id)
    found = answers.find_lease(desk, lease)
    is_open = role in (None, found.role) and found.state in (LeaseState.HELD, LeaseState.RELEASED)
    return show(found) if is_open else None


@budget.written_last
def submit(user: User, campaign_id: int, lease: UUID, answer: Answer) -> Receipt:
    """Sent twice, an answer is stored and paid once, and gets the same receipt."""
    desk = Desk.of_user(user, campaign_id)
    return answers.take(desk, answers.find_lease(desk, lease), answer)


@budget.written_last
def submit_and_continue(
    user: User, campaign_id: int, role: str | None, lease: UUID, answer: Answer, address: str = ""
) -> tuple[Receipt, Assignment | NoWork]:
    desk = Desk.of_user(user, campaign_id)
    # The usual case, which one look at their leases settles. An answer in the quiz may take a new lease.
    if (only := leases.only_held(desk.member, lease)) and only.kind in (LeaseKind.TASK, LeaseKind.GOLD):
        return answers.take(desk, only, answer), offer(desk, role, address, holds_nothing=True)
    return answers.take(desk, answers.find_lease(desk, lease), answer), offer(desk, role, address)


@transactional
def skip(user: User, campaign_id: int, lease: UUID, flag: str = "") -> None:
    desk = Desk.of_user(user, campaign_id)
    answers.skip(desk, answers.find_lease(desk, lease), flag)


@transactional
def contest(user: User, campaign_id: int, lease: UUID, reason: str) -> None:
    """Ask the admin to look again at a gold unit that the worker missed."""
    desk = Desk.of_user(user, campaign_id)
    answer = GoldAnswer.objects.select_related("gold").filter(lease=answers.find_lease(desk, lease)).first()
    # One reply for both, or it would say which leases were gold.
    if not answer or answer.given == answer.gold.answer:
        raise Refused("not_found", _("There is no missed question here to contest."))
    if not answer.contested_at:
        answer.contested_at, answer.contest_reason = clock.now(), storable(reason, MAX_REASON)
        answer.save(update_fields=["contested_at", "contest_reason"])
