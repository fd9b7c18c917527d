"""Testing a kept database connection once a second, where Django would test it for every request."""

import time
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

TRUSTED_FOR_SECONDS = 1


def check_now_and_then(**signal: Any) -> None:
    """A request that meets a connection lost within that second gets a 503, as one under way would have."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if (now := time.monotonic()) < getattr(database, "trusted_until", 0):
        database.health_check_done = True
    else:
        database.close_if_health_check_failed()
        database.trusted_until = now + TRUSTED_FOR_SECONDS
