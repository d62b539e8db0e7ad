"""A linear fit to the nearest archive points, solved for eight queries at a time.

With centred neighbours X and their mean m, the fit at q is the mean of their values weighted by
1/k + X (XᵀX + λI)⁻¹ (q − m). λ is `ridge` times the mean of XᵀX's diagonal.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numba import uint64

from paretune.core.arrays import Array, Floats
from paretune.core.settings import key
from paretune.kernels.compiled import kernel, step
from paretune.kernels.simd import DOUBLES, aligned, broadcast, load, store
from paretune.kernels.simd_maths import if_less, multiply_add, sqrt
from paretune.surrogates.nearest import Neighbours
from paretune.surrogates.surrogate import Model, Surrogate


class Fits(NamedTuple):
    """Room for the fits. The last axis is the lanes, and variables are padded to an even count."""

    near: Floats  # variable × neighbour
    factor: Floats  # XᵀX, then its Cholesky factor with the diagonal inverted; the last rows hold q − m
    weights: Floats


@step
def _gather(fits: Fits, points: Floats, queries: Floats, nearest: Array) -> None:
    size, count, variables = len(fits.near), nearest.shape[1], points.shape[1]
    for neighbour in range(count):
        for lane in range(len(queries)):
            point = points[nearest[lane, neighbour]]
            for variable in range(variables):
                fits.near[variable, neighbour, lane] = point[variable]
    for variable in range(variables):
        # Subtracting one neighbour first is exact for the coordinates that they share.
        origin, mean = load(fits.near, (variable, 0)), broadcast(0.0)
        for neighbour in range(count):
            mean += load(fits.near, (variable, neighbour)) - origin
        mean /= count
        for neighbour in range(count):
            store(fits.near, (variable, neighbour), load(fits.near, (variable, neighbour)) - origin - mean)
        for lane in range(len(queries)):
            fits.weights[0, lane] = queries[lane, variable]
        store(fits.factor, (size, variable), load(fits.weights, 0) - origin - mean)


@step
def _multiply(fits: Fits, count: int) -> None:
    """The lower half of XᵀX, two rows by two columns at a time."""
    near = fits.near
    for row in range(0, len(near), 2):
        for column in range(0, row + 1, 2):
            a = b = c = d = broadcast(0.0)
            for neighbour in range(count):
                left, right = load(near, (column, neighbour)), load(near, (column + 1, neighbour))
                upper = load(near, (row, neighbour))
                a, b = multiply_add(upper, left, a), multiply_add(upper, right, b)
                lower = load(near, (row + 1, neighbour))
                c, d = multiply_add(lower, left, c), multiply_add(lower, right, d)
            store(fits.factor, (row, column), a)
            store(fits.factor, (row, column + 1), b)
            store(fits.factor, (row + 1, column), c)
            store(fits.factor, (row + 1, column + 1), d)


@step
def _solve(fits: Fits, variables: int, ridge: float) -> None:
    """Replace q − m by (XᵀX + λI)⁻¹ (q − m). As a row of the matrix it gets its forward pass for free."""
    factor, size = fits.factor, len(fits.near)
    trace = broadcast(0.0)
    for variable in range(variables):
        trace += load(factor, (variable, variable))
    penalty = if_less(0.0, trace, trace * (ridge / variables), 1.0)
    for column in range(size):
        square = broadcast(0.0)
        for inner in range(column):
            square = multiply_add(load(factor, (column, inner)), load(factor, (column, inner)), square)
        inverse = 1.0 / sqrt(load(factor, (column, column)) + penalty - square)
        store(factor, (column, column), inverse)
        for row in range(column + 1, size + 1, 2):
            upper = lower = broadcast(0.0)
            for inner in range(column):
                shared = load(factor, (column, inner))
                upper = multiply_add(load(factor, (row, inner)), shared, upper)
                lower = multiply_add(load(factor, (row + 1, inner)), shared, lower)
            store(factor, (row, column), (load(factor, (row, column)) - upper) * inverse)
            store(factor, (row + 1, column), (load(factor, (row + 1, column)) - lower) * inverse)
    for row in range(size - 1, -1, -1):
        solved = load(factor, (size, row)) * load(factor, (row, row))
        store(factor, (size, row), solved)
        for column in range(row):
            store(factor, (size, column), load(factor, (size, column)) - solved * load(factor, (row, column)))


@step
def _weigh(fits: Fits, count: int) -> None:
    size = len(fits.near)
    for neighbour in range(count):
        weight = broadcast(1 / count)
        for variable in range(size):
            solved = load(fits.factor, (size, variable))
            weight = multiply_add(load(fits.near, (variable, neighbour)), solved, weight)
        store(fits.weights, neighbour, weight)


@kernel(allocates=False)
def _regress(
    room: tuple, points: Floats, values: Floats, queries: Floats, nearest: Array, ridge: float, fitted: Floats
) -> None:
    fits, count = Fits(*room), nearest.shape[1]
    for first in range(0, len(queries), DOUBLES):
        batch, rows = queries[first : first + DOUBLES], nearest[first : first + DOUBLES]
        _gather(fits, points, batch, rows)
        _multiply(fits, count)
        _solve(fits, points.shape[1], ridge)
        _weigh(fits, count)
        for lane in range(len(batch)):
            for column in range(uint64(values.shape[1])):
                origin, change = values[rows[lane, 0], column], 0.0
                for neighbour in range(count):
                    change += fits.weights[neighbour, lane] * (values[rows[lane, neighbour], column] - origin)
                fitted[first + lane, column] = origin + change


class LocalLinear(Model):
    def __init__(self, count: int, ridge: float) -> None:
        self.count, self.ridge = count, ridge

    def fit(self, points: Floats, values: Floats) -> None:
        self.points, self.values, self.neighbours = points, values, Neighbours(points, self.count)
        size = points.shape[1] + points.shape[1] % 2
        # An odd number of neighbours keeps the variables' rows from sharing cache sets.
        shapes = (size, self.count | 1), (size + 2, size), (self.count,)
        self.room = tuple(aligned((*shape, DOUBLES), np.float64) for shape in shapes)

    def predict(self, points: Floats) -> Floats:
        fitted = np.empty((len(points), self.values.shape[1]))
        _regress(self.room, self.points, self.values, points, self.neighbours.of(points), self.ridge, fitted)
        return fitted


class LrKnn(Surrogate):
    """A linear fit to the nearest archive points."""

    neighbours: Annotated[int, key("points in each fit", ge=2, le=1024)] = 32
    ridge: Annotated[
        float, key("penalty on slopes, as a share of the mean variance of those points", ge=1e-12)
    ] = 1e-6

    def model(self, seed: int) -> Model:
        return LocalLinear(self.neighbours, self.ridge)
