from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from ranking.quality.batch import group_means
from ranking.quality.estimators import ESTIMATORS, TREE_DEPTH, Problem, fit_linear, fit_tree
from ranking.quality.mert import line_search, tune


def problem(rows=400):
    rng, groups = np.random.default_rng(0), np.arange(rows) // 4
    features = np.column_stack([rng.normal(size=(rows, 3)), np.ones(rows)])
    features -= group_means(features, groups)
    labels = 2 * features[:, 0] - features[:, 1] + rng.normal(scale=0.1, size=rows)
    return Problem(features, labels, np.ones(rows), np.zeros(rows), groups, groups, np.ones(4))


@pytest.mark.parametrize("name", ESTIMATORS)
def test_each_estimator_predicts_the_labels(name):
    given = problem()
    errors = ESTIMATORS[name](given).predict(given.features, given.lengths) - given.labels
    assert errors.std() < 0.4 * given.labels.std()


def test_the_plain_model_is_used_only_where_it_does_better():
    given, rng = problem(80), np.random.default_rng(1)
    many = replace(given, features=np.hstack([given.features, rng.normal(size=(80, 150))]), emphasis=np.ones(154))
    for first, used in ((0, 2), (2, 153)):
        plain = np.isin(np.arange(154), [first, first + 1]) * 1.0
        assert np.count_nonzero(fit_linear(replace(many, plain_emphasis=plain)).weights) == used


def test_the_stored_tree_predicts_as_scikit_learn_does():
    given = problem()
    theirs = DecisionTreeRegressor(max_depth=TREE_DEPTH, min_weight_fraction_leaf=0.03, random_state=0)
    expected = theirs.fit(given.features, given.labels).predict(given.features)
    assert fit_tree(given).predict(given.features, given.lengths) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(20))
def test_the_line_search_is_exact(seed):
    rng = np.random.default_rng(seed)
    offsets, gains, slopes = *rng.normal(size=(2, 12, 4)), rng.integers(-2, 3, (12, 4)).astype(float)

    def total(step):
        return gains[np.arange(12), (offsets + step * slopes).argmax(axis=1)].sum()

    rises, runs = offsets[:, :, None] - offsets[:, None], slopes[:, None] - slopes[:, :, None]
    crossings = rises[runs != 0] / runs[runs != 0]
    best = max(total(point + side) for point in crossings for side in (-1e-7, 1e-7))
    assert total(line_search(offsets, slopes, gains)) == pytest.approx(best)


def test_mert_recovers_from_a_start_that_is_the_wrong_way_round():
    given = problem()
    weights = tune(given.features[:-1], given.labels[:-1], given.groups[:-1], np.array([-1.0, 1, 1, 0]))
    picks, best = (values.reshape(-1, 4).argmax(axis=1) for values in (given.features @ weights, given.labels))
    assert (picks == best).mean() > 0.85
