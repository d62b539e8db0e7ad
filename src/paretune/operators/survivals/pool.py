"""The candidates of one survival, and what the rules share."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import step
from paretune.kernels.linking import Link
from paretune.kernels.simd import broadcast, store_at
from paretune.kernels.sorting import Sorter, argmin

LISTED = 1  # the row of `indices` that lists the feasible candidates
FREE_NUMBERS = 4  # From this row of `numbers` on, there is one per objective, and at least four.
FREE_INDICES = 5  # Likewise, with two per objective. Rows 2 to 4 are the ranking's.


class Pool(NamedTuple):
    """Every rule takes the same arguments, so that any of them can be linked in."""

    points: Floats  # [objective, candidate], front by front, and within a front in lexicographic order
    rows: Array  # of the candidates
    kept: Array
    sparsity: Floats  # of two candidates in one front, the one with more wins a tournament
    scaled: Floats  # scratch like `points`
    numbers: Floats  # rows of scratch
    indices: Array  # likewise
    sorter: Sorter
    directions: Floats  # the even reference directions, and the unit vectors that are in use
    memory: Floats  # what a rule carries from one generation to the next; at first, infinity
    state: Array
    thin: Link  # takes the pool, the start and end of a front, and how many candidates survive in all
    keeps_dominated: bool
    alpha: float
    angle_weight: float
    adapt_freq: float
    reference_offset: float


def forget(pool: Pool) -> None:
    """Drop what the rule has learnt."""
    even = pool.directions[0]
    pool.memory[...], pool.directions[1] = math.inf, even / np.linalg.norm(even, axis=1, keepdims=True)


@step
def scale_front(pool: Pool, start: int, end: int, first: int) -> None:
    """Put a front at the start of `scaled`, where the candidates from `first` to its end span 0 to 1."""
    for objective in range(len(pool.points)):
        values, scaled, low, high = pool.points[objective], pool.scaled[objective], math.inf, -math.inf
        for value in values[first:end]:
            low, high = min(low, value), max(high, value)
        unit = high - low if high > low else 1.0
        for member, value in enumerate(values[start:end]):
            scaled[member] = (value - low) / unit
        store_at(scaled, end - start, broadcast(math.inf))


@step
def _drop(pool: Pool, start: int, member: int) -> None:
    pool.numbers[0, member], pool.kept[start + member] = math.inf, False
    for objective in range(len(pool.scaled)):
        pool.scaled[objective, member] = math.inf


@step
def is_repeat(points: Floats, member: int) -> bool:
    """Whether a point equals the one before it."""
    objective = 0
    while objective < len(points) and points[objective, member] == points[objective, member - 1]:
        objective += 1
    return objective == len(points)


@step(inline="always")  # So `worth` is called directly.
def drop_one_by_one(pool: Pool, start: int, end: int, keep: int, worth: Callable) -> None:
    """Drop the member of the scaled front that is worth least, again and again. It then lies at infinity.

    Older copies go first. Dropping one can only raise another's worth. So an old figure is a lower bound,
    and only the least one needs to be brought up to date.
    """
    count, bounds, known_at = end - start, pool.numbers[0], pool.indices[0]
    for member in range(1, count):
        if end > keep and is_repeat(pool.points, start + member):
            _drop(pool, start, member - 1)
            end -= 1
    for member in range(count if end > keep else 0):
        if pool.kept[start + member]:
            bounds[member], known_at[member] = min(worth(pool, start, count, member), 1e300), end
    store_at(bounds, count, broadcast(math.inf))
    while end > keep:
        member = argmin(bounds, count)
        if known_at[member] == end:
            _drop(pool, start, member)
            end -= 1
        else:
            bounds[member], known_at[member] = min(worth(pool, start, count, member), 1e300), end
