"""Inverse distance weighting (Shepard 1968) and its regression (Emmendorfer and Dimuro 2020), with p = 1.

Distances are float32 products around a centre near the search, for 16 queries at a time. Two things are
redone in float64: a pair too close for float32 to resolve, and a query whose regression is ill-conditioned.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import uint64

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import kernel, step
from paretune.kernels.intrinsics import trailing_zeros
from paretune.kernels.simd import LANES, aligned, broadcast, less_bits, load, store
from paretune.kernels.simd_maths import approximate_rsqrt, minimum, multiply_add
from paretune.surrogates.distance import centre_of_search, squared_distance
from paretune.surrogates.surrogate import Model

BLOCK = 4  # rows measured at once
TILE = 64  # rows summed in float32 before the sums move to float64
RESOLUTION = 0.1  # a pair is close below this share of the query's distance from the centre
TOUCHING = 1e-36  # added to squared distances, so that a point's own weight is finite yet swamps all others
EQUIDISTANT = 1e-12  # below this relative denominator the regression has no slope
WEIGHT, DISTANCE, VALUES = 0, 1, 2  # rows of the sums


class Archive(NamedTuple):
    """An archive, and room to weigh it."""

    points: Floats
    values: Floats  # within [-1, 1], with a mean of 0
    frame: Floats  # the centre of the points; the means of the values; their scales
    singles: Array  # float32 points less the centre, their squared lengths, and values; in whole blocks
    queries: (
        Array  # a lane for each: -2 (q − centre), its squared length, and the square that counts as close
    )
    tile: Array  # squared distances, then weights, for some rows
    sums: Floats


@kernel(allocates=False)
def _fill_singles(points: Floats, values: Floats, centre: Floats, singles: Array) -> None:
    for row in range(len(points)):
        for variable in range(len(centre)):
            singles[row, variable] = points[row, variable] - centre[variable]
        singles[row, len(centre)] = squared_distance(points[row], centre)
        for column in range(values.shape[1]):
            singles[row, len(centre) + 1 + column] = values[row, column]


@step
def _centre_queries(archive: Archive, queries: Floats) -> None:
    variables = queries.shape[1]
    for lane in range(LANES):
        query, squares = queries[min(lane, len(queries) - 1)], 0.0
        for variable in range(variables):
            offset = query[variable] - archive.frame[0, variable]
            archive.queries[variable, lane] = -2 * offset
            squares += offset * offset
        archive.queries[variables, lane] = squares
        archive.queries[variables + 1, lane] = RESOLUTION**2 * squares + 1e-30


@step
def _measure_tile(archive: Archive, first: int, count: int) -> bool:
    """Fill the tile with ‖a‖² − 2a·q + ‖q‖², and say whether any pair is close."""
    singles, variables, tile = archive.singles, uint64(archive.points.shape[1]), archive.tile
    shortest = broadcast(np.float32(np.inf))
    for slot in range(0, count, BLOCK):
        row = uint64(first + slot)
        r0, r1, r2, r3 = row, row + uint64(1), row + uint64(2), row + uint64(3)
        own = load(archive.queries, variables)
        a, b = own + singles[r0, variables], own + singles[r1, variables]
        c, d = own + singles[r2, variables], own + singles[r3, variables]
        for variable in range(variables):
            query = load(archive.queries, variable)
            a = multiply_add(query, singles[r0, variable], a)
            b = multiply_add(query, singles[r1, variable], b)
            c = multiply_add(query, singles[r2, variable], c)
            d = multiply_add(query, singles[r3, variable], d)
        shortest = minimum(shortest, minimum(minimum(a, b), minimum(c, d)))
        store(tile, slot, a)
        store(tile, slot + 1, b)
        store(tile, slot + 2, c)
        store(tile, slot + 3, d)
    return less_bits(shortest, load(archive.queries, variables + uint64(1))) != 0


@step
def _mend_close_pairs(archive: Archive, queries: Floats, first: int, count: int) -> None:
    close = load(archive.queries, queries.shape[1] + 1)
    for slot in range(count):
        lanes = less_bits(load(archive.tile, slot), close) & ((1 << len(queries)) - 1)
        while lanes:
            lane = trailing_zeros(lanes)
            archive.tile[slot, lane] = (
                squared_distance(queries[lane], archive.points[first + slot]) + TOUCHING
            )
            lanes &= lanes - 1


@step
def _inverse_root(square: Array) -> Array:
    """1/√x to the last bit or two. The divider is slower, and processors' own estimates differ."""
    guess = approximate_rsqrt(square)
    guess *= multiply_add(square * guess * guess, -0.500446, 1.501339)
    excess = multiply_add(square * guess, guess, -1.0)
    return multiply_add(guess * excess, multiply_add(excess, 0.375, -0.5), guess)


