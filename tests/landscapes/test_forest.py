import numba
import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from paretune.kernels.rng import new_state, randint
from paretune.landscapes.forest import grow_forest


def signal(rows, features, seed, decimals=9):
    rng = np.random.default_rng(seed)
    table = rng.random((rows, features)).round(decimals)
    return table, 2 * table[:, 0] + np.sin(6 * table[:, 1 % features]) / 2 + rng.normal(0, 0.2, rows)


@pytest.mark.parametrize("rows", [7, 44, 64, 65, 300])
@pytest.mark.parametrize("decimals", [1, 9])
def test_one_tree_on_one_feature_is_scikit_learns(rows, decimals):
    """With no feature to draw, the bootstrap sample decides the tree."""
    table, target = signal(rows + 50, 1, rows, decimals)
    queries = table[rows:] + 0.013
    draws = np.bincount(drawn_rows(new_state(3), rows), minlength=rows)
    tree = DecisionTreeRegressor(min_samples_split=6).fit(table[:rows], target[:rows], sample_weight=draws)
    ours = grow_forest(table[:rows], target[:rows], queries, 1, new_state(3))
    assert ours.predictions == pytest.approx(tree.predict(queries))


@numba.njit
def drawn_rows(state, rows):
    return np.array([randint(state, rows) for _ in range(rows)])


@pytest.mark.parametrize(
    ("rows", "features", "decimals"), [(44, 5, 9), (44, 28, 9), (44, 7, 1), (100, 10, 9)]
)
def test_errors_and_importances_match_scikit_learns(rows, features, decimals):
    table, target = signal(rows + 200, features, features, decimals)
    table[:, -1] = 3
    theirs = RandomForestRegressor(600, max_features=1 / 3, min_samples_split=6, random_state=0)
    predictions = theirs.fit(table[:rows], target[:rows]).predict(table[rows:])
    ours = grow_forest(table[:rows], target[:rows], table[rows:], 6000, new_state(0))
    errors = [np.square(each - target[rows:]).mean() for each in (ours.predictions, predictions)]
    assert errors[0] == pytest.approx(errors[1], rel=0.07)
    assert np.abs(ours.predictions - predictions).mean() < 0.04 * target.std()
    assert ours.importances == pytest.approx(theirs.feature_importances_, abs=0.03)
    assert ours.importances[-1] == 0


def test_copies_of_a_feature_share_its_importance():
    table, target = signal(44, 1, 0)
    forest = grow_forest(
        table.repeat(6, axis=1) * 10.0 ** np.arange(6), target, np.empty((0, 6)), 6000, new_state(0)
    )
    assert forest.importances == pytest.approx(np.full(6, 1 / 6), abs=0.015)


def test_nothing_to_split_predicts_the_mean():
    table, target = signal(20, 3, 0)
    flat_target = grow_forest(table, np.full(20, 0.1), table, 50, new_state(0))
    flat_table = grow_forest(table * 0, target, table, 2000, new_state(0))
    assert flat_target.predictions == pytest.approx(np.full(20, 0.1))
    assert flat_table.predictions == pytest.approx(np.full(20, target.mean()), abs=0.02)
    assert not flat_target.importances.any() and not flat_table.importances.any()
