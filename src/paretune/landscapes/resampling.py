"""Choosing features and scoring forests on splits of the problems."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.kernels.rng import new_state
from paretune.landscapes.forest import Forest, grow_forest

TEST_SHARE = 0.2


class Split(NamedTuple):
    held_out: Array  # a mask of the problems
    seed: int


def random_split(problems: int, seed: int) -> Split:
    return Split(np.random.default_rng(seed).permutation(problems) < round(problems * TEST_SHARE), seed)


def elimination_steps(features: int, keep: int) -> list[int]:
    """How many features each forest has: halves while there are many, and then smaller steps.

    >>> elimination_steps(56, keep=5)
    [56, 28, 14, 10, 7, 5]
    """
    steps = [features]
    while steps[-1] > keep:
        share = 0.5 if steps[-1] > 4 * keep else 0.7
        steps.append(max(keep, min(steps[-1] - 1, round(steps[-1] * share))))
    return steps


def _eliminate(table: Floats, target: Floats, split: Split, keep: int, trees: int) -> tuple[Array, Forest]:
    """Recursive feature elimination on the training problems alone: the columns left, and their forest."""
    training, known, state = table[~split.held_out], target[~split.held_out], new_state(split.seed)
    columns = np.arange(table.shape[1])
    for size in elimination_steps(len(columns), keep)[1:]:
        importances = grow_forest(
            training[:, columns], known, training[:0, columns], trees, state
        ).importances
        columns = columns[np.argsort(-importances, kind="stable")[:size]]
    return columns, grow_forest(training[:, columns], known, table[split.held_out][:, columns], trees, state)


def score_splits(
    table: Floats, target: Floats, splits: Sequence[Split], keep: int, trees: int
) -> dict[str, Array]:
    """Per split: the mean squared error of the forest and of the training mean, and every importance."""
    errors, baseline_errors = np.empty((2, len(splits)))
    importances = np.zeros((len(splits), table.shape[1]))
    for at, split in enumerate(splits):
        columns, forest = _eliminate(table, target, split, keep, trees)
        importances[at, columns] = forest.importances
        errors[at] = np.square(target[split.held_out] - forest.predictions).mean()
        baseline_errors[at] = np.square(target[split.held_out] - target[~split.held_out].mean()).mean()
    return {"errors": errors, "baseline_errors": baseline_errors, "importances": importances}
