"""The nearest-neighbour surrogate."""

from paretune.core.arrays import Floats
from paretune.surrogates.nearest import Neighbours
from paretune.surrogates.surrogate import Model, Surrogate


class NearestValue(Model):
    def fit(self, points: Floats, values: Floats) -> None:
        self.neighbours, self.values = Neighbours(points, 1), values

    def predict(self, points: Floats) -> Floats:
        return self.values.take(self.neighbours.of(points).ravel(), axis=0)


class Knn(Surrogate):
    """The values of the nearest archive point."""

    def model(self, seed: int) -> Model:
        return NearestValue()
