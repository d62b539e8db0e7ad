"""Which rows of a table of values are the better ones."""

import moocore
import numpy as np

from paretune.core.arrays import Array, Floats


def ranks(values: Floats, objectives: int) -> Array:
    """Non-dominated ranks. Rows whose extra column is above 0 are infeasible, and follow in its order."""
    rank = moocore.pareto_rank(values[:, :objectives])
    if values.shape[1] == objectives:
        return rank
    return np.where(values[:, -1] > 0, len(rank) + values[:, -1], rank)


def best_first(rank: Array) -> Array:
    """Rows by rank, and the latest first among equals."""
    return len(rank) - 1 - np.argsort(rank[::-1], kind="stable")


def best_and_latest(rank: Array, best: int, total: int) -> Array:
    """The best rows, and then the latest up to a total, in the table's order."""
    chosen = np.zeros(len(rank), bool)
    chosen[best_first(rank)[:best]] = True
    chosen[np.flatnonzero(~chosen)[::-1][: total - best]] = True
    return np.flatnonzero(chosen)
