"""Storing and loading the versions of a campaign's model."""

import json
from datetime import datetime
from functools import lru_cache

from marketplace import events
from marketplace.models import Action, Campaign
from marketplace.transactions import transactional
from policies.translations.fitting import Fitted
from ranking.models import LabelSource, ModelParameters, QualityModel
from ranking.quality import display
from ranking.quality.model import OutdatedModel

# Older versions keep their curve and weights, but no longer what scoring needs.
VERSIONS_WITH_PARAMETERS = 3

_SOURCES = {"references": LabelSource.REFERENCES, "endorsement": LabelSource.BALLOTS, "verdicts": LabelSource.VOTES}


def load(campaign: Campaign) -> tuple[QualityModel | None, Fitted | None]:
    """The version in use. Its second half is None if another release stored it, and it must be fitted again."""
    model = campaign.quality_models.order_by("version").last()
    return model, _parameters(model.pk, model.created_at) if model else None


@lru_cache(maxsize=3)
def _parameters(pk: int, _created_at: datetime) -> Fitted | None:
    """The time is part of the key because a restored database uses its ids again."""
    try:
        return Fitted.from_json(json.loads(ModelParameters.objects.get(pk=pk).json))
    except OutdatedModel:
        return None


def store(campaign: Campaign, fitted: Fitted, version: int, **fields: int) -> bool:
    """False if another run stored this version first."""
    model = QualityModel(
        campaign=campaign,
        version=version,
        estimator=campaign.estimator,
        labels=_SOURCES[fitted.quality.scale.kind],
        labelled_segments=fitted.calibration_segments,
        weights=display.feature_weights(fitted.quality),
        tree=display.tree(fitted.quality),
        curve=fitted.sweep.curve() if fitted.sweep else [],
        **fields,
    )
    return _insert(model, json.dumps(fitted.to_json(), ensure_ascii=False))


@transactional
def _insert(model: QualityModel, parameters: str) -> bool:
    campaign = Campaign.objects.select_for_update(no_key=True).get(pk=model.campaign_id)
    if campaign.quality_models.filter(version__gte=model.version).exists():
        return False
    model.save()
    ModelParameters.objects.create(model=model, json=parameters)
    stale = campaign.quality_models.filter(version__lte=model.version - VERSIONS_WITH_PARAMETERS)
    ModelParameters.objects.filter(model__in=stale).delete()
    events.log(campaign, Action.MODEL_FITTED, version=model.version, labelled_segments=model.labelled_segments)
    return True
