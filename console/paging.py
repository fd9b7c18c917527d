"""Pages of a long list, found by id and never counted, so the last of a million rows comes as fast as the first."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)

PAGE_SIZE = 50


@dataclass(frozen=True)
class Page(Generic[M]):
    """`before` and `after` lead to the neighbouring pages, where there are any."""

    rows: list[M]
    before: int | None
    after: int | None


def whole_number(text: str | None) -> int | None:
    """An id from a query string or a form. Anything else is as good as none."""
    return int(text) if text and text.isdecimal() and len(text) < 19 else None


def paginate(request: HttpRequest, rows: QuerySet[M], *, newest_first: bool = False, size: int = PAGE_SIZE) -> Page[M]:
    """The first page, if the rows of the one asked for have gone, as they do after a decision about them all."""
    after, before = (whole_number(request.GET.get(name)) for name in ("after", "before"))
    page = _page(rows, newest_first, size, after, before)
    return _page(rows, newest_first, size, None, None) if (after or before) and not page.rows else page


def _page(rows: QuerySet[M], newest_first: bool, size: int, after: int | None, before: int | None) -> Page[M]:
    start = before or after
    descending = newest_first != bool(before)
    if start:
        rows = rows.filter(pk__lt=start) if descending else rows.filter(pk__gt=start)
    found = list(rows.order_by("-pk" if descending else "pk")[: size + 1])
    has_more, found = len(found) > size, found[:size]
    if not found:
        return Page([], None, None)
    if before:
        found.reverse()
        return Page(found, found[0].pk if has_more else None, found[-1].pk)
    return Page(found, found[0].pk if after else None, found[-1].pk if has_more else None)
