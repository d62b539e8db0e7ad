"""A Gaussian process for each output, which also says how sure it is."""

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.variables import Variables
from paretune.surrogates.standing import best_and_latest, ranks
from paretune.surrogates.surrogate import Model, Surrogate

MOST_POINTS = 100


class Medians(Model):
    """The processes as an ordinary surrogate, for the infills that need no more than a prediction."""

    def fit(self, points: Floats, values: Floats) -> None:
        # SciPy takes a second to import, which the other surrogates don't need.
        from paretune.surrogates.gaussian.inputs import Encoding
        from paretune.surrogates.gaussian.output import Output, choose_hyperparameters

        rows = best_and_latest(ranks(values, values.shape[1]), MOST_POINTS // 2, MOST_POINTS)
        points, plain = points[rows], [Encoding(Variables.box(0, 1, points.shape[1]), logarithmic=False)]
        self._outputs = [
            Output(choose_hyperparameters(plain, points, column, False), points, column, False, 0)
            for column in values[rows].T
        ]

    def predict(self, points: Floats) -> Floats:
        return np.column_stack([output.median(points) for output in self._outputs])


class GaussianProcess(Surrogate):
    """A Gaussian process for each objective and constraint, with a quadratic trend and a fitted scale."""

    infill = "expected_gain"

    def model(self, seed: int) -> Model:
        return Medians()
