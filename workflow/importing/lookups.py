"""Finding what a campaign already has, a batch at a time."""

from collections.abc import Collection

from marketplace.models import Campaign, Segment
from marketplace.text import fingerprint


def fingerprint_of(campaign: Campaign, source: str, context: str) -> int:
    return fingerprint(source, context) if campaign.context_matters else fingerprint(source)


def originals(campaign: Campaign, fingerprints: Collection[int]) -> dict[int, int]:
    """The id of the segment that is translated for each fingerprint."""
    # The campaign is compared here. In the query it would tempt PostgreSQL, whose statistics lag behind an import,
    # to read through all of the campaign's segments for every batch.
    found = Segment.objects.filter(fingerprint__in=fingerprints, original=None)
    return {key: pk for key, pk, owner in found.values_list("fingerprint", "pk", "campaign") if owner == campaign.pk}


def by_external_id(campaign: Campaign, ids: Collection[str]) -> dict[str, tuple[str, int]]:
    """Each id's source and fingerprint."""
    found = campaign.segments.filter(external_id__in=ids).values_list("external_id", "source", "fingerprint")
    return {external_id: (source, key) for external_id, source, key in found}
