"""Starting a segment for a worker who has found nothing under way."""

from marketplace import queue, segments
from marketplace.models import Campaign, Method, Role, Segment, SegmentStatus, Standing, Task
from translation import recording
from workflow import spending, translator_limits
from workflow.methods import rules_of


def unstarted_status(role: str) -> SegmentStatus:
    return SegmentStatus.WAITING if role == Role.TRANSLATOR else SegmentStatus.READY


def could_start(standing: Standing) -> bool:
    campaign = standing.member.campaign
    return segments.any_in(campaign, unstarted_status(standing.role)) and spending.can_finish_another(campaign)


def start(standing: Standing) -> Task | None:
    campaign = standing.member.campaign
    segment = _next_segment(campaign, standing.role)
    if not segment or not spending.can_finish_another(campaign):
        return None
    if standing.role == Role.VALIDATOR and _lacks_validators(campaign):
        return None
    imported = recording.of_segment(segment.pk) if segment.status == SegmentStatus.READY else []
    rules_of(campaign).advance(segment, imported)
    return queue.in_segment(standing, segment)


def _lacks_validators(campaign: Campaign) -> bool:
    """For a segment that came with translations, so that no translator is stopped first."""
    return campaign.method == Method.CYCLES and translator_limits.lacks_validators(campaign, None)


def _next_segment(campaign: Campaign, role: str) -> Segment | None:
    """Calibration segments come first wherever something waits for them: a model, or the translators' ranks."""
    status, is_best_of = unstarted_status(role), campaign.method == Method.BEST_OF
    segment = None
    if is_best_of or campaign.keep_top_percent < 100:
        segment = segments.lock_first(campaign, status, calibration_only=True)
    segment = segment or segments.lock_first(campaign, status)
    if not segment and is_best_of and role == Role.TRANSLATOR:
        # It may have come with too few translations.
        segment = segments.lock_first(campaign, SegmentStatus.READY)
    return segment
