"""Logs as JSON lines, with no name, address, text or token in them."""

import json
import logging
import traceback
from datetime import UTC, datetime

from django.http import HttpRequest


def route_of(request: HttpRequest) -> str:
    """The URL's pattern. The URL itself may hold an invitation or a reset key."""
    return f"/{request.resolver_match.route}" if request.resolver_match else "other"


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _message(record),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            error = record.exc_info[1]
            # An error's own text often quotes the value at fault, so give only its kind and its place.
            line["error"] = type(error).__qualname__
            if code := getattr(error.__cause__, "sqlstate", None) or getattr(error.__cause__, "sqlite_errorname", None):
                line["database_code"] = code
            frames = traceback.extract_tb(error.__traceback__)
            line["traceback"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(line)


def _message(record: logging.LogRecord) -> str:
    request = getattr(record, "request", None)
    if isinstance(request, HttpRequest):
        # Django's wording quotes the path and headers.
        return f"{getattr(record, 'status_code', 'Error')} at {route_of(request)}"
    if record.name == "django-q":
        # After the job's name comes its error's text, which the table of failed jobs keeps.
        return record.getMessage().partition(" - ")[0]
    return record.getMessage()
