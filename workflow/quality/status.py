"""Where a campaign's model stands, in a sentence for the admin."""

from collections.abc import Iterator

from marketplace.models import UNSTARTED, Campaign, CampaignStatus, Method, Policy
from marketplace.segments import any_in
from ranking.limits import MIN_CALIBRATION
from workflow.quality import calibration
from workflow.reports.concern import Concern, Level


def describe(campaign: Campaign) -> str:
    if (
        model := campaign.quality_models.only("campaign", "version", "labels", "labelled_segments")
        .order_by("pk")
        .last()
    ):
        return (
            f"Model {model.version} is in use. It learnt from the {model.labels} of {model.labelled_segments} segments."
        )
    if campaign.method == Method.CYCLES:
        return f"A model will learn from the votes once {campaign.calibration_size} segments are settled."
    done = calibration.progress(campaign)
    buying = "Buying every translation" if campaign.policy == Policy.FIXED else "Buying as the fixed policy does"
    if done.is_ready:
        return f"{buying} while the first model is fitted."
    if done.model_is_coming:
        return f"{buying}. The first model needs {done.enough} calibration segments, and {done.labelled} are done."
    if not campaign.launched_at:
        return "Calibration segments are chosen at launch, and bought in full before a model is fitted."
    return (
        f"{buying}, and keeping the translation most like the others. A model needs {MIN_CALIBRATION} segments with "
        "references or ballots: import references, or invite rankers."
    )


def concerns(campaign: Campaign) -> Iterator[Concern]:
    is_buying = campaign.method == Method.BEST_OF and campaign.status == CampaignStatus.RUNNING
    if not is_buying or campaign.max_translations < 2 or campaign.quality_models.exists():
        return
    if any_in(campaign, *UNSTARTED) and not calibration.progress(campaign).model_is_coming:
        title = "No quality model can be fitted"
        yield Concern("no_model", Level.WARN, title, describe(campaign), "files", "Import", {"kind": "references"})
