"""Pages found by id and never counted, so that rows added meanwhile shift nothing and the last page is quick."""

from functools import cache
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from api.fields import Id, Shape

MAX_LIMIT = 1_000


class Query(Shape):
    """A list's filters extend this."""

    after = Id(default=0, min_value=0, help_text="The cursor: only rows with a higher id.")
    limit = serializers.IntegerField(default=100, min_value=1, max_value=MAX_LIMIT)


def page(request: Request, rows: QuerySet[Any], after: int, limit: int) -> dict[str, Any]:
    found = list(rows.filter(pk__gt=after).order_by("pk")[: limit + 1])
    is_last = len(found) <= limit
    following = None if is_last else replace_query_param(request.build_absolute_uri(), "after", found[limit - 1].pk)
    return {"results": found[:limit], "next": following}


def page_of(row: serializers.Serializer[Any]) -> Shape:
    return _page_class(type(row))()


@cache
def _page_class(row: type[serializers.Serializer[Any]]) -> type[Shape]:
    following = serializers.CharField(allow_null=True, help_text="The address of the next page.")
    name = row.__name__.removesuffix("Serializer")
    return type(f"{name}PageSerializer", (Shape,), {"results": row(many=True), "next": following})
