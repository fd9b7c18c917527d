"""Text that is plainly no translation, and runs of poor work. Plain values, no Django."""

from collections.abc import Collection, Sequence

# A changed number or a repeated try is a slip. These are not.
JUNK_CHECKS = frozenset({"copy", "script", "language", "length", "filler", "reused"})
# How long a run stops a translator who has had nothing accepted, and one who has.
JUNK_RUN = {False: 3, True: 6}
REJECTED_RUN = {False: 10, True: 25}


def is_junk(failed_checks: Collection[str]) -> bool:
    return not JUNK_CHECKS.isdisjoint(failed_checks)


def ends_in_run(latest_first: Sequence[bool], length: int) -> bool:
    return len(latest_first) >= length and all(latest_first[:length])