@step
def _add_tile(archive: Archive, first: int, count: int) -> None:
    tile, singles, after_norm = archive.tile, archive.singles, uint64(archive.points.shape[1] + 1)
    for slot in range(count):
        store(tile, TILE + slot, _inverse_root(load(tile, slot)))
    for column in range(0, archive.values.shape[1], 2):
        weights = distances = left = right = broadcast(np.float32(0))
        for slot in range(count):
            weight, row, place = load(tile, TILE + slot), uint64(first + slot), after_norm + uint64(column)
            weights += weight
            distances = multiply_add(weight, load(tile, slot), distances)
            left = multiply_add(weight, singles[row, place], left)
            right = multiply_add(weight, singles[row, place + uint64(1)], right)
        if column == 0:
            _add_sum(archive, WEIGHT, weights)
            _add_sum(archive, DISTANCE, distances)
        _add_sum(archive, VALUES + column, left)
        _add_sum(archive, VALUES + column + 1, right)


@step
def _add_sum(archive: Archive, row: int, part: Array) -> None:
    store(archive.tile, 2 * TILE, part)
    for lane in range(LANES):
        archive.sums[uint64(row), lane] += archive.tile[2 * TILE, lane]


@step
def _sum_in_doubles(archive: Archive, query: Floats, lane: int) -> None:
    sums = archive.sums
    for row in range(len(sums)):
        sums[row, lane] = 0.0
    for row in range(len(archive.points)):
        distance = math.sqrt(squared_distance(query, archive.points[row]) + TOUCHING)
        weight = 1 / distance
        sums[WEIGHT, lane] += weight
        sums[DISTANCE, lane] += distance
        for column in range(archive.values.shape[1]):
            sums[VALUES + column, lane] += weight * archive.values[row, column]


@step
def _unevenness(archive: Archive, lane: int) -> float:
    """Σd·Σd⁻¹ / n² − 1. As the values sum to 0, the regression is idw · (1 + 1 / this)."""
    return archive.sums[WEIGHT, lane] * archive.sums[DISTANCE, lane] / len(archive.points) ** 2 - 1


@kernel(allocates=False)
def _interpolate(fields: tuple, queries: Floats, regress: bool, fitted: Floats) -> None:
    archive = Archive(*fields)
    size, sums = len(archive.points), archive.sums
    doubtful = 0.008 + 0.3 / math.sqrt(size)  # Most rounding errors average out over the archive.
    for start in range(0, len(queries), LANES):
        batch = queries[start : start + LANES]
        _centre_queries(archive, batch)
        for row in range(len(sums)):
            for lane in range(LANES):
                sums[row, lane] = 0.0
        for first in range(0, size, TILE):
            count = min(TILE, size - first)
            if _measure_tile(archive, first, count):
                _mend_close_pairs(archive, batch, first, count)
            _add_tile(archive, first, count)
        for lane in range(len(batch)):
            gain = 1.0
            if regress:
                if _unevenness(archive, lane) < doubtful:
                    _sum_in_doubles(archive, batch[lane], lane)
                if _unevenness(archive, lane) > EQUIDISTANT:
                    gain += 1 / _unevenness(archive, lane)
            for column in range(fitted.shape[1]):
                mean = sums[VALUES + column, lane] / sums[WEIGHT, lane]
                fitted[start + lane, column] = (
                    archive.frame[1, column] + archive.frame[2, column] * mean * gain
                )


class InverseDistance(Model):
    def __init__(self, regress: bool) -> None:
        self.regress = regress

    def fit(self, points: Floats, values: Floats) -> None:
        (size, variables), self.columns = points.shape, values.shape[1]
        paired = self.columns + self.columns % 2
        by_column = values.T.copy()
        mean = by_column.mean(axis=1)
        by_column -= mean[:, None]
        scale = np.maximum(np.abs(by_column).max(axis=1), 1e-300)
        archive = Archive(
            points,
            values=(by_column / scale[:, None]).T.copy(),
            frame=np.zeros((3, max(variables, self.columns))),
            singles=np.zeros((-(-size // BLOCK) * BLOCK, variables + 1 + paired), np.float32),
            queries=aligned((variables + 2, LANES), np.float32),
            tile=aligned((2 * TILE + 1, LANES), np.float32),
            sums=np.empty((VALUES + paired, LANES)),
        )
        centre = centre_of_search(points)
        archive.frame[0, :variables], archive.frame[1:, : self.columns] = centre, (mean, scale)
        _fill_singles(points, archive.values, centre, archive.singles)
        self.fields = tuple(archive)

    def predict(self, points: Floats) -> Floats:
        fitted = np.empty((len(points), self.columns))
        _interpolate(self.fields, points, self.regress, fitted)
        return fitted
