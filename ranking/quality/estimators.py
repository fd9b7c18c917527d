"""Linear regression, the regression tree and MERT behind one interface.

scikit-learn is imported only to fit: applying a fitted estimator needs nothing but numpy.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ranking.quality.data import Floats, Ints
from ranking.quality.mert import tune

PENALTIES = (10, 30, 100, 250, 500, 1000, 2000, 4000)
# Of penalties whose errors are this close, the strongest picks best.
AS_GOOD = 1.002
FOLDS = 5
# How freely a feature's weight may change with the length of the sentence.
LENGTH_EMPHASIS = 0.7
TREE_DEPTH = 4


@dataclass(frozen=True)
class Problem:
    """Rows of features with their labels. The weights of a translation's rows add up to about 1."""

    features: Floats
    labels: Floats
    weights: Floats
    lengths: Floats  # Of the source: 0 is typical, 1 a standard deviation longer.
    groups: Ints  # Rows that compete with each other; they are adjacent.
    segments: Ints  # Rows that must not be used to test each other.
    emphasis: Floats  # For each feature, how large a weight to expect.
    plain_emphasis: Floats | None = None  # The same for a rival with few features, which needs fewer labels.


@dataclass(frozen=True)
class Linear:
    """A weighted sum. `spreads` are the features' standard deviations, which make weights comparable."""

    intercept: float
    weights: list[float]
    length_weights: list[float]
    length_intercept: float
    spreads: list[float]

    def predict(self, features: Floats, lengths: Floats) -> Floats:
        by_length = self.length_intercept + features @ self.length_weights
        return np.asarray(self.intercept + features @ self.weights + lengths * by_length)


@dataclass(frozen=True)
class Tree:
    """Parallel lists by node, the root first. A row goes left when its feature is at most the threshold."""

    feature: list[int]
    threshold: list[float]
    left: list[int]  # -1 at a leaf.
    right: list[int]
    value: list[float]
    share: list[float]

    def predict(self, features: Floats, lengths: Floats) -> Floats:
        left, right, rows = np.array(self.left), np.array(self.right), np.arange(len(features))
        node = np.zeros(len(features), dtype=np.int64)
        while (inner := left[node] >= 0).any():
            goes_left = features[rows, np.take(self.feature, node) * inner] <= np.take(self.threshold, node)
            node = np.where(inner, np.where(goes_left, left[node], right[node]), node)
        return np.take(self.value, node)


Predictor = Linear | Tree


def predictor_from(values: dict[str, Any]) -> Predictor:
    return Linear(**values) if "weights" in values else Tree(**values)


def _scales(problem: Problem) -> tuple[Floats, Floats]:
    """Each feature's standard deviation, and its inverse, which is 0 for a feature that never varies."""
    spreads = problem.features.std(axis=0)
    return spreads, np.divide(1, spreads, out=np.zeros_like(spreads), where=spreads > 1e-7)


def fit_linear(problem: Problem) -> Linear:
    """Ridge regression, with the penalty and the emphasis that do best on held-out segments."""
    from sklearn.linear_model import Ridge

    spreads, inverse = _scales(problem)
    options = [inverse * each for each in (problem.emphasis, problem.plain_emphasis) if each is not None]
    trials = [_best_penalty(_inputs(problem, scales), problem) for scales in options]
    best = trials.index(min(trials))
    scales, (_, penalty) = options[best], trials[best]
    means = problem.features.mean(axis=0) * scales
    ridge = Ridge(alpha=penalty, copy_X=False).fit(_inputs(problem, scales), problem.labels, problem.weights)
    plain, by_length = np.split(ridge.coef_, 2)
    return Linear(
        float(ridge.intercept_),
        (plain * scales).tolist(),
        (LENGTH_EMPHASIS * by_length * scales).tolist(),
        float(-LENGTH_EMPHASIS * by_length @ means),
        spreads.tolist(),
    )


def _inputs(problem: Problem, scales: Floats) -> Floats:
    scaled = problem.features * scales
    return np.hstack([scaled, LENGTH_EMPHASIS * (scaled - scaled.mean(axis=0)) * problem.lengths[:, None]])


def _best_penalty(inputs: Floats, problem: Problem) -> tuple[float, int]:
    """The held-out error and the penalty. Each fold's sums of products make this cost little more than one fit."""
    table = np.column_stack([inputs[:, inputs.any(axis=0)], problem.labels])
    table = (table - np.average(table, axis=0, weights=problem.weights)) * np.sqrt(problem.weights)[:, None]
    parts = (table[problem.segments % FOLDS == fold] for fold in range(FOLDS))
    products = [part.T @ part for part in parts]
    errors = np.zeros(len(PENALTIES))
    for held in products:
        rest = np.sum(products, axis=0) - held
        for n, penalty in enumerate(PENALTIES):
            weights = np.linalg.solve(rest[:-1, :-1] + penalty * np.eye(len(rest) - 1), rest[:-1, -1])
            residual = np.append(weights, -1)
            errors[n] += residual @ held @ residual
    best = np.flatnonzero(errors <= errors.min() * AS_GOOD + 1e-9)[-1]
    return float(errors[best]), PENALTIES[best]


def fit_tree(problem: Problem) -> Tree:
    from sklearn.tree import DecisionTreeRegressor

    regressor = DecisionTreeRegressor(max_depth=TREE_DEPTH, min_weight_fraction_leaf=0.03, random_state=0)
    tree = regressor.fit(problem.features, problem.labels, problem.weights).tree_
    shares = tree.weighted_n_node_samples / tree.weighted_n_node_samples[0]
    columns = tree.feature, tree.threshold, tree.children_left, tree.children_right, tree.value.ravel(), shares
    return Tree(*(column.tolist() for column in columns))


def fit_mert(problem: Problem) -> Linear:
    """Tune the weights so that each group's top row has the best label, starting from the regression's.

    Only the direction of MERT's weights matters to it, so they are then scaled to predict the labels.
    """
    spreads, scales = _scales(problem)
    start = np.array(fit_linear(problem).weights) * spreads
    weights = tune(problem.features * scales, problem.labels * problem.weights, problem.groups, start) * scales
    scores = problem.features @ weights
    weighted = scores * problem.weights
    slope = max(0.0, float(weighted @ problem.labels / (weighted @ scores + 1e-12)))
    return Linear(0.0, (slope * weights).tolist(), [0.0] * len(weights), 0.0, spreads.tolist())


ESTIMATORS: dict[str, Callable[[Problem], Predictor]] = {"linear": fit_linear, "tree": fit_tree, "mert": fit_mert}
