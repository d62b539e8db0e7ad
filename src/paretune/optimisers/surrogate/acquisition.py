"""What an evaluation is worth: the hypervolume that it should add, times the chance that it counts."""

import moocore
import numpy as np

from paretune.core.arrays import Floats
from paretune.optimisers.surrogate.improvement import SCORES, Undominated
from paretune.optimisers.surrogate.models import Models

MOST_FRONT = 1000
BOLDNESS = 0.75  # the share of the doubt about an objective that counts
LIKELY = np.log(0.5)


def nondominated(values: Floats) -> Floats:
    return values[moocore.is_nondominated(values)] if len(values) > 1 else values


def frame(outlook: Floats, seen: Floats, limits: Floats, margin: float) -> tuple[Floats, Floats]:
    """The reference point, and the span of each objective.

    Args:
        outlook: The front as it is expected to become.
        seen: All values so far, for the span where the outlook has none.
        limits: The worst values of interest. They give way until some of the outlook is within them.
        margin: How far the reference lies beyond the outlook, in spans.
    """
    spans = np.ones(len(limits))
    for values in (seen, outlook):
        spans = np.where(np.ptp(values, axis=0) > 0, np.ptp(values, axis=0), spans)
    if (excess := ((outlook - limits) / spans).max(axis=1).min()) >= 0:
        limits = limits + (1.001 * excess + 0.01) * spans
    wanted = outlook[(outlook <= limits).all(axis=1)]
    spans = np.where(np.ptp(wanted, axis=0) > 0, np.ptp(wanted, axis=0), spans)
    return np.minimum(wanted.max(axis=0) + margin * spans, limits), spans


class Acquisition:
    """Scores points of the unit box by the logarithm of their worth.

    Args:
        models: Of the evaluations so far.
        front: The feasible, non-dominated values, with those expected of pending points.
        seen: All values so far.
        pool: Points whose predictions show how far the front may extend.
        limits: The worst values of interest.
        margin: As for `frame`.
    """

    def __init__(
        self, models: Models, front: Floats, seen: Floats, pool: Floats, limits: Floats, margin: float
    ) -> None:
        self._models, self._undominated = models, None
        if len(front):
            likely = pool[models.log_feasibility(pool) > LIKELY]
            outlook = nondominated(np.vstack([front, models.medians(likely)]))
            reference, self._spans = frame(outlook, seen, limits, margin)
            self._undominated = Undominated(front[-MOST_FRONT:] / self._spans, reference / self._spans)
            self._least = outlook.min(axis=0) / self._spans - 1  # Else a long tail would outweigh all else.

    def __call__(self, points: Floats) -> Floats:
        feasibility = self._models.log_feasibility(points)
        if self._undominated is None:
            return feasibility
        quantiles = np.array(
            [output.quantiles(points, BOLDNESS * SCORES) for output in self._models.objectives]
        )
        quantiles = np.maximum(quantiles / self._spans[:, None, None], self._least[:, None, None])
        # Where nothing is expected to improve, the most doubtful point wins.
        doubt = np.tanh((quantiles[:, -1] - quantiles[:, 0]).mean(axis=0))
        return (
            np.log(self._undominated.expected_improvement(quantiles) + 1e-12 * doubt + 1e-300) + feasibility
        )
