"""Testing the database connections that each thread keeps."""

import time
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.http import HttpRequest, HttpResponse

from crowdplatform.middleware import Handler

TRUSTED_FOR_SECONDS = 1


def check_now_and_then(get_response: Handler) -> Handler:
    """Once a second, where Django would for every request.

    A request that meets a connection lost within that second gets a 503, as one under way would have.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        database: Any = connections[DEFAULT_DB_ALIAS]
        if (now := time.monotonic()) < getattr(database, "trusted_until", 0):
            database.health_check_done = True
        else:
            database.close_if_health_check_failed()
            database.trusted_until = now + TRUSTED_FOR_SECONDS
        return get_response(request)

    return middleware
