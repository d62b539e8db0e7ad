"""The compiled forest, and the resampling protocol, against a loop over scikit-learn's forest."""

from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from benchmarks.harness import Row, cpu_seconds
from paretune.kernels.rng import new_state
from paretune.landscapes.forest import FEWEST_TO_SPLIT, TRIED_SHARE, grow_forest
from paretune.landscapes.resampling import elimination_steps, random_split, score_splits

TREES = 500


def made_up(problems, features):
    rng = np.random.default_rng(0)
    table = rng.random((problems, features))
    return table, table[:, 0] + table[:, 1] ** 2 + rng.normal(0, 0.1, problems)


def scikit_forest(table, target):
    return RandomForestRegressor(TREES, max_features=TRIED_SHARE, min_samples_split=FEWEST_TO_SPLIT).fit(
        table, target
    )


def scikit_split(table, target, split):
    for size in elimination_steps(table.shape[1], 5)[1:]:
        importances = scikit_forest(table[~split.held_out], target[~split.held_out]).feature_importances_
        table = table[:, np.argsort(-importances)[:size]]
    return scikit_forest(table[~split.held_out], target[~split.held_out]).predict(table[split.held_out])


def one_resample(score, table, target):
    """Elimination inside the split, and then the paper's five features on the same split."""
    for columns in (table, table[:, :5]):
        score(columns, target, random_split(len(target), seed=0))


def our_split(table, target, split):
    return score_splits(table, target, [split], 5, TREES)


def measure():
    for rows, features in [(44, 5), (44, 56), (440, 56)]:
        table, target = made_up(rows, features)
        ours = partial(grow_forest, table, target, table[:0], TREES, new_state(0))
        times = cpu_seconds(ours, partial(scikit_forest, table, target))
        yield Row(f"one forest, {rows} rows, {features} features", *times, "scikit-learn")
    for features in (28, 56):
        contenders = (
            partial(one_resample, score, *made_up(55, features)) for score in (our_split, scikit_split)
        )
        yield Row(
            f"one resample of both protocols, pool of {features}",
            *cpu_seconds(*contenders, repeats=2),
            "scikit-learn",
        )
