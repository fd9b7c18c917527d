"""Requests that no page should have to think about, and their clear refusals."""

import re
import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.defaultfilters import filesizeformat
from django.views import defaults

from crowdplatform.middleware import Handler

# An odd number of backslashes starts an escape; an even number is text.
JSON_NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")
NUL_REFUSAL = "The request contains a NUL character (U+0000), which cannot be stored. Remove it and try again."


def refuse(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"code": code, "detail": message}, status=status)
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")


def content_security_policy(get_response: Handler) -> Handler:
    """Tells the browser what to refuse."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # Django's debug pages have inline styles.
        if not (settings.DEBUG and response.status_code in (404, 500)):
            response["Content-Security-Policy"] = settings.CONTENT_SECURITY_POLICY
        return response

    return middleware


class RefusalMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH")
        if not length and "HTTP_TRANSFER_ENCODING" in request.META:
            # Django would take such a body for an empty one.
            return refuse(request, 411, "length_required", "Send the body with a Content-Length header.")
        is_upload = request.content_type == "multipart/form-data"
        limit = settings.MAX_UPLOAD_BYTES if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if int(length or 0) > limit:
            return _too_large(request, limit)
        if _has_nul(request):
            return refuse(request, 400, "nul_character", NUL_REFUSAL)
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: object, args: tuple, kwargs: dict[str, object]) -> None:
        # No row has such an id, and SQLite raises an error rather than look for one.
        if any(isinstance(value, int) and value >= 2**63 for value in kwargs.values()):
            raise Http404


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Say why Django refused a request."""
    if isinstance(exception, RequestDataTooBig):
        return _too_large(request, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    if isinstance(exception, TooManyFieldsSent | TooManyFilesSent):
        return refuse(request, 413, "too_large", "The request has too many fields.")
    if isinstance(exception, DisallowedHost):
        return refuse(request, 400, "unknown_host", "To serve this address, set CROWDPLATFORM_URL to it.")
    return refuse(request, 400, "bad_request", "The request is malformed.")


def server_error(request: HttpRequest) -> HttpResponse:
    # A database that is restarting, busy or out of space is a reason to try again, which a 500 would not say.
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        message = "The site cannot use its database just now. Try again in a moment."
        response = refuse(request, 503, "unavailable", message)
        response["Retry-After"] = "2"
        return response
    if request.path.startswith("/api/"):
        return refuse(request, 500, "server_error", "Something went wrong on our side. It has been logged.")
    return defaults.server_error(request)


def _too_large(request: HttpRequest, limit: int) -> HttpResponse:
    return refuse(request, 413, "too_large", f"The request is too large: the limit is {filesizeformat(limit)}.")


def _has_nul(request: HttpRequest) -> bool:
    if "\0" in "".join([request.path, *request.COOKIES.values()]) or "%00" in request.META.get("QUERY_STRING", ""):
        return True
    if request.content_type == "application/json":
        return b"\\u0000" in request.body and bool(JSON_NUL.search(request.body))
    # Uploaded files are left alone: UTF-16 and spreadsheets are full of NUL bytes.
    return any("\0" in text for name, values in request.POST.lists() for text in (name, *values))
