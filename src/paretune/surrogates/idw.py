"""Inverse distance weighting."""

from paretune.surrogates.inverse_distance import InverseDistance
from paretune.surrogates.surrogate import Model, Surrogate


class Idw(Surrogate):
    """The mean of the archive's values, weighted by inverse distance."""

    def model(self, seed: int) -> Model:
        return InverseDistance(regress=False)
