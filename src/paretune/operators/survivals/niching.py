"""Survival along reference directions, as in NSGA-III (Deb and Jain 2014)."""

import math

from numba import uint64

from paretune.core.arrays import Floats
from paretune.kernels.compiled import linked_kernel, step
from paretune.kernels.rng import shuffle, uniform
from paretune.kernels.sorting import argsort
from paretune.operators.survivals.association import NEAREST, PROJECTION, SQUARED_LENGTH, associate
from paretune.operators.survivals.pool import FREE_INDICES, FREE_NUMBERS, Pool

_IDEAL, _WORST, _EXTENT, _EXTREMES = range(4)  # rows of `memory`; the worst values are negated
_ON_AXIS, _OFF_AXIS = 1e-3, 1e6
_CLOSEST = 3  # a row of `numbers`


@step
def _achievement(pool: Pool, point: Floats, axis: int) -> float:
    """The least value is the extreme point's. All that are close to the axis compete by their distance."""
    value = 0.0
    for objective in range(len(point)):
        gap = (point[objective] - pool.memory[_IDEAL, objective]) / pool.memory[_EXTENT, objective]
        value = max(value, gap if objective == axis else gap * _OFF_AXIS * (gap >= _ON_AXIS))
    return value


@step
def _update_extremes(pool: Pool, count: int) -> None:
    memory, objectives = pool.memory, len(pool.points)
    for axis in range(objectives):
        extreme = memory[_EXTREMES + axis]
        least = _achievement(pool, extreme, axis) if extreme[0] < math.inf else math.inf
        for member in range(count):
            value = _achievement(pool, pool.points[:, member], axis)
            if value < least:
                least = value
                for objective in range(objectives):
                    extreme[objective] = pool.points[objective, member]


@step
def _find_intercepts(pool: Pool) -> bool:
    """Of the plane through the extreme points, by Gauss-Jordan elimination. False if there is none."""
    memory, size = pool.memory, len(pool.points)
    system = pool.numbers[FREE_NUMBERS:]
    for row in range(size):
        system[row, size] = 1.0
        for column in range(size):
            gap = memory[_EXTREMES + row, column] - memory[_IDEAL, column]
            system[row, column] = gap / memory[_EXTENT, column]
    for pivot in range(size):
        best = pivot
        for row in range(pivot, size):
            best = row if abs(system[row, pivot]) > abs(system[best, pivot]) else best
        if not abs(system[best, pivot]) > 1e-9:
            return False
        for column in range(size + 1):
            system[pivot, column], system[best, column] = system[best, column], system[pivot, column]
        for row in range(size):
            factor = system[row, pivot] / system[pivot, pivot] * (row != pivot)
            for column in range(size + 1):
                system[row, column] -= factor * system[pivot, column]
    for axis in range(size):
        intercept = system[axis, axis] / system[axis, size]
        if not intercept > 1e-6:
            return False
        reached = -memory[_WORST, axis] - memory[_IDEAL, axis]
        memory[_EXTENT, axis] = min(intercept * memory[_EXTENT, axis], reached if reached > 0 else 1.0)
    return True


@step
def _span(pool: Pool, count: int, is_forced: bool) -> None:
    """Let the extents reach the worst values of the first front, or failing that the worst ever."""
    memory = pool.memory
    for objective in range(len(pool.points)):
        extent, reached = 0.0, -memory[_WORST, objective] - memory[_IDEAL, objective]
        for value in pool.points[objective, :count]:
            extent = max(extent, value - memory[_IDEAL, objective])
        if is_forced or memory[_EXTENT, objective] == math.inf:
            memory[_EXTENT, objective] = (
                extent if extent > 1e-9 * reached else reached if reached > 0 else 1.0
            )


@step
def _fill_niches(pool: Pool, start: int, end: int, keep: int) -> None:
    """The emptiest direction takes a member in turn: its closest if it has none, and else any."""
    numbers, counts, shuffled = pool.numbers, pool.indices[FREE_INDICES], pool.indices[0, : end - start]
    for direction in range(pool.directions.shape[1]):
        counts[direction], numbers[_CLOSEST, direction] = 0, math.inf
    for member in range(start):
        counts[uint64(numbers[NEAREST, member])] += 1
    for member in range(start, end):
        direction, shuffled[member - start] = uint64(numbers[NEAREST, member]), member
        numbers[SQUARED_LENGTH, member] -= numbers[PROJECTION, member] ** 2
        if not counts[direction]:
            numbers[_CLOSEST, direction] = min(numbers[_CLOSEST, direction], numbers[SQUARED_LENGTH, member])
    shuffle(pool.state, shuffled)
    for place, member in enumerate(shuffled):
        direction = uint64(numbers[NEAREST, member])
        is_first = numbers[SQUARED_LENGTH, member] == numbers[_CLOSEST, direction]
        turn = 0 if is_first else counts[direction] + (numbers[_CLOSEST, direction] < math.inf)
        pool.sorter.keys[0, place] = turn + uniform(pool.state)
        counts[direction] += 1
        numbers[_CLOSEST, direction] = math.inf if is_first else numbers[_CLOSEST, direction]
    argsort(pool.sorter, len(shuffled))
    for place in pool.sorter.places[1, keep - start : len(shuffled)]:
        pool.kept[shuffled[place]] = False


@linked_kernel
def thin_by_niching(pool: Pool, start: int, end: int, keep: int) -> int:
    memory, objectives = pool.memory, len(pool.points)
    for objective in range(objectives):
        for value in pool.points[objective, start:end]:
            memory[_IDEAL, objective] = min(memory[_IDEAL, objective], value)
            memory[_WORST, objective] = min(memory[_WORST, objective], -value)
    if start == 0:
        _span(pool, end, False)
        _update_extremes(pool, end)
        if not _find_intercepts(pool):
            _span(pool, end, True)
    if end > keep:
        for objective in range(objectives):
            ideal, extent = memory[_IDEAL, objective], memory[_EXTENT, objective]
            for member in range(end):
                pool.scaled[objective, member] = (pool.points[objective, member] - ideal) / extent
        associate(pool, end)
        _fill_niches(pool, start, end, keep)
    return 0
