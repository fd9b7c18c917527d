"""Fair turns at SQLite's one write lock.

SQLite's own waiting looks less often the longer it has waited, down to ten times a second. On a busy site the
newcomers then always win, and an import or a job waits until it fails. Here every waiter looks equally often.
"""

import time
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.base.base import BaseDatabaseWrapper

ATTEMPT_MILLISECONDS = 8


def wait_fairly(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    """For each new connection."""
    if connection.vendor == "sqlite":
        connection.connection.execute(f"PRAGMA busy_timeout = {ATTEMPT_MILLISECONDS}")
        if _retry_while_busy not in connection.execute_wrappers:
            connection.execute_wrappers.insert(0, _retry_while_busy)


def _retry_while_busy(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    # Transactions take the lock as they begin, so a statement that finds it taken has changed nothing.
    deadline = time.monotonic() + context["connection"].settings_dict["OPTIONS"]["timeout"]
    while True:
        try:
            return execute(sql, params, many, context)
        except OperationalError as error:
            is_busy = getattr(error.__cause__, "sqlite_errorname", "").startswith("SQLITE_BUSY")
            if not is_busy or many or time.monotonic() > deadline:
                raise
