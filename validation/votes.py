"""Storing votes, and telling a validator who only ever says no."""

from marketplace import compiled
from marketplace.models import Lease, Standing, StandingStatus
from marketplace.typed import MAX_REASON, storable
from validation.models import Vote

YES, NO = "yes", "no"
# Decoys cannot show up a stranger who says no to everything. After the first of these runs they are tried on right
# translations. If they have never passed one, somebody else is asked too, and after the second the two are compared.
DOUBTED_RUN, COMPARED_RUN, FEWEST_OVERRULED = 6, 15, 5


def as_gold_answer(is_yes: bool) -> str:
    return YES if is_yes else NO


def record(lease: Lease, standing: Standing, is_yes: bool, reason: str, *, was_accepted: bool) -> None:
    # Someone who is asked about a ring's work rightly says no to all of it.
    if (running := 0 if is_yes else standing.noes_running + (not was_accepted)) != standing.noes_running:
        standing.noes_running = running
        compiled.save(standing, "noes_running")
    reason = "" if is_yes else storable(reason, MAX_REASON)
    compiled.add(
        Vote, translation_id=lease.subject, standing_id=standing.pk, lease_id=lease.pk, is_yes=is_yes, reason=reason
    )


def says_no_to_everything(standing: Standing) -> bool:
    if standing.member.team or standing.has_passed_a_yes or standing.noes_running < COMPARED_RUN:
        return False
    latest = standing.votes.order_by("-pk").values_list("translation", flat=True)[: min(standing.noes_running, 100)]
    others = Vote.objects.filter(translation__in=list(latest), standing__status=StandingStatus.TRUSTED)
    votes = list(others.filter(standing__noes_running__lt=DOUBTED_RUN).values_list("is_yes", flat=True))
    return sum(votes) >= max(FEWEST_OVERRULED, len(votes) / 2)
