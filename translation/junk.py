"""Text that is plainly no translation, and runs of poor work. Plain values, no Django."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

# A changed number or a repeated try is a slip. These are not.
SURE_CHECKS = frozenset({"script", "filler", "reused"})
JUNK_CHECKS = SURE_CHECKS | {"copy", "language", "length"}
# How long a run stops a translator who has had nothing accepted, and one who has.
JUNK_RUN = {False: 3, True: 6}
REJECTED_RUN = {False: 10, True: 25}


class Run(NamedTuple):
    # "checks" or "rejections"
    cause: str
    length: int


def is_junk(failed_checks: Collection[str]) -> bool:
    return not JUNK_CHECKS.isdisjoint(failed_checks)


def may_be_false_alarm(failed_checks: Collection[str], was_approved_before: bool) -> bool:
    """A short sentence often looks like another language. More seldom, a title stays as it is or a text is terse."""
    doubtful = JUNK_CHECKS - SURE_CHECKS if was_approved_before else {"language"}
    return JUNK_CHECKS.intersection(failed_checks) <= doubtful


def run_of(latest_first: Sequence[tuple[str, Collection[str]]], is_proven: bool, *, heeds_checks: bool) -> Run | None:
    """The run that a translator's work ends in, from each translation's status and failed checks."""
    are_junk = [is_junk(checks) and status != "accepted" for status, checks in latest_first]
    are_rejected = [status == "rejected" for status, _checks in latest_first if status != "pending"]
    for cause, marks, lengths in [
        ("checks", are_junk * heeds_checks, JUNK_RUN),
        ("rejections", are_rejected, REJECTED_RUN),
    ]:
        if sum(marks[: lengths[is_proven]]) == lengths[is_proven]:
            return Run(cause, lengths[is_proven])
    return None
