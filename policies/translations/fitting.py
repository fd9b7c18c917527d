"""Fits all that the policies need, and stores it as JSON."""

from dataclasses import asdict, dataclass
from typing import Any

from policies.translations.gain import Gains, learn_gains
from policies.translations.threshold import Point, Sweep, sweep
from ranking.quality.data import Evidence
from ranking.quality.estimators import Linear
from ranking.quality.model import QualityModel
from ranking.quality.training import Study

# A new fit is due when labels or translations have grown by these factors, or the translations by this many.
LABEL_GROWTH, TRANSLATION_GROWTH, MOST_TRANSLATIONS_BETWEEN_FITS = 1.25, 2.25, 4000


@dataclass(frozen=True)
class Fitted:
    """`sweep` and `gains` are None for a model of verdicts, which scores translations but buys none."""

    quality: QualityModel
    calibration_segments: int
    sweep: Sweep | None
    gains: Gains | None

    def to_json(self) -> dict[str, Any]:
        """Plain values for `json.dumps`, a few megabytes at most."""
        return {
            "quality": self.quality.to_json(),
            "calibration_segments": self.calibration_segments,
            "sweep": self.sweep and self.sweep.points,
            "gains": self.gains and asdict(self.gains),
        }

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Fitted":
        """Raises `OutdatedModel` for one that another release stored in another format."""
        quality, points, gains = QualityModel.from_json(values["quality"]), values["sweep"], values["gains"]
        return cls(
            quality,
            values["calibration_segments"],
            points and Sweep([Point(*point) for point in points]),
            gains and Gains(**gains | {"predictors": [Linear(**each) for each in gains["predictors"]]}),
        )


def fit(evidence: Evidence, estimator: str = "linear") -> Fitted:
    """Fit with `linear`, `tree` or `mert`. Raises `TooLittleEvidence` below `MIN_CALIBRATION` labelled segments.

    The same evidence always gives the same model. This imports scikit-learn, so call it only from a job.
    """
    return fit_from(Study(evidence), estimator)


def fit_from(study: Study, estimator: str) -> Fitted:
    model = study.model(estimator)
    if study.scale.kind == "verdicts":
        return Fitted(model, study.calibration_segments, None, None)
    rehearsal = study.rehearse(estimator)
    thresholds = sweep(rehearsal, study.scale.importance(rehearsal.source_letters))
    return Fitted(model, study.calibration_segments, thresholds, learn_gains(rehearsal, study.scale))


def refit_due(*, labelled_then: int, labelled_now: int, translations_then: int, translations_now: int) -> bool:
    """Whether enough has arrived since the last fit. `labelled` counts segments; both count the whole campaign."""
    enough = min(translations_then * TRANSLATION_GROWTH, translations_then + MOST_TRANSLATIONS_BETWEEN_FITS)
    return labelled_now >= labelled_then * LABEL_GROWTH or translations_now >= enough
