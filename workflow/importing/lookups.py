"""Finding what a campaign already has, a batch at a time.

The SQL is written out because the ORM takes longer to prepare thousands of values than the database to find them.
"""

from collections.abc import Collection
from typing import Any

from django.db import connection

from marketplace.models import Campaign, Segment
from marketplace.text import fingerprint


def fingerprint_of(campaign: Campaign, source: str, context: str) -> int:
    return fingerprint(source, context) if campaign.context_matters else fingerprint(source)


def originals(campaign: Campaign, fingerprints: Collection[int]) -> dict[int, int]:
    """The id of the segment that is translated for each fingerprint."""
    # The campaign is compared here. In the query it would tempt PostgreSQL, whose statistics lag behind an import,
    # to read through all of the campaign's segments for every batch.
    found = _select("fingerprint, id, campaign_id", "original_id IS NULL AND fingerprint", fingerprints)
    return {key: pk for key, pk, owner in found if owner == campaign.pk}


def by_external_id(campaign: Campaign, ids: Collection[str]) -> dict[str, tuple[str, int]]:
    """Each id's source and fingerprint."""
    found = _select("external_id, source, fingerprint", f"campaign_id = {campaign.pk:d} AND external_id", ids)
    return {external_id: (source, key) for external_id, source, key in found}


def _select(columns: str, condition: str, values: Collection[Any]) -> list[tuple[Any, ...]]:
    if not values:
        return []
    places = ", ".join(["%s"] * len(values))
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {columns} FROM {Segment._meta.db_table} WHERE {condition} IN ({places})", list(values))
        return cursor.fetchall()
