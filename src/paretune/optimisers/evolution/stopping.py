"""Who would survive if the budget ended in the middle of a generation."""

import numpy as np

from paretune.core.arrays import Floats
from paretune.kernels.compiled import kernel
from paretune.kernels.linking import Link, call
from paretune.operators.population import Population
from paretune.operators.survivals.pool import Pool
from paretune.optimisers.evolution.generations import Generations


@kernel(allocates=False)
def _survive_last(rule: Link, population: Population, pool: Pool, count: int, keep: int) -> int:
    return call(rule, (population, pool, count, keep, 1.0, 0.0))


def survivors_up_to(run: Generations, last_row: int, is_first_population: bool) -> Floats:
    """The rows of the survivors among the members up to this one. The run is left as it was."""
    population, (pool, rule) = run.population, run.judge
    count = population.members.tolist().index(last_row) + 1
    if is_first_population:
        return population.rows[population.members[:count]]
    # A rule works in place, and some carry their scratch from one generation to the next.
    changed = [population.members, population.fitness, *pool, *pool.sorter]
    before = [(array, array.copy()) for array in changed if isinstance(array, np.ndarray)]
    survivors = population.rows[population.members[: _survive_last(rule, population, pool, count, run.keep)]]
    for array, content in before:
        array[...] = content
    return survivors
