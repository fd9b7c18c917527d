"""Text that is plainly no translation, and runs of poor work. Plain values, no Django."""

from collections.abc import Collection, Sequence

# A changed number or a repeated try is a slip. These are not.
SURE_CHECKS = frozenset({"script", "filler", "reused"})
JUNK_CHECKS = SURE_CHECKS | {"copy", "language", "length"}
# How long a run stops a translator who has had nothing accepted, and one who has.
JUNK_RUN = {False: 3, True: 6}
REJECTED_RUN = {False: 10, True: 25}


def is_junk(failed_checks: Collection[str]) -> bool:
    return not JUNK_CHECKS.isdisjoint(failed_checks)


def may_be_false_alarm(failed_checks: Collection[str], was_approved_before: bool) -> bool:
    """A short sentence often looks like another language. More seldom, a title stays as it is or a text is terse."""
    doubtful = JUNK_CHECKS - SURE_CHECKS if was_approved_before else {"language"}
    return JUNK_CHECKS.intersection(failed_checks) <= doubtful


def ends_in_run(latest_first: Sequence[bool], length: int) -> bool:
    return len(latest_first) >= length and all(latest_first[:length])
