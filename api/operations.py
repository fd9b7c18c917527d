"""One declaration checks a request, shapes its reply and describes both in the schema."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from api.errors import ErrorSerializer

Method = Callable[..., Any]


def operation(
    takes: Serializer[Any] | None = None, gives: Serializer[Any] | None = None, status: int = 200
) -> Callable[[Method], Method]:
    """The method gets the checked body as keyword arguments, and returns what `gives` shows.

    The serializers keep no state between requests, so one of each is built and not one for every answer.
    """

    def decorate(method: Method) -> Method:
        @extend_schema(request=takes, responses={status if gives else 204: gives, "4XX": ErrorSerializer})
        @wraps(method)
        def respond(view: Any, request: Request, **path: Any) -> Response:
            result = method(view, **(takes.run_validation(request.data) if takes else {}))
            return Response(gives.to_representation(result), status) if gives else Response(status=204)

        return respond

    return decorate
