"""Every error as {"code", "detail"}, with the status that fits."""

from collections.abc import Iterator
from typing import Any

from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from marketplace.errors import Refused
from translation.reasons import CHECK_REASONS
from translation.recording import Warned

# The request itself is at fault, as it is for every code that starts with "bad_". Other refusals are conflicts.
BAD_INPUT = {"blank", "no_vote", "too_long", "warned"}


class ErrorSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(help_text="Stable, for programs.")
    detail = serializers.CharField(help_text="For people.")
    problems = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="By field if `invalid`, by text check if `warned`."
    )


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return _refusal(error)
    if isinstance(error, Http404):
        error = exceptions.NotFound()
    if not isinstance(error, exceptions.APIException) or not (response := exception_handler(error, context)):
        return None
    if isinstance(error, exceptions.ValidationError):
        problems = dict(_problems(error.detail))
        detail = " ".join(f"{field}: {message}" for field, message in problems.items())
        response.data = {"code": "invalid", "detail": detail, "problems": problems}
    else:
        response.data = {"code": error.get_codes(), "detail": _encodable(error.detail)}
    return response


def _refusal(error: Refused) -> Response:
    body: dict[str, Any] = {"code": error.code, "detail": _encodable(error)}
    if isinstance(error, Warned):
        body["problems"] = {check: CHECK_REASONS[check] for check in error.checks}
    if error.code == "not_found":
        return Response(body, 404)
    return Response(body, 400 if error.code in BAD_INPUT or error.code.startswith("bad_") else 409)


def _problems(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _problems(inner, (*path, _encodable(key)))
    elif any(isinstance(inner, dict) for inner in detail):
        yield from _problems({index: inner for index, inner in enumerate(detail) if inner}, path)
    else:
        yield ".".join(path) or "body", _encodable(" ".join(detail))


def _encodable(message: object) -> str:
    """A message may quote the request, and JSON can spell a lone surrogate."""
    return str(message).encode(errors="backslashreplace").decode()


@csrf_exempt
def no_such_address(request: HttpRequest) -> JsonResponse:
    detail = "The API has no such address. Its addresses end with a slash, and /api/v1/docs/ lists them."
    return JsonResponse({"code": "not_found", "detail": detail}, status=404)
