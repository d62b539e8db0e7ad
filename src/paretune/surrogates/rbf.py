"""A local model: cubic radial basis functions over a quadratic without cross terms."""

from typing import Annotated, NamedTuple

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.settings import key
from paretune.kernels.compiled import kernel
from paretune.kernels.simd import DOUBLES, aligned, broadcast, load, store
from paretune.kernels.simd_maths import multiply_add, sqrt
from paretune.surrogates.standing import best_and_latest, ranks
from paretune.surrogates.surrogate import Model, Surrogate

RIDGE = 1e-6  # makes the fit unique for duplicate points, and for fewer points than terms
FEWEST_POINTS, MOST_POINTS = 64, 1024
LOG_OFFSET = 0.1  # keeps the least value's logarithm finite; in units of the median less the least


class Interpolant(NamedTuple):
    origin: Floats
    radius: float
    centres: Floats  # the points, less the origin and over the radius
    weights: Floats  # of each centre, the constant, the variables and their squares
    queries: Floats  # room for eight
    sums: Floats


@kernel(allocates=False)
def _evaluate(fields: tuple, points: Floats, fitted: Floats) -> None:
    origin, radius, centres, weights, queries, sums = fields
    size, variables = centres.shape
    for first in range(0, len(points), DOUBLES):
        batch = points[first : first + DOUBLES]
        for lane in range(len(batch)):
            for variable in range(variables):
                queries[variable, lane] = (batch[lane, variable] - origin[variable]) / radius
        for column in range(len(sums)):
            trend = broadcast(weights[size, column])
            for variable in range(variables):
                query, term = load(queries, variable), size + 1 + variable
                slope = multiply_add(query, weights[term + variables, column], weights[term, column])
                trend = multiply_add(query, slope, trend)
            store(sums, column, trend)
        for centre in range(size):
            squares = broadcast(0.0)
            for variable in range(variables):
                gap = load(queries, variable) - centres[centre, variable]
                squares = multiply_add(gap, gap, squares)
            cube = squares * sqrt(squares)
            for column in range(len(sums)):
                store(sums, column, multiply_add(cube, weights[centre, column], load(sums, column)))
        for lane in range(len(batch)):
            for column in range(len(sums)):
                fitted[first + lane, column] = sums[column, lane]


def _interpolant(points: Floats, targets: Floats) -> Interpolant:
    (size, variables), origin = points.shape, points.mean(axis=0)
    radius = max(float(np.linalg.norm(points - origin) / np.sqrt(size)), 1e-12)
    centres = (points - origin) / radius
    lengths = (centres**2).sum(axis=1)
    squares = np.maximum(lengths + lengths[:, None] - 2 * centres @ centres.T, 0)
    system = np.diag(RIDGE * np.repeat([1, 0, -1e-3, -1], [size, 1, variables, variables]))
    system[:size, :size] += squares * np.sqrt(squares)
    system[:size, size:] = np.column_stack([np.ones(size), centres, centres**2])
    system[size:, :size] = system[:size, size:].T
    weights = np.linalg.solve(system, np.vstack([targets, np.zeros((1 + 2 * variables, targets.shape[1]))]))
    rooms = (aligned((rows, DOUBLES), np.float64) for rows in (variables, targets.shape[1]))
    return Interpolant(origin, radius, centres, weights, *rooms)


class LocalRbf(Model):
    def __init__(self, points_per_variable: float, logarithm: bool) -> None:
        self.points_per_variable, self.logarithm = points_per_variable, logarithm

    def fit(self, points: Floats, values: Floats) -> None:
        size = int(min(max(self.points_per_variable * points.shape[1], FEWEST_POINTS), MOST_POINTS))
        if len(points) > size:
            rows = best_and_latest(ranks(values, values.shape[1]), size // 4, size)
            points, values = points[rows], values[rows]
        ordered = np.sort(values, axis=0)
        self.least = ordered[0]
        typical, widest = ordered[len(values) // 2] - self.least, ordered[-1] - self.least
        self.scale = np.where(typical > 0, typical, np.where(widest > 0, widest, 1.0))
        targets = (values - self.least) / self.scale
        self.fields = tuple(
            _interpolant(points, np.log1p(targets / LOG_OFFSET) if self.logarithm else targets)
        )

    def predict(self, points: Floats) -> Floats:
        fitted = np.empty((len(points), len(self.least)))
        _evaluate(self.fields, points, fitted)
        if self.logarithm:
            fitted = LOG_OFFSET * np.expm1(np.minimum(fitted, 50))
        return self.least + self.scale * fitted


class Rbf(Surrogate):
    """Cubic radial basis functions over a separable quadratic, fitted to the best and the latest points."""

    points_per_variable: Annotated[float, key("points in the fit, which has 64 to 1024", gt=0)] = 6.4
    logarithm: Annotated[bool, key("fit the logarithm of the values above the least")] = False

    def model(self, seed: int) -> Model:
        return LocalRbf(self.points_per_variable, self.logarithm)
