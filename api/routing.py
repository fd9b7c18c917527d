"""One declaration gives an operation its address, checks its input, shapes its reply and describes it in the schema."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast

from django.db.models import Manager, Model, QuerySet
from django.http import HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, register_converter
from django.urls.converters import IntConverter
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import FileField, Serializer
from rest_framework.views import APIView

from api import paging
from api.errors import ErrorSerializer
from marketplace.models import Campaign, User

M = TypeVar("M", bound=Model)
Handler = Callable[..., Any]
Decorator = Callable[[Handler], Handler]
Shape = Serializer[Any] | None

OF_A_CAMPAIGN = "campaigns/<id:campaign>/"


class RowId(IntConverter):
    """Short enough for a 64-bit column, which SQLite would answer with an overflow."""

    regex = "[0-9]{1,18}"


register_converter(RowId, "id")


@dataclass
class Call:
    request: Request
    path: dict[str, Any]
    # Set for addresses under `OF_A_CAMPAIGN`.
    campaign: Campaign = field(init=False)

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def address(self) -> str:
        return self.request.META["REMOTE_ADDR"]

    def find(self, rows: QuerySet[M] | Manager[M], name: str) -> M:
        return get_object_or_404(rows, pk=self.path[name])


class Routes:
    """A group of operations. A handler takes the `Call` and the checked input, and returns what `gives` shows.

    Serializers are passed as instances. They keep no state, and building one costs more than using it.
    """

    def __init__(self, tag: str, prefix: str = OF_A_CAMPAIGN) -> None:
        self.tag, self.prefix = tag, prefix
        self.views: dict[str, dict[str, Any]] = defaultdict(dict)

    def get(self, address: str, gives: Serializer[Any]) -> Decorator:
        return self._add("get", address, None, gives)

    def post(self, address: str, takes: Shape = None, gives: Shape = None) -> Decorator:
        return self._add("post", address, takes, gives)

    def create(self, address: str, takes: Shape, gives: Serializer[Any]) -> Decorator:
        return self._add("post", address, takes, gives, status=201)

    def put(self, address: str, takes: Serializer[Any], gives: Shape = None) -> Decorator:
        return self._add("put", address, takes, gives)

    def patch(self, address: str, takes: Serializer[Any], gives: Serializer[Any]) -> Decorator:
        return self._add("patch", address, takes, gives)

    def delete(self, address: str) -> Decorator:
        return self._add("delete", address, None, None)

    def download(self, address: str, options: Shape = None, content_type: str = "*/*") -> Decorator:
        """The handler returns the response itself."""
        content = OpenApiTypes.OBJECT if content_type == "application/json" else OpenApiTypes.BINARY
        return self._add("get", address, options, None, schema={(200, content_type): content})

    def listing(
        self, address: str, row: Serializer[Any], filters: paging.Query | None = None, show: Handler | None = None
    ) -> Decorator:
        """The handler returns a queryset. `show` takes a page of it, and gives the rows to show in its place."""

        def decorate(handler: Handler) -> Handler:
            @wraps(handler)
            def paged(call: Call, after: int, limit: int, **chosen: Any) -> dict[str, Any]:
                page = paging.page(call.request, handler(call, **chosen), after, limit)
                return page | {"results": show(page["results"])} if show and page["results"] else page

            return self._add("get", address, filters or paging.Query(), paging.page_of(row))(paged)

        return decorate

    def _add(
        self, method: str, address: str, takes: Shape, gives: Shape, status: int = 200, schema: Any = None
    ) -> Decorator:
        address = self.prefix + address
        is_query, is_for_managers = method == "get", address.startswith(OF_A_CAMPAIGN)

        def decorate(handler: Handler) -> Handler:
            @extend_schema(
                operation_id=handler.__name__,
                description=handler.__doc__,
                tags=[self.tag],
                parameters=[takes] if takes and is_query else [],
                request=None if is_query else takes,
                responses=(schema or {status if gives else 204: gives}) | {"4XX": ErrorSerializer},
            )
            def respond(view: APIView, request: Request, **path: Any) -> HttpResponseBase:
                call = Call(request, path)
                if is_for_managers:
                    # Here, so that no handler can forget: for anyone else, the campaign does not exist.
                    call.campaign = call.find(Campaign.objects.managed_by(call.user), "campaign")
                result = handler(call, **_checked(takes, request, is_query))
                if isinstance(result, HttpResponseBase):
                    return result
                return Response(gives.to_representation(result), status) if gives else Response(status=204)

            self.views[address][method] = respond
            if takes and any(isinstance(one, FileField) for one in takes.fields.values()):
                self.views[address]["parser_classes"] = [MultiPartParser]
            return handler

        return decorate

    @property
    def urls(self) -> list[URLPattern]:
        classes: dict[str, Any] = {address: type("View", (APIView,), parts) for address, parts in self.views.items()}
        return [path(address, view.as_view()) for address, view in classes.items()]


def _checked(takes: Shape, request: Request, is_query: bool) -> dict[str, Any]:
    if not takes:
        return {}
    given = request.query_params if is_query else request.data
    return takes.run_validation(given.dict() if isinstance(given, QueryDict) else given)
