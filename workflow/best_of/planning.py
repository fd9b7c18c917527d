"""What a `best-of` campaign's calibration needs before launch, and what it adds to the cost."""

from marketplace import gold
from marketplace.models import UNDER_WAY, UNSTARTED, Campaign, Policy, Role
from ranking.limits import MIN_CALIBRATION
from translation.models import Reference
from workflow import ballots
from workflow.best_of import rules
from workflow.quality import calibration


def _referenced(campaign: Campaign) -> int:
    segments = Reference.objects.filter(segment__campaign=campaign).values("segment").distinct()
    return segments[: calibration.MOST_SEGMENTS].count()


def needs_rankers(campaign: Campaign) -> bool:
    if campaign.max_translations < 2:
        return False
    lacks_labels = _referenced(campaign) < MIN_CALIBRATION and not campaign.quality_models.exists()
    return campaign.rank_every_segment or lacks_labels


def extra_cost(campaign: Campaign, open_segments: int) -> int:
    """What the calibration segments still to settle cost beyond ordinary ones, in millionths."""
    referenced = _referenced(campaign)
    by_ballots = referenced < MIN_CALIBRATION and ballots.expects_rankers(campaign)
    marked = calibration.segments_of(campaign)
    if marked.exists():
        count = marked.filter(status__in=[*UNSTARTED, *UNDER_WAY]).count()
    elif by_ballots or referenced >= MIN_CALIBRATION:
        count = min(campaign.calibration_size if by_ballots else referenced, open_segments)
    else:
        # No model can be fitted, so every segment is bought in full.
        count = open_segments
    in_full = campaign.max_translations * campaign.translation_price
    ranking = campaign.ballots_wanted * campaign.ballot_price if by_ballots else 0
    return count * max(in_full + ranking - rules.likely_cost(campaign), 0)


def advice(campaign: Campaign) -> dict[str, str]:
    """By code. None of it blocks a launch."""
    if not needs_rankers(campaign):
        return {}
    if not ballots.expects_rankers(campaign) and (referenced := _referenced(campaign)) < MIN_CALIBRATION:
        saving = "" if campaign.policy == Policy.FIXED else "every translation is bought, and "
        return {
            "no_calibration": f"A model needs {MIN_CALIBRATION} segments with references, and there are {referenced}. "
            f"Import references or invite rankers. Until then {saving}the one most like the others is kept."
        }
    controls = gold.active(campaign, Role.RANKER).count()
    if controls < campaign.quiz_size:
        return {
            "too_few_controls": f"The rankers' quiz needs {campaign.quiz_size} control questions, and there are "
            f"{controls}. Import some, or the first rankers work untested until the platform has made enough."
        }
    return {}
