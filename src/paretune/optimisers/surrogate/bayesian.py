"""The search that evaluates where Gaussian processes expect the hypervolume to grow most."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import moocore
import numpy as np

from paretune.core.arrays import Floats
from paretune.core.front import Evaluation
from paretune.operators.sampling import latin_hypercube
from paretune.optimisers.surrogate.acquisition import LIKELY, Acquisition, nondominated
from paretune.optimisers.surrogate.candidates import Box, by_falling_score, first_pool
from paretune.optimisers.surrogate.models import Data, Modeller, Models, measured, unit_free
from paretune.optimisers.surrogate.search import SurrogateSearch, box_around
from paretune.surrogates.standing import best_first

MOST_BELIEVED = 128  # pending points and those of a batch; further ones are drawn near the front
MOST_FAILURES_BELIEVED = 32
FEWEST_ELITE = 8
MOST_VARIABLES_UNFENCED = 8  # With more, the search keeps near the front,
FENCING_POINTS = 32  # within a reach that so many best points give.
MARGIN, WIDE_MARGIN, WIDE_EVERY = 0.1, 0.5, 6  # A wide margin favours the front's ends.


@dataclass(kw_only=True)
class BayesianSearch(SurrogateSearch):
    """Each point of a batch is chosen as if the predictions of all points before it had come true."""

    modeller: Modeller
    limits: Floats  # the worst value of interest in each objective
    hypercube_size: int  # A small budget cuts it short, and a large batch adds to it.
    _considered: tuple[Floats, Models, Floats] | None = None

    has_pure_population = True

    def last_sample(self) -> tuple[Floats, Floats] | None:
        if self._considered is None:
            return None
        points, models, units = self._considered
        return points, models.medians(points) * units

    def estimates(self) -> Floats:
        """The objectives of every evaluation. For noisy ones, they are the models'."""
        told = self.archive.told()
        if not self.modeller.noisy or len(self.archive) < 2:
            return told.F
        data, models = self.modeller.fit(told)
        return np.where(measured(told)[:, None], models.medians(told.X) * data.units, told.F)

    def returns_all(self) -> bool:
        return not self.modeller.noisy

    def population(self) -> Evaluation:
        """Of noisy evaluations, only those that the models put on the front."""
        good = self.archive.successes()
        if self.returns_all() or len(feasible := np.flatnonzero(good.violation <= 0)) < 2:
            return good
        estimates = self.estimates()[self.archive.told().succeeded]
        return good.rows(feasible[moocore.is_nondominated(estimates[feasible])])

    def _initial_design(self) -> Iterator[Floats]:
        """Further hypercubes follow, for a first batch that is larger."""
        size, variables = self.hypercube_size, len(self.archive.variables)
        repeats = range(self.archive.claims // size + MOST_BELIEVED)
        return chain.from_iterable(latin_hypercube(size, variables, self.seed + 2**32 * at) for at in repeats)

    def _cycle(self, rng: np.random.Generator) -> Iterator[Floats]:
        archive = self.archive
        data, models = self.modeller.fit(archive.told())
        seen = models.medians(data.points) if self.modeller.noisy else data.objectives
        front, limits = nondominated(seen[data.violation <= 0]), unit_free(self.limits, data.units)
        elite, box = _neighbourhood(data)
        for output in models.objectives:  # Else the doubt about a place that fails would draw us back to it.
            for point in data.failed[-MOST_FAILURES_BELIEVED:]:
                output.believe(point)
        pending = archive.normalise(np.reshape(self.pending, (-1, elite.shape[1])))[-MOST_BELIEVED + 1 :]
        for point in pending:
            front = _believe(models, front, point)
        for _ in range(MOST_BELIEVED - len(pending)):
            pool = archive.snap(first_pool(elite, box, rng))
            margin = MARGIN if archive.claims % WIDE_EVERY else WIDE_MARGIN
            worth = Acquisition(models, front, seen, pool, limits, margin)
            ranked = by_falling_score(worth, archive.snap, pool, box, rng)
            self._considered = ranked, models, data.units
            if (point := next(filter(archive.is_free, ranked), None)) is None:
                return
            yield point
            front = _believe(models, front, point)
        for _ in range(MOST_BELIEVED):
            yield from rng.permutation(first_pool(elite, box, rng))


def _believe(models: Models, front: Floats, point: Floats) -> Floats:
    """Have the models take their own prediction for a value. Gives the front that would follow."""
    if models.log_feasibility(point[None])[0] > LIKELY:
        front = nondominated(np.vstack([front, models.medians(point[None])]))
    for output in (*models.objectives, *models.constraints):
        output.believe(point)
    return front


def _neighbourhood(data: Data) -> tuple[Floats, Box]:
    """The best points, and the part of the unit box to search."""
    rank, variables = data.ranks(), data.points.shape[1]
    ordered, on_front = data.points[best_first(rank)], (rank == rank.min()).sum()
    box = np.zeros(variables), np.ones(variables)
    if variables > MOST_VARIABLES_UNFENCED and len(ordered) >= FENCING_POINTS:
        box = box_around(ordered[:on_front], ordered[:FENCING_POINTS])
    return ordered[: max(on_front, FEWEST_ELITE)], box
