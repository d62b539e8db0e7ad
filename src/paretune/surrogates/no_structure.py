"""The control: a surrogate that knows nothing about where points lie."""

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import kernel
from paretune.kernels.rng import new_state, randint
from paretune.surrogates.surrogate import Model, Surrogate


@kernel(allocates=False)
def _draw_rows(state: Array, values: Floats, drawn: Floats) -> None:
    for row in range(len(drawn)):
        source = randint(state, len(values))
        for column in range(values.shape[1]):
            drawn[row, column] = values[source, column]


class RandomRows(Model):
    def __init__(self, seed: int) -> None:
        self.seed = seed

    def fit(self, points: Floats, values: Floats) -> None:
        self.values, self.state = values, new_state(self.seed + len(points))

    def predict(self, points: Floats) -> Floats:
        drawn = np.empty((len(points), self.values.shape[1]))
        _draw_rows(self.state, self.values, drawn)
        return drawn


class NoStructure(Surrogate):
    """The values of a random archive point: the control."""

    def model(self, seed: int) -> Model:
        return RandomRows(seed)
