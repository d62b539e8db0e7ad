"""RVEA (Cheng, Jin, Olhofer and Sendhoff 2016) in PlatEMO's form, as the search on a surrogate.

Points lie in the unit box. A column of values after the objectives is a constraint, met at or below 0.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.weights import even_weights
from paretune.kernels.compiled import kernel, step
from paretune.kernels.rng import new_state, randint
from paretune.kernels.simd import DOUBLES, broadcast, load, store
from paretune.kernels.simd_maths import if_less, multiply_add
from paretune.operators.real import clip, polynomial_mutation, sbx

DISTRIBUTION_INDEX = 20.0
RESCALINGS = 10
# Rows of a population's `directions`, and of its `notes` with one column per reference vector.
EVEN, RESCALED = 0, 1
GAP, BEST_VIOLATION, BEST_DISTANCE, BEST_ROW = 0, 1, 2, 3


class Population(NamedTuple):
    """One run. It has few fields because each costs time at every call from Python."""

    points: Floats  # the starting points, then all children
    values: Floats
    members: Array  # rows of the survivors, then of their children
    directions: Floats
    notes: Floats
    shifted: Floats  # objectives less the ideal point for a few members, then the vector nearest to each
    box: Floats  # lower and upper bounds; then the ideal point, and the worst values
    state: Array


@step
def _find_corners(run: Population, size: int) -> None:
    for objective in range(run.directions.shape[2]):
        low, high = np.inf, -np.inf
        for member in range(size):
            value = run.values[run.members[member], objective]
            low, high = min(low, value), max(high, value)
        run.box[2, objective], run.box[3, objective] = low, high


@step
def _rescale_vectors(run: Population) -> None:
    """Stretch the even vectors by the ranges between the corners, unless one of those is empty."""
    _, vectors, objectives = run.directions.shape
    for objective in range(objectives):
        if not run.box[3, objective] > run.box[2, objective]:
            return
    for vector in range(vectors):
        stretched, length = run.directions[RESCALED, vector], 0.0
        for objective in range(objectives):
            extent = run.box[3, objective] - run.box[2, objective]
            stretched[objective] = run.directions[EVEN, vector, objective] * extent
            length = math.hypot(length, stretched[objective])
        for objective in range(objectives):
            stretched[objective] /= length
    run.notes[GAP, 0] = -1.0  # Gaps are measured when a penalty needs them.


@step
def _measure_gaps(run: Population) -> None:
    """γ: the angle from each vector to the nearest other one."""
    unit = run.directions[RESCALED]
    for vector in range(len(unit)):
        cosine = 0.0
        for other in range(len(unit)):
            product = 0.0
            for objective in range(unit.shape[1]):
                product += unit[vector, objective] * unit[other, objective]
            cosine = max(cosine, product * (other != vector))
        run.notes[GAP, vector] = max(math.acos(min(cosine, 1.0)), 1e-12)


@step
def _assign_vectors(run: Population, first: int, count: int) -> None:
    """For a few members, find the nearest vector and the projection on it."""
    _, vectors, objectives = run.directions.shape
    for objective in range(objectives):
        for lane in range(count):
            value = run.values[run.members[first + lane], objective]
            run.shifted[objective, lane] = value - run.box[2, objective]
    nearest, longest = broadcast(0.0), broadcast(-1.0)
    for vector in range(vectors):
        unit = run.directions[RESCALED, vector]
        projection = multiply_add(load(run.shifted, 1), unit[1], load(run.shifted, 0) * unit[0])
        for objective in range(2, objectives):
            projection = multiply_add(load(run.shifted, objective), unit[objective], projection)
        nearest = if_less(longest, projection, vector, nearest)
        longest = if_less(longest, projection, projection, longest)
    store(run.shifted, objectives, nearest)
    store(run.shifted, objectives + 1, longest)


@step
def _compete(run: Population, row: int, lane: int, penalty: float) -> None:
    """Give a member its vector if it has less violation, or else a lower angle-penalised distance."""
    objectives = run.directions.shape[2]
    vector, squares = int(run.shifted[objectives, lane]), 0.0
    for objective in range(objectives):
        squares += run.shifted[objective, lane] ** 2
    distance = math.sqrt(squares)
    if penalty > 0 and distance > 0:
        angle = math.acos(min(run.shifted[objectives + 1, lane] / distance, 1.0))
        distance *= 1 + objectives * penalty * angle / run.notes[GAP, vector]
    violation = max(run.values[row, objectives], 0.0) if run.values.shape[1] > objectives else 0.0
    held = run.notes[BEST_VIOLATION, vector]
    if violation < held or (violation == held and distance < run.notes[BEST_DISTANCE, vector]):
        run.notes[BEST_VIOLATION, vector], run.notes[BEST_DISTANCE, vector] = violation, distance
        run.notes[BEST_ROW, vector] = row


@step
def _select(run: Population, size: int, penalty: float) -> int:
    """Keep one member for each occupied vector, and count them."""
    _find_corners(run, size)
    if penalty > 0 and run.notes[GAP, 0] < 0:
        _measure_gaps(run)
    vectors = run.notes.shape[1]
    for vector in range(vectors):
        run.notes[BEST_VIOLATION, vector] = np.inf
    for first in range(0, size, DOUBLES):
        count = min(DOUBLES, size - first)
        _assign_vectors(run, first, count)
        for lane in range(count):
            _compete(run, run.members[first + lane], lane, penalty)
    survivors = 0
    for vector in range(vectors):
        if run.notes[BEST_VIOLATION, vector] < np.inf:
            run.members[survivors] = int(run.notes[BEST_ROW, vector])
            survivors += 1
    return survivors


@step
def _breed(run: Population, parents: int, start: int, stop: int) -> None:
    """Fill rows with children of parents drawn with replacement. An odd count spills into the next row."""
    points, lower, upper = run.points, run.box[0], run.box[1]
    for pair in range(start, stop, 2):
        for child in (pair, pair + 1):
            parent = points[run.members[randint(run.state, parents)]]
            for variable in range(len(parent)):
                points[child, variable] = parent[variable]
        sbx(run.state, points[pair], points[pair + 1], DISTRIBUTION_INDEX)
        for child in (pair, pair + 1):
            clip(points[child], lower, upper)
            polynomial_mutation(
                run.state, points[child], lower, upper, 1 / points.shape[1], DISTRIBUTION_INDEX
            )
    for child in range(start, stop):
        run.members[parents + child - start] = child


@kernel(allocates=False)
def _next_generation(fields: tuple, size: int, start: int, stop: int, penalty: float, rescale: bool) -> int:
    run = Population(*fields)
    if penalty >= 0:
        size = _select(run, size, penalty)
    if rescale:
        _find_corners(run, size)
        _rescale_vectors(run)
    _breed(run, size, start, stop)
    return size + stop - start


class Rvea(NamedTuple):
    """The settings of the search."""

    population: int
    evaluations: int
    alpha: float
    box: tuple[Floats | float, Floats | float] = (0.0, 1.0)  # the part of the unit box that is searched

    def explore(
        self, predict: Callable[[Floats], Floats], points: Floats, values: Floats, objectives: int, seed: int
    ) -> tuple[Floats, Floats]:
        """Evolve from the given points. Returns every child, with its predicted values."""
        known, end = len(points), len(points) + self.evaluations
        run = self._start(points, values, objectives, seed)
        fields, size, penalty = tuple(run), known, -1.0  # All the starting points may be parents.
        period = math.ceil(self.evaluations / self.population / RESCALINGS)
        for generation, start in enumerate(range(known, end, self.population)):
            stop = min(start + self.population, end)
            size = _next_generation(fields, size, start, stop, penalty, generation % period == 0 < generation)
            run.values[start:stop] = predict(run.points[start:stop])
            penalty = ((stop - known) / self.evaluations) ** self.alpha
        return run.points[known:end], run.values[known:end]

    def _start(self, points: Floats, values: Floats, objectives: int, seed: int) -> Population:
        known, variables = points.shape
        weights = even_weights(self.population, objectives)
        run = Population(
            points=np.empty((known + self.evaluations + 1, variables)),
            values=np.empty((known + self.evaluations, values.shape[1])),
            members=np.arange(known + 2 * self.population),
            directions=np.array([weights, weights / np.linalg.norm(weights, axis=1, keepdims=True)]),
            notes=np.full((4, self.population), -1.0),
            shifted=np.zeros((objectives + 2, DOUBLES)),
            box=np.zeros((4, max(variables, objectives))),
            state=new_state(seed),
        )
        run.points[:known], run.values[:known] = points, values
        run.box[0, :variables], run.box[1, :variables] = self.box
        return run
