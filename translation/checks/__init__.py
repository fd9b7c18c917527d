"""Cheap signs that a translation has gone wrong. They warn and are recorded; only blank text is refused."""

from collections.abc import Callable

from translation.checks.attempt import Attempt, is_blank
from translation.checks.filler import is_filler
from translation.checks.language import is_wrong_language
from translation.checks.length import has_wild_length
from translation.checks.numbers import changes_numbers
from translation.checks.repeats import copies_source, repeats_rejected, reuses_other
from translation.checks.script import is_wrong_script

__all__ = ["CHECKS", "Attempt", "failed_checks", "is_blank"]

# The ids are stored with translations and exported, so they never change.
CHECKS: dict[str, Callable[[Attempt], bool]] = {
    "copy": copies_source,
    "script": is_wrong_script,
    "language": is_wrong_language,
    "length": has_wild_length,
    "numbers": changes_numbers,
    "repeat": repeats_rejected,
    "filler": is_filler,
    "reused": reuses_other,
}


def failed_checks(attempt: Attempt) -> list[str]:
    return [check_id for check_id, fails in CHECKS.items() if fails(attempt)]
