"""Inverse distance weighting with regression."""

from paretune.surrogates.inverse_distance import InverseDistance
from paretune.surrogates.surrogate import Model, Surrogate


class Idwr(Surrogate):
    """The intercept of the regression of values on distance, weighted by inverse distance."""

    def model(self, seed: int) -> Model:
        return InverseDistance(regress=True)
