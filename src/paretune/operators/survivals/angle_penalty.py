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
from paretune.operators.survivals.pool import FREE_INDICES, FREE_NUMBERS, Pool

_GAPS, _VIOLATIONS, _DISTANCES = 3, FREE_NUMBERS, FREE_NUMBERS + 1  # rows of `numbers`, by vector
_EXTENTS, _NOTES = range(2)  # rows of `memory`
_ADAPTATIONS, _HAS_NO_GAPS = range(2)  # the notes
_NOBODY = 2**32 - 1


@step
def _shift(population: Population, pool: Pool, count: int) -> None:
    """Put the listed rows' objectives in `scaled`, less the best of each."""
    for objective in range(population.objectives):
        column, values, low = (
            uint64(population.violation_at + 1 + objective),
            pool.scaled[objective],
            math.inf,
        )
        for member in range(count):
            values[member] = max(min(population.rows[pool.rows[member], column], LARGEST), -LARGEST)
            low = min(low, values[member])
        if pool.reference_offset != 3:
            low = pool.memory[2, objective] = min(low, pool.memory[2, objective])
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
def _compete(pool: Pool, member: int, violation: float, penalty: float) -> None:
    """Give a member its vector if it has less violation, or else a lower angle-penalised distance."""
    numbers, holders = pool.numbers, pool.indices[FREE_INDICES]
    vector, distance = uint64(numbers[NEAREST, member]), math.sqrt(numbers[SQUARED_LENGTH, member])
    if penalty > 0 and distance > 0:
        angle = math.acos(min(numbers[PROJECTION, member] / distance, 1.0))
        distance *= 1 + penalty * angle / numbers[_GAPS, vector]
    held = numbers[_VIOLATIONS, vector]
    if violation < held or (violation == held and distance < numbers[_DISTANCES, vector]):
        numbers[_VIOLATIONS, vector], numbers[_DISTANCES, vector], holders[vector] = (
            violation,
            distance,
            member,
        )


@kernel(allocates=False)
def by_angle_penalty(
    population: Population, pool: Pool, count: int, keep: int, progress: float, tolerance: float
) -> int:
    """Keep one member for each occupied vector. Before the search has made progress, keep all."""
    members, fitness, succeeded, failed = population.members, population.fitness, 0, count
    for row in members[:count]:
        violation = population.rows[row, population.violation_at]
        fitness[row], has_failed = violation if violation > tolerance else BEST_FITNESS, violation == math.inf
        failed -= has_failed
        pool.rows[failed if has_failed else succeeded], succeeded = row, succeeded + (not has_failed)
    if progress == 0 or not succeeded:
        for member in range(count):
            members[member] = pool.rows[member]
        return succeeded if succeeded else min(keep, count)
    _shift(population, pool, succeeded)
    associate(pool, succeeded)
    penalty, holders = (population.objectives if population.objectives > 2 or pool.reference_offset==2 else 1) * progress**pool.alpha, pool.indices[FREE_INDICES, :keep]
    if penalty > 0 and pool.memory[_NOTES, _HAS_NO_GAPS]:
        _measure_gaps(pool)
    for vector in range(keep):
        pool.numbers[_VIOLATIONS, vector], holders[vector] = math.inf, _NOBODY
    for member in range(count):
        pool.kept[member] = False
    for member in range(succeeded):
        _compete(pool, member, fitness[pool.rows[member]], penalty)
    survivors = 0
    for holder in holders:
        if holder != _NOBODY:
            members[survivors], pool.kept[holder], survivors = pool.rows[holder], True, survivors + 1
    dropped = survivors
    for member in range(count):
        if not pool.kept[member]:
            members[dropped], dropped = pool.rows[member], dropped + 1
    due, made = math.floor(progress / pool.adapt_freq), pool.memory[_NOTES, _ADAPTATIONS]
    if due > (0.0 if made == math.inf else made):
        pool.memory[_NOTES, _ADAPTATIONS] = due
        _adapt_vectors(pool, succeeded)
    return survivors
