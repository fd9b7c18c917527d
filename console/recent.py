"""Figures that are slow to work out are reused for a while, so that an open console never burdens the workers."""

import time
from collections.abc import Callable
from typing import TypeVar

from django.core.cache import caches
from django.db.models import Max

from marketplace.models import Campaign

T = TypeVar("T")

SLOW_SECONDS = 0.25
# Kept for this many times as long as they took, which caps the database's share of the work.
KEEP_TIMES = 30


def recent(figures: Callable[[Campaign], T], campaign: Campaign) -> T:
    """Quick figures are always fresh. So are all after an admin has done something, which the log tells."""
    latest_act = campaign.events.filter(actor__isnull=False).aggregate(latest=Max("pk"))["latest"]
    key = f"console:{figures.__module__}.{figures.__name__}:{campaign.pk}:{latest_act}"
    if (kept := caches["local"].get(key)) is not None:
        return kept
    started = time.monotonic()
    fresh = figures(campaign)
    if (seconds := time.monotonic() - started) > SLOW_SECONDS:
        caches["local"].set(key, fresh, KEEP_TIMES * seconds)
    return fresh
