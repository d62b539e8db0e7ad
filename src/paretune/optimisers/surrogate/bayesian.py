"""The search that evaluates where the hypervolume is expected to grow most."""

from collections.abc import Iterator
from dataclasses import dataclass

import moocore
import numpy as np

from paretune.core.arrays import Floats
from paretune.optimisers.surrogate.candidates import best_first, first_pool
from paretune.optimisers.surrogate.improvement import SCORES, Undominated
from paretune.optimisers.surrogate.models import Data, Modeller, Models
from paretune.optimisers.surrogate.search import SurrogateSearch, _box_around
from paretune.surrogates import standing
from paretune.surrogates.gaussian.knobs import K


def nondominated(values):
    return values[moocore.is_nondominated(values)] if len(values) > 1 else values


@dataclass(kw_only=True)
class BayesianSearch(SurrogateSearch):
    modeller: Modeller

    def _cycle(self, rng: np.random.Generator) -> Iterator[Floats]:
        archive = self.archive
        data, models = self.modeller.fit(archive.told())
        rank = data.ranks()
        feasible = data.violation <= 0
        values = models.medians(data.points) if self.modeller.noisy else data.objectives
        front = nondominated(values[feasible])
        elite = data.points[standing.best_first(rank)[: max((rank == rank.min()).sum(), K("elite", 8))]]
        d = elite.shape[1]
        box = np.zeros(d), np.ones(d)
        if K("trust", 1) and len(rank) >= K("trustn", 32) and d > 8:
            box = _box_around(data.points[rank == rank.min()], data.points[standing.best_first(rank)[:K("trustn", 32)]])
        waiting = list(archive.normalise(np.reshape(self.pending, (-1, d))))
        while True:
            for point in waiting:
                if models.log_feasibility(point[None])[0] > np.log(0.3):
                    front = nondominated(np.vstack([front, models.medians(point[None])]))
                for output in (*models.objectives, *models.constraints):
                    output.believe(point)
            pool = archive.snap(first_pool(elite, box, rng).clip(*box))
            likely = pool[models.log_feasibility(pool) > np.log(0.5)]
            outlook = front
            if K("outlook", 1):
                outlook = nondominated(np.vstack([front, np.column_stack([o.quantiles(likely, np.array([K("pess", 0.0)]))[0] for o in models.objectives])]))
            if len(outlook) < 2:
                outlook = values
            span = np.ptp(outlook, axis=0)
            span = np.where(span > 0, span, np.where(np.ptp(values, axis=0) > 0, np.ptp(values, axis=0), 1))
            margin = K("margin", 0.15) if archive.claims % K("every", 4) else K("far", 1.0)
            reference = outlook.max(axis=0) + margin * span
            undominated = Undominated(front / span, reference / span)
            scores = SCORES * K("explore", 1.0)

            def score(points):
                if not len(front):
                    return models.log_feasibility(points)
                quantiles = np.array([o.quantiles(points, scores) / s for o, s in zip(models.objectives, span)])
                if K("clip", 1):
                    quantiles = np.maximum(quantiles, (outlook.min(axis=0) / span - K("clip", 1))[:, None, None])
                doubt = (quantiles[:, -1] - quantiles[:, 0]).sum(axis=0)
                return np.log(undominated.expected_improvement(quantiles) + 1e-12 * doubt / (1 + doubt) + 1e-300) + models.log_feasibility(points)

            for point in best_first(score, archive.snap, pool, box, rng):
                if archive.is_free(archive.to_points(point)):
                    break
            else:
                return
            yield point
            waiting = [point]
