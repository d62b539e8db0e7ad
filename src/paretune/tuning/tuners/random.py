"""Random search. Each new population meets the best so far in a tournament."""

from collections.abc import Iterator

import numpy as np

from paretune.tuning.search import Candidate, Request, TuningSearch
from paretune.tuning.tuners.tuner import Tuner


class RandomSearch(Tuner):
    """Random search."""

    def search(self, search: TuningSearch) -> Iterator[list[Request]]:
        best: list[Candidate] = []
        while count := min(self.population, search.affordable()):
            drawn = search.enter_random(count) if best else search.enter_first(count)
            yield search.once_everywhere(drawn)
            players = best + drawn
            order = np.argsort(-search.tournament("population", players), kind="stable")
            best = [players[at] for at in order[: self.population]]
            search.lead(best[0])
