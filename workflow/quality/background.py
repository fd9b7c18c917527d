"""The jobs behind the quality model. Web processes import this to request them, so each imports its own machinery."""

from marketplace.models import Campaign, CampaignStatus, Method
from workflow import jobs


def tend(campaign_id: int) -> None:
    """Once a minute for each running campaign: all that depends on the time, or on many segments at once."""
    from workflow import patience
    from workflow.quality import calibration, controls, filtering, learning, state

    campaign = Campaign.objects.get(pk=campaign_id)
    if campaign.status != CampaignStatus.RUNNING or not state.recount(campaign):
        return
    calibration.plan(campaign)
    patience.make_do(campaign)
    controls.keep_up(campaign)
    filtering.review(campaign)
    if learning.is_due(campaign):
        jobs.request(learn, campaign_id)
    if campaign.method == Method.BEST_OF or campaign.quality_models.exists():
        jobs.request(score, campaign_id)


def learn(campaign_id: int) -> None:
    """Fit a new version of the model, and rank the translators again."""
    from workflow.quality import filtering, learning

    campaign = Campaign.objects.get(pk=campaign_id)
    if learning.is_due(campaign):
        learning.learn(campaign)
        filtering.review(campaign)
        jobs.request(score, campaign_id)


def score(campaign_id: int) -> None:
    from workflow.best_of import imported, scoring
    from workflow.quality import learning, priors

    for _ in jobs.turns(score, campaign_id):
        campaign = Campaign.objects.get(pk=campaign_id)
        # What a pilot collects waits for the launch, which chooses the calibration segments.
        if not campaign.launched_at:
            return
        if campaign.method == Method.CYCLES:
            done = priors.score_batch(campaign)
        else:
            done = imported.start_some(campaign) + scoring.score_batch(campaign)
        if not done:
            break
    # Segments wait for the first model. Later ones can wait for `tend`.
    if not campaign.quality_models.exists() and learning.is_due(campaign):
        jobs.request(learn, campaign_id)
