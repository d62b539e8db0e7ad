"""An external archive: the best of all that a run evaluates, whatever became of it in the population."""

from paretune.core.arrays import Floats
from paretune.kernels.rng import new_state
from paretune.operators.population import new_population
from paretune.operators.survival import Survival
from paretune.operators.survivals.ranking import by_rank


class Archive:
    """At most `size` feasible rows that don't dominate each other.

    `rows` is an empty table of individuals, with room for them and for a batch of newcomers.
    """

    def __init__(self, rows: Floats, violation_at: int, objectives: int, size: int, rule: Survival) -> None:
        self._population, self._size, self._count = new_population(rows, violation_at, objectives), size, 0
        self._pool = rule.judge(self._population, size, new_state(0)).pool._replace(keeps_dominated=False)

    def add(self, rows: Floats) -> None:
        population, count = self._population, self._count + len(rows)
        population.rows[population.members[self._count : count]] = rows
        self._count = by_rank(population, self._pool, count, self._size, 1.0, 0.0)

    def rows(self) -> Floats:
        return self._population.rows[self._population.members[: self._count]]
