"""Survival by angle-penalised distance, as in RVEA (Cheng, Jin, Olhofer and Sendhoff 2016)."""

import math

from numba import uint64

from paretune.kernels.compiled import kernel, step
from paretune.operators.population import BEST_FITNESS, LARGEST, Population
from paretune.operators.survivals.association import (
    EVEN,
    IN_USE,
    NEAREST,
    PROJECTION,
    SQUARED_LENGTH,
    associate,
)
from paretune.operators.survivals.feasibility import put_feasible_first
from paretune.operators.survivals.pool import FREE_INDICES, FREE_NUMBERS, LISTED, Pool

_GAPS, _DISTANCES = 3, FREE_NUMBERS  # rows of `numbers`, by vector
_IDEAL, _EXTENTS, _NOTES = range(3)  # rows of `memory`
_ADAPTATIONS, _HAS_NO_GAPS = range(2)  # the notes
_NOBODY = 2**32 - 1


@step
def _shift(population: Population, pool: Pool, count: int) -> None:
    """Put the listed rows' objectives in `scaled`, less the best that was ever feasible."""
    for objective in range(population.objectives):
        column, values, low = (
            uint64(population.violation_at + 1 + objective),
            pool.scaled[objective],
            math.inf,
        )
        for member in range(count):
            values[member] = max(
                min(population.rows[pool.indices[LISTED, member], column], LARGEST), -LARGEST
            )
            low = min(low, values[member])
        low = pool.memory[_IDEAL, objective] = min(low, pool.memory[_IDEAL, objective])
        for member in range(count):
            values[member] -= low


@step
def _adapt_vectors(pool: Pool, count: int) -> None:
    """Stretch the even vectors by the survivors' ranges, unless one of those is empty."""
    extents, objectives = pool.memory[_EXTENTS], len(pool.scaled)
    for objective in range(objectives):
        low, high = math.inf, 0.0
        for member in range(count):
            if pool.kept[member]:
                low, high = (
                    min(low, pool.scaled[objective, member]),
                    max(high, pool.scaled[objective, member]),
                )
        extents[objective] = high - low
        if not high > low:
            return
    for vector in range(pool.directions.shape[1]):
        stretched, length = pool.directions[IN_USE, vector], 0.0
        for objective in range(objectives):
            stretched[objective] = pool.directions[EVEN, vector, objective] * extents[objective]
            length = math.hypot(length, stretched[objective])
        for objective in range(objectives):
            stretched[objective] /= length
    pool.memory[_NOTES, _HAS_NO_GAPS] = 1.0


@step
def _measure_gaps(pool: Pool) -> None:
    """γ: the angle from each vector to the nearest other one."""
    units, pool.memory[_NOTES, _HAS_NO_GAPS] = pool.directions[IN_USE], 0.0
    for vector in range(len(units)):
        cosine = 0.0
        for other in range(len(units)):
            product = 0.0
            for objective in range(units.shape[1]):
                product += units[vector, objective] * units[other, objective]
            cosine = max(cosine, product * (other != vector))
        pool.numbers[_GAPS, vector] = max(math.acos(min(cosine, 1.0)), 1e-12)


@step
def _compete(pool: Pool, member: int, penalty: float) -> None:
    """Give a member its vector if it has a lower angle-penalised distance than the holder."""
    numbers, holders = pool.numbers, pool.indices[FREE_INDICES]
    vector, distance = uint64(numbers[NEAREST, member]), math.sqrt(numbers[SQUARED_LENGTH, member])
    if penalty > 0 and distance > 0:
        angle = math.acos(min(numbers[PROJECTION, member] / distance, 1.0))
        distance *= 1 + penalty * angle / numbers[_GAPS, vector]
    if holders[vector] == _NOBODY or distance < numbers[_DISTANCES, vector]:
        numbers[_DISTANCES, vector], holders[vector] = distance, member


@step
def _choose(population: Population, pool: Pool, count: int, progress: float) -> None:
    """Mark as kept one of the listed rows for each vector that has any."""
    _shift(population, pool, count)
    associate(pool, count)
    penalty = pool.angle_weight * progress**pool.alpha
    if penalty > 0 and pool.memory[_NOTES, _HAS_NO_GAPS]:
        _measure_gaps(pool)
    holders = pool.indices[FREE_INDICES, : pool.directions.shape[1]]
    for vector in range(len(holders)):
        holders[vector] = _NOBODY
    for member in range(count):
        pool.kept[member] = False
        _compete(pool, member, penalty)
    for holder in holders:
        if holder != _NOBODY:
            pool.kept[holder] = True
    due, made = math.floor(progress / pool.adapt_freq), pool.memory[_NOTES, _ADAPTATIONS]
    if due > (0.0 if made == math.inf else made):
        pool.memory[_NOTES, _ADAPTATIONS] = due
        _adapt_vectors(pool, count)


@kernel(allocates=False)
def by_angle_penalty(
    population: Population, pool: Pool, count: int, keep: int, progress: float, tolerance: float
) -> int:
    """The least violating members fill the places of empty vectors. Before any progress, all are kept."""
    feasible, members = put_feasible_first(population, pool, count, tolerance), population.members
    if progress > 0:
        _choose(population, pool, feasible, progress)
    survivors, dropped, others = 0, count, count - feasible
    for member in range(feasible):
        survivors += progress == 0 or pool.kept[member]
    for place in range(others):
        members[survivors + place] = members[feasible + place]
    size = survivors
    for member, row in enumerate(pool.indices[LISTED, :feasible]):
        survives = progress == 0 or pool.kept[member]
        survivors, dropped = survivors - survives, dropped - (not survives)
        members[survivors if survives else dropped], population.fitness[row] = row, BEST_FITNESS
    last, is_empty = size + others if progress == 0 else min(size + others, keep), size == 0
    while size < last and (is_empty or population.fitness[members[size]] < math.inf):
        size += 1
    return size
