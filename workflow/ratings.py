"""Storing what has been learnt about workers. Either method's job writes it, and `workflow.circle` reads it."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from marketplace.models import Campaign
from policies.workers import Estimate
from workflow.models import Rating

_FIELDS = [field.name for field in Rating._meta.fields if not field.primary_key]


def best_first(campaign: Any, role: Any) -> QuerySet[Rating]:
    return Rating.objects.filter(campaign=campaign, role=role).order_by("-mean")


# Of a standing: the highest rating of anyone in its campaign and role.
TOP_IN_ROLE = Subquery(best_first(OuterRef("campaign"), OuterRef("role")).values("mean")[:1])


def store(
    campaign: Campaign,
    role: str,
    estimates: Mapping[Any, Estimate],
    details: Mapping[Any, Mapping[str, Any]] | None = None,
) -> None:
    """Both are by member id; `details` holds further fields of `Rating`. Workers left out keep the rating they had."""
    ratings = [
        Rating(
            standing_id=pk,
            campaign=campaign,
            role=role,
            **asdict(estimates[member_id]),
            **(details or {}).get(member_id, {}),
        )
        for pk, member_id in campaign.standings.filter(role=role).order_by("pk").values_list("pk", "member")
        if member_id in estimates
    ]
    Rating.objects.bulk_create(
        ratings, batch_size=500, update_conflicts=True, update_fields=_FIELDS, unique_fields=["standing"]
    )
