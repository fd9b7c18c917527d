"""Transactions for state changes.

On PostgreSQL, rows are locked in one order: member, standing, lease, segment, task, campaign, budget. Work on
many segments at once cannot keep to it, so a transaction that loses a deadlock runs again.
SQLite has one writer at a time and ignores row locks.
"""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db import OperationalError, connection, transaction

P = ParamSpec("P")
R = TypeVar("R")

DEADLOCK = "40P01"
ATTEMPTS = 4


def transactional(change: Callable[P, R]) -> Callable[P, R]:
    """Run `change` whole or not at all. It must read what it changes afresh, because it may run again."""

    @wraps(change)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        # Only the outermost transaction can give up all its locks.
        retries = 0 if connection.in_atomic_block else ATTEMPTS - 1
        while True:
            try:
                with transaction.atomic():
                    return change(*args, **kwargs)
            except OperationalError as error:
                if not retries or getattr(error.__cause__, "sqlstate", None) != DEADLOCK:
                    raise
                retries -= 1

    return run
