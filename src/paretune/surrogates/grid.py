"""Approximate distances from 16 queries to a whole archive, on a grid of 16-bit integers.

They cost about half of a float32 matrix product. Rounding moves each by at most √variables steps.
The grid spans only the ball that the queries need, so it grows finer as a search converges.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import uint64

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import kernel, step
from paretune.kernels.simd import LANES, aligned, broadcast, load, store
from paretune.kernels.simd_maths import minimum, pair_products

BLOCK = 4  # rows scored at once
FAR = 2**31 - 2


class Grid(NamedTuple):
    """The last axis of `queries`, `scores` and `minima` is the lanes."""

    centre: Floats
    steps: float  # in a distance of 1
    cells: Array  # the points, two variables to an int32, then their squared lengths; in whole blocks
    queries: Array  # the same for queries, with the variables times -2
    scores: Array  # squared distances less the query's squared length
    minima: Array  # the least score of each block


@step
def _snap(grid: Grid, point: Floats, variable: int) -> int:
    offset = point[variable] - grid.centre[variable] if variable < len(point) else 0.0
    return math.floor(offset * grid.steps + 0.5)


@step
def _pack(grid: Grid, point: Floats, factor: int, cells: Array) -> None:
    squares = 0
    for pair in range(len(cells) - 1):
        first, second = _snap(grid, point, 2 * pair), _snap(grid, point, 2 * pair + 1)
        cells[pair] = (factor * first & 0xFFFF) | (factor * second << 16)
        squares += first * first + second * second
    cells[len(cells) - 1] = squares


@kernel(allocates=False)
def _pack_archive(fields: tuple, points: Floats, wanted: Array) -> None:
    grid = Grid(*fields)
    for row in range(len(points)):
        if wanted[row]:
            _pack(grid, points[row], 1, grid.cells[row])


def grid_of(points: Floats, wanted: Array, centre: Floats, radius: float, reach: float) -> Grid:
    """The wanted points lie within `radius` of the centre, and queries within `reach`; all in the unit box.

    The other points score FAR.
    """
    # As many steps as there can be before a score or a coordinate overflows.
    steps = min(math.sqrt(2e9 / (radius * (radius + 2 * reach))), 32000 / min(max(radius, 2 * reach), 2))
    blocks, columns = math.ceil(len(points) / BLOCK), math.ceil(points.shape[1] / 2) + 1
    cells = np.zeros((blocks * BLOCK, columns), np.int32)
    cells[:, -1] = FAR
    rooms = (aligned((rows, LANES), np.int32, cleared=False) for rows in (columns, len(cells), blocks))
    grid = Grid(centre, steps, cells, *rooms)
    _pack_archive(tuple(grid), points, wanted)
    return grid


@step
def score(grid: Grid, queries: Floats) -> None:
    """Fill `scores` and `minima`. Spare lanes repeat the last query."""
    for lane in range(LANES):
        _pack(grid, queries[min(lane, len(queries) - 1)], -2, grid.queries[:, lane])
    cells, pairs = grid.cells, uint64(grid.cells.shape[1] - 1)
    for block in range(len(grid.minima)):
        row = uint64(block * BLOCK)
        r0, r1, r2, r3 = row, row + uint64(1), row + uint64(2), row + uint64(3)
        a, b = broadcast(cells[r0, pairs]), broadcast(cells[r1, pairs])
        c, d = broadcast(cells[r2, pairs]), broadcast(cells[r3, pairs])
        for pair in range(pairs):
            query = load(grid.queries, pair)
            a += pair_products(query, cells[r0, pair])
            b += pair_products(query, cells[r1, pair])
            c += pair_products(query, cells[r2, pair])
            d += pair_products(query, cells[r3, pair])
        store(grid.scores, r0, a)
        store(grid.scores, r1, b)
        store(grid.scores, r2, c)
        store(grid.scores, r3, d)
        store(grid.minima, block, minimum(minimum(a, b), minimum(c, d)))


@step
def shift_score(grid: Grid, lane: int, value: int, steps: float) -> int:
    """The score at a distance so many steps farther."""
    own = float(grid.queries[len(grid.queries) - 1, lane])
    distance = math.sqrt(max(value + own, 0.0)) + steps
    return int(min(distance * abs(distance) - own, FAR))
