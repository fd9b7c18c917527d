"""A figure for each row of a query, from the rows of another table that belong to it."""

from typing import Any

from django.db.models import Aggregate, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce


def per(relation: str, rows: QuerySet[Any], total: Aggregate) -> Coalesce:
    """Over the `rows` whose `relation` is the outer row, or 0 if there are none."""
    grouped = rows.filter(**{relation: OuterRef("pk")}).values(relation).annotate(result=total)
    return Coalesce(Subquery(grouped.values("result")), 0)
