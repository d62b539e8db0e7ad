"""Exact nearest neighbours, for 16 queries at a time.

Distances on a grid have a known error, so they rule nearly every point in or out. The few in doubt are
measured in float64. Ties go to the earlier row.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import uint64

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import kernel, step
from paretune.kernels.intrinsics import trailing_zeros
from paretune.kernels.simd import LANES, aligned, broadcast, less_bits, load, store
from paretune.kernels.simd_maths import if_less, minimum
from paretune.surrogates.distance import centre_of_search, distances_to, farthest_from, squared_distance
from paretune.surrogates.grid import BLOCK, FAR, Grid, grid_of, score, shift_score

LIMIT, LOW, COUNT = 0, 1, 2  # rows of a shortlist's `notes`
_SPARE_REACH = 1.5  # so that later queries seldom need a new grid


class Shortlist(NamedTuple):
    """The rows that may be among each lane's nearest."""

    rows: Array
    scores: Array
    notes: Array
    blocks: Array  # those with a score within some lane's limit
    distances: Floats  # of the nearest doubtful rows


@step
def _around_kth_least(scores: Array, count: int, rank: int, halvings: int) -> tuple[Array, Array]:
    """Bounds on the k-th least score among the first `count` rows, for every lane at once."""
    low, trial = broadcast(np.int32(FAR)), broadcast(np.int32(-FAR))
    for row in range(count):
        value = load(scores, row)
        low, trial = minimum(low, value), max(trial, if_less(value, FAR, value, trial))
    high = broadcast(np.int32(FAR)) if rank > 1 else low
    for _ in range(halvings if rank > 1 else 0):
        within = broadcast(np.int32(0))
        for row in range(count):
            within += if_less(trial, load(scores, row), 0, 1)
        low, high = if_less(within, rank, trial, low), if_less(within, rank, high, trial)
        trial = low / 2 + high / 2
    return low, high


@step
def _set_limits(grid: Grid, short: Shortlist, neighbours: int, slack: float) -> None:
    """Deal the blocks into groups. The k-th least of the groups' minima bounds the k-th least score."""
    groups = min(3 * neighbours, len(grid.minima))
    for group in range(groups):
        lowest = load(grid.minima, group)
        for block in range(group, len(grid.minima), groups):
            lowest = minimum(lowest, load(grid.minima, block))
        store(short.scores, group, lowest)
    store(short.notes, LIMIT, _around_kth_least(short.scores, groups, neighbours, 8)[1])
    for lane in range(LANES):
        short.notes[LIMIT, lane] = shift_score(grid, lane, short.notes[LIMIT, lane], slack)


@step
def _collect(grid: Grid, short: Shortlist) -> int:
    """List the rows within the limits, and give the length of the longest list."""
    limit, found = load(short.notes, LIMIT), uint64(0)
    for block in range(len(grid.minima)):
        short.blocks[found] = block  # Always write and sometimes advance: a branch here is unpredictable.
        found += uint64(less_bits(load(grid.minima, block), limit) != 0)
    store(short.notes, COUNT, 0)
    for first in range(found):
        row, bits = uint64(short.blocks[first] * BLOCK), 0
        for offset in range(BLOCK):
            bits |= less_bits(load(grid.scores, row + uint64(offset)), limit) << offset * LANES
        while bits:
            bit = uint64(trailing_zeros(bits))
            near, lane = row + bit // uint64(LANES), bit % uint64(LANES)
            place = uint64(short.notes[COUNT, lane])
            short.rows[place, lane], short.scores[place, lane] = near, grid.scores[near, lane]
            short.notes[COUNT, lane] += 1
            bits &= bits - 1
    longest = 0
    for lane in range(LANES):
        longest = max(longest, short.notes[COUNT, lane])
    for place in range(longest):
        store(short.scores, place, if_less(place, load(short.notes, COUNT), load(short.scores, place), FAR))
    return longest


@step
def _insert(distances: Floats, rows: Array, filled: int, distance: float, row: int) -> None:
    """Into a sorted list of fixed length, after any equal distance."""
    place = filled
    while place > 0 and distance < distances[place - 1]:
        if place < len(rows):
            distances[place], rows[place] = distances[place - 1], rows[place - 1]
        place -= 1
    if place < len(rows):
        distances[place], rows[place] = distance, row


@step
def _settle(
    short: Shortlist, lane: int, doubt: tuple[int, int], points: Floats, query: Floats, nearest: Array
) -> None:
    """Take the rows that score below the range of doubt, and the truly nearest of those within it."""
    sure = doubtful = uint64(0)
    for place in range(short.notes[COUNT, lane]):
        value, row = short.scores[place, lane], short.rows[place, lane]
        nearest[sure] = short.rows[doubtful, lane] = row
        sure += uint64(value < doubt[0])
        doubtful += uint64((doubt[0] <= value) & (value <= doubt[1]))
    rest = nearest[np.int64(sure) :]
    for place in range(np.int64(doubtful)):
        row = short.rows[place, lane]
        distance = squared_distance(query, points[row]) if doubtful > len(rest) else 0.0
        _insert(short.distances, rest, min(place, len(rest)), distance, row)


@kernel(allocates=False)
def _find(grid_fields: tuple, short_fields: tuple, points: Floats, queries: Floats, nearest: Array) -> None:
    grid, short, neighbours = Grid(*grid_fields), Shortlist(*short_fields), nearest.shape[1]
    slack = 2 * math.sqrt(points.shape[1]) + 1
    for first in range(0, len(queries), LANES):
        batch = queries[first : first + LANES]
        score(grid, batch)
        if len(grid.minima) >= neighbours:
            _set_limits(grid, short, neighbours, slack)
        else:
            store(short.notes, LIMIT, FAR)
        low, high = _around_kth_least(short.scores, _collect(grid, short), neighbours, 11)
        store(short.notes, LOW, low)
        store(short.notes, LIMIT, high)
        for lane in range(len(batch)):
            doubt = (
                shift_score(grid, lane, short.notes[LOW, lane], -slack),
                shift_score(grid, lane, short.notes[LIMIT, lane], slack),
            )
            _settle(short, lane, doubt, points, batch[lane], nearest[first + lane])


class Neighbours:
    """Finds the rows of an archive that lie nearest to queries."""

    def __init__(self, points: Floats, count: int) -> None:
        self.count = min(count, len(points))
        short = Shortlist(
            rows=np.empty((len(points), LANES), np.uint32),
            scores=aligned((len(points), LANES), np.int32, cleared=False),
            notes=aligned((3, LANES), np.int32),
            blocks=np.empty(len(points), np.int64),
            distances=np.empty(self.count),
        )
        self._points, self._short, self._centre = points, tuple(short), centre_of_search(points)
        self._radii, self._reach = distances_to(self._centre, points), -1.0

    def _cover(self, reach: float) -> None:
        """The centre's own neighbours bound how far away those of any query within reach can lie."""
        own = np.partition(self._radii, self.count - 1)[self.count - 1]
        radius = min(1.001 * (2 * reach + own), max(self._radii.max(), reach))
        self._grid = tuple(grid_of(self._points, self._radii <= radius, self._centre, radius, reach))
        self._reach = reach

    def of(self, queries: Floats) -> Array:
        """For each query, the nearest rows in no particular order."""
        if (needed := farthest_from(self._centre, queries)) > self._reach:
            self._cover(_SPARE_REACH * needed + 1e-12)
        nearest = np.empty((len(queries), self.count), np.uint32)
        _find(self._grid, self._short, self._points, queries, nearest)
        return nearest
