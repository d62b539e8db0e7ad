"""Crowding distance, taken once as in NSGA-II, or anew after each removal (Kukkonen and Deb 2006)."""

import math

from numba import uint64

from paretune.kernels.compiled import linked_kernel, step
from paretune.kernels.rng import shuffle
from paretune.kernels.sorting import argsort
from paretune.operators.survivals.pool import FREE_INDICES, Pool, drop_one_by_one, scale_front


@step
def _sort_by_each_objective(pool: Pool, start: int, count: int) -> None:
    """Each objective gets a row of `indices` with the members in its order."""
    for objective in range(len(pool.points)):
        order = pool.indices[FREE_INDICES + 2 * objective]
        if objective and len(pool.points) > 2:
            for member in range(count):
                pool.sorter.keys[0, member] = pool.points[objective, uint64(start + member)]
            argsort(pool.sorter, count)
            for place in range(count):
                order[place] = pool.sorter.places[1, place]
        else:  # A front rises in its first objective, and in the plane it falls in the second.
            for place in range(count):
                order[place] = count - 1 - place if objective else place


@linked_kernel
def thin_by_crowding(pool: Pool, start: int, end: int, keep: int) -> int:
    count, distances = end - start, pool.sparsity[start:end]
    for member in range(count):
        distances[member] = 0.0
    _sort_by_each_objective(pool, start, count)
    for objective in range(len(pool.points)):
        order, values = pool.indices[FREE_INDICES + 2 * objective], pool.points[objective, start:end]
        extent = values[order[count - 1]] - values[order[0]]
        if extent > 0 or count == 1:
            distances[order[0]] = distances[order[count - 1]] = math.inf
            for place in range(1, count - 1):
                distances[order[place]] += (values[order[place + 1]] - values[order[place - 1]]) / extent
    if end > keep:
        shuffled = pool.indices[FREE_INDICES, :count]
        shuffle(pool.state, shuffled)
        for place, member in enumerate(shuffled):
            pool.sorter.keys[0, place] = distances[member]
        argsort(pool.sorter, count)
        for place in pool.sorter.places[1, : end - keep]:
            pool.kept[start + shuffled[place]] = False
    return 0


@step(forceinline=False)
def _distance_among_kept(pool: Pool, start: int, count: int, member: int) -> float:
    distance = 0.0
    for objective in range(len(pool.points)):
        order, values = pool.indices[FREE_INDICES + 2 * objective], pool.scaled[objective]
        place = int(pool.indices[FREE_INDICES + 2 * objective + 1, member])
        before, after = place - 1, place + 1
        while before >= 0 and values[order[before]] == math.inf:
            before -= 1
        while after < count and values[order[after]] == math.inf:
            after += 1
        if before >= 0 and after < count:
            distance += values[order[after]] - values[order[before]]
        elif pool.points[objective, start + order[0]] < pool.points[objective, start + order[count - 1]]:
            return math.inf
    return distance


@linked_kernel
def thin_by_pruning(pool: Pool, start: int, end: int, keep: int) -> int:
    count = end - start
    scale_front(pool, start, end, start)
    _sort_by_each_objective(pool, start, count)
    for row in range(FREE_INDICES, FREE_INDICES + 2 * len(pool.points), 2):
        for place in range(count):
            pool.indices[row + 1, pool.indices[row, place]] = place
    if end > keep:
        drop_one_by_one(pool, start, end, keep, _distance_among_kept)
    for member in range(count):
        pool.sparsity[start + member] = _distance_among_kept(pool, start, count, member)
    return 0
