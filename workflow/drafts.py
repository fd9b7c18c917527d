"""Deleting a campaign on which no work has begun."""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models.deletion import get_candidate_relations_to_delete

from marketplace.errors import Refused
from marketplace.models import Campaign, CampaignStatus, Segment
from marketplace.transactions import transactional


@transactional
def delete(campaign: Campaign) -> None:
    campaign = Campaign.objects.select_for_update().get(pk=campaign.pk)
    if campaign.status != CampaignStatus.DRAFT or campaign.ledger.exists():
        raise Refused("not_a_draft", "Work has begun or somebody has been paid, so this campaign is kept. Pause it.")
    _delete_segments(campaign)
    campaign.delete()


def _delete_segments(campaign: Campaign) -> None:
    """In one statement, where Django would first load every one of them."""
    relations: Iterable[Any] = get_candidate_relations_to_delete(Segment._meta)
    for relation in relations:
        if relation.related_model is not Segment:
            relation.related_model.objects.filter(**{f"{relation.field.name}__campaign": campaign}).delete()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {Segment._meta.db_table} WHERE campaign_id = %s", [campaign.pk])
