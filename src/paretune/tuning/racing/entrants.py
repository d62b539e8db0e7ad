"""A race's candidates, with their points."""

from paretune.core.arrays import Floats
from paretune.tuning.search import Candidate, TuningSearch
from paretune.tuning.spaces.space import Configuration


class Entrants:
    def __init__(self, search: TuningSearch) -> None:
        self._search = search
        self.points: list[Floats] = []
        self._known: dict[tuple, Candidate] = {}

    def enter(self, parameters: Configuration, *, is_given: bool = False) -> Candidate:
        candidate = self._search.enter(parameters, is_given=is_given)
        self.points.append(self._search.point_of(parameters))
        self._known.setdefault(tuple(parameters.values()), candidate)
        return candidate

    def drawn(self, count: int) -> list[Candidate]:
        space = self._search.space
        return [self.enter(space.decode(space.draw(self._search.rng))) for _ in range(count)]

    def at(self, point: Floats) -> Candidate:
        """The candidate with this configuration, which is entered if it is new."""
        parameters = self._search.space.decode(point)
        return self._known.get(tuple(parameters.values())) or self.enter(parameters)
