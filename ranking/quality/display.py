"""A fitted model in a form that a page can draw. Both functions return plain values for JSON."""

from typing import Any

from ranking.quality.catalogue import feature
from ranking.quality.estimators import Linear, Predictor, Tree
from ranking.quality.model import QualityModel


def feature_weights(model: QualityModel) -> list[dict[str, Any]]:
    """`name`, `title`, `family` and `weight` of each feature that counts, the weightiest first. Empty for a tree.

    A weight is what one standard deviation of the feature adds to the score of a sentence of typical length.
    """
    predictor = _chooser(model)
    if not isinstance(predictor, Linear):
        return []
    rows = zip(map(feature, model.scorer.names), predictor.weights, predictor.spreads, strict=True)
    weights = sorted(((weight * spread, each) for each, weight, spread in rows if weight), key=lambda w: -abs(w[0]))
    return [{"name": f.name, "title": f.title, "family": f.family, "weight": weight} for weight, f in weights]


def tree(model: QualityModel) -> dict[str, Any] | None:
    """The root of the regression tree, or None for other estimators.

    Every node has `value` and `share` (of the training rows). A branch also has `name`, `title`, `threshold`, and
    the nodes `at_most` and `above`. Unless the labels are verdicts, features and values are differences from the
    mean of the segment's translations.
    """
    predictor = _chooser(model)
    return _node(predictor, model.scorer.names, 0) if isinstance(predictor, Tree) else None


def _chooser(model: QualityModel) -> Predictor:
    return model.scorer.alone if model.scale.kind == "verdicts" else model.scorer.pick


def _node(fitted: Tree, names: list[str], at: int) -> dict[str, Any]:
    node = {"value": fitted.value[at], "share": fitted.share[at]}
    if fitted.left[at] < 0:
        return node
    split = feature(names[fitted.feature[at]])
    return {
        **node,
        "name": split.name,
        "title": split.title,
        "threshold": fitted.threshold[at],
        "at_most": _node(fitted, names, fitted.left[at]),
        "above": _node(fitted, names, fitted.right[at]),
    }
