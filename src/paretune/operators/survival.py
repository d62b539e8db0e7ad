"""Who survives a generation."""

from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from paretune.core.arrays import Array
from paretune.core.errors import InputError
from paretune.core.settings import Settings, key
from paretune.core.weights import even_weights
from paretune.kernels.linking import UNLINKED, Link, link
from paretune.kernels.rng import new_state
from paretune.kernels.simd import DOUBLES, aligned, padded
from paretune.kernels.sorting import new_sorter
from paretune.operators.population import Population, population_of
from paretune.operators.survivals.angle_penalty import by_angle_penalty
from paretune.operators.survivals.crowding import thin_by_crowding, thin_by_pruning
from paretune.operators.survivals.hypervolume import thin_by_hypervolume
from paretune.operators.survivals.nearest import thin_by_nearest
from paretune.operators.survivals.niching import thin_by_niching
from paretune.operators.survivals.pool import FREE_INDICES, FREE_NUMBERS, Pool, forget
from paretune.operators.survivals.ranking import by_rank

_THINNINGS = {
    "crowding": thin_by_crowding,
    "pruning": thin_by_pruning,
    "nearest": thin_by_nearest,
    "directions": thin_by_niching,
    "hypervolume": thin_by_hypervolume,
}
Alpha = Annotated[float, key("how late in a run angles start to be penalised", gt=0)]
AngleWeight = Annotated[
    float | None, key("of the angle penalty; by default the number of objectives, but 1 for two", gt=0)
]
AdaptFreq = Annotated[float, key("share of the run between adaptations of the reference vectors", gt=0, le=1)]
ReferenceOffset = Annotated[
    float, key("how far the hypervolume's reference point lies past the nadir, in ranges", gt=0, le=1e6)
]


class Judge(NamedTuple):
    """A Survival in compiled form. The linked rule takes the arguments of `by_rank`."""

    pool: Pool
    rule: Link


class Survival(Settings):
    """How the next population is chosen from parents and children.

    Examples:
        >>> points = [[0, 9], [1, 8], [5, 5], [9, 0], [9, 9]]
        >>> Survival(survival="hypervolume").survivors(points, keep=3).tolist()
        [0, 2, 3]
    """

    survival: Annotated[
        Literal["crowding", "pruning", "nearest", "directions", "angle_penalty", "hypervolume"],
        key("crowding, pruning, nearest, directions, angle_penalty or hypervolume"),
    ] = "crowding"
    alpha: Alpha = 2.0
    angle_weight: AngleWeight = None
    adapt_freq: AdaptFreq = 0.1
    reference_offset: ReferenceOffset = 10.0

    def survivors(self, objectives: Any, keep: int, violations: Any = None, seed: int = 0) -> Array:
        """The row numbers of the survivors, in rising order.

        Args:
            objectives: A row per candidate, all to be minimised. A row with NaN has failed, and comes last.
            keep: How many survive. `angle_penalty` keeps at most one for each of so many reference vectors,
                and judges as at the end of a run.
            violations: Each candidate's total violation, which is 0 if it is feasible.
            seed: It breaks ties.
        """
        population = population_of(objectives, violations)
        if keep not in range(1, len(population.rows) + 1):
            raise InputError(f"keep={keep} must be from 1 to the {len(population.rows)} rows of objectives.")
        return np.sort(population.members[: self.apply(population, int(keep), new_state(seed))])

    def apply(self, population: Population, keep: int, state: Array) -> int:
        """Choose among all of a population's rows, as at the end of a run."""
        pool = self.judge(population, keep, state).pool
        return self._rule()(population, pool, len(population.rows), keep, 1.0, 0.0)

    def _rule(self) -> Any:
        return by_rank if self.survival in _THINNINGS else by_angle_penalty

    def judge(self, population: Population, keep: int, state: Array) -> Judge:
        objectives = population.objectives
        width = padded(max(len(population.rows), keep, objectives * DOUBLES)) + DOUBLES
        has_directions = self.survival in ("directions", "angle_penalty")
        even = even_weights(keep, objectives) if has_directions else np.empty((0, objectives))
        pool = Pool(
            points=aligned((objectives, width), np.float64),
            rows=np.zeros(width, np.uint32),
            kept=np.zeros(width, bool),
            sparsity=np.zeros(width),
            scaled=aligned((objectives, width), np.float64),
            numbers=aligned((FREE_NUMBERS + max(objectives, 4), width), np.float64),
            indices=np.zeros((FREE_INDICES + 2 * objectives, width), np.uint32),
            sorter=new_sorter(width),
            directions=np.array([even, even]),
            memory=np.empty((3 + objectives, objectives)),
            state=state,
            thin=UNLINKED,
            keeps_dominated=True,
            alpha=self.alpha,
            angle_weight=self.angle_weight or float(objectives if objectives > 2 else 1),
            adapt_freq=self.adapt_freq,
            reference_offset=self.reference_offset,
        )
        forget(pool)
        if self.survival in _THINNINGS:
            pool = pool._replace(thin=link(_THINNINGS[self.survival], pool, 0, 0, 0))
        return Judge(pool, link(self._rule(), population, pool, 0, 0, 0.0, 0.0))
