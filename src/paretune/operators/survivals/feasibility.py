"""Constraint handling: feasible candidates come first, and then those with less violation (Deb 2000)."""

from paretune.kernels.compiled import step
from paretune.kernels.rng import shuffle
from paretune.kernels.sorting import argsort
from paretune.operators.population import Population
from paretune.operators.survivals.pool import LISTED, Pool


@step
def put_feasible_first(population: Population, pool: Pool, count: int, tolerance: float) -> int:
    """List the feasible rows, and count them. The others go after their places in `members`, in order."""
    listed, feasible, first_other = pool.indices[LISTED], 0, count
    for row in population.members[:count]:
        is_feasible = population.rows[row, population.violation_at] <= tolerance
        first_other -= not is_feasible
        listed[feasible if is_feasible else first_other], feasible = row, feasible + is_feasible
    others = listed[feasible:count]
    shuffle(pool.state, others)  # Ties are broken at random.
    for item, row in enumerate(others):
        pool.sorter.keys[0, item] = population.fitness[row] = population.rows[row, population.violation_at]
    argsort(pool.sorter, len(others))
    for item in range(len(others)):
        population.members[feasible + item] = others[pool.sorter.places[1, item]]
    return feasible
