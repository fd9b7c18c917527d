"""Starting segments that came with translations, which may need no worker at all."""

from marketplace import segments
from marketplace.models import Budget, Campaign, CampaignStatus, SegmentStatus
from marketplace.transactions import transactional
from translation import recording
from workflow.best_of import rules

STARTED_AT_ONCE = 20
# Beyond this many, the job starts only calibration segments. Translators start more as they run out of work.
MOST_UNDER_WAY = 300


def start_some(campaign: Campaign) -> int:
    started = 0
    while campaign.status == CampaignStatus.RUNNING and started < MOST_UNDER_WAY and (count := _start(campaign)):
        started += count
    return started


def _start(campaign: Campaign) -> int:
    ready = campaign.segments.filter(status=SegmentStatus.READY).order_by("pk").values_list("pk", flat=True)
    ids = list(ready.filter(calibration=True)[:STARTED_AT_ONCE])
    if not ids and Budget.objects.get(pk=campaign.pk).under_way < MOST_UNDER_WAY:
        ids = list(ready[:STARTED_AT_ONCE])
    if ids:
        _advance(campaign, ids)
    return len(ids)


@transactional
def _advance(campaign: Campaign, ids: list[int]) -> None:
    for pk in ids:
        segment = segments.lock(campaign, pk)
        if segment.status == SegmentStatus.READY:
            rules.advance(segment, recording.of_segment(segment.pk))
