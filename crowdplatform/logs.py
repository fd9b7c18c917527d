"""Logs as JSON lines, with no name, address, text or token in them."""

import json
import logging
import re
import traceback
from datetime import UTC, datetime

from django.http import HttpRequest

FRAME = re.compile(r'^  File "(.+)", line (\d+), in (\S+)\n(?:    .*\n)*([\w.]*)', re.MULTILINE)


def route_of(request: HttpRequest) -> str:
    """The URL's pattern. The URL itself may hold an invitation or a reset key."""
    return f"/{request.resolver_match.route}" if request.resolver_match else "other"


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        message, stack = record.getMessage(), ""
        if isinstance(request := getattr(record, "request", None), HttpRequest):
            # Django's wording quotes the path and headers.
            message = f"{getattr(record, 'status_code', 'Error')} at {route_of(request)}"
        elif record.name == "django-q":
            # A failed job's error and traceback follow its name.
            message, _, stack = message.partition(" - ")
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": message,
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            stack = "".join(traceback.format_exception(error, chain=False))
            if code := getattr(error.__cause__, "sqlstate", None) or getattr(error.__cause__, "sqlite_errorname", None):
                line["database_code"] = code
        # An error's own text often quotes the value at fault, so give only its kind and its place.
        if frames := FRAME.findall(stack):
            line["error"] = frames[-1][3]
            line["traceback"] = [f"{file}:{number} {function}" for file, number, function, _ in frames]
        return json.dumps(line)
