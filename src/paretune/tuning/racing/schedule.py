"""Which problem each of a race's runs is on."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from paretune.core.arrays import Floats
from paretune.tuning.search import Candidate, Request

_OPENING_RUNS = 5  # at least, on each problem
_LEAST_ATTENTION = 0.1  # for a problem of draws, since better configurations may yet differ on it
_RUNS_OWED_FOR_A_REPEAT = 8  # A candidate repeats a problem only if the search owes that so many more runs.


class Schedule:
    """It counts the runs that were asked for, whether or not they are back."""

    def __init__(self, problems: int, rng: np.random.Generator) -> None:
        self._rng, self._totals = rng, np.zeros(problems, int)
        self._asked: Counter[Request] = Counter()

    def _ask(self, candidate: Candidate, problem: int) -> Request:
        self._asked[candidate, problem] += 1
        self._totals[problem] += 1
        return candidate, problem

    def opening(self, panel: Sequence[Candidate]) -> list[Request]:
        """Just enough runs for every candidate to play, and for every problem to have games."""
        problems = len(self._totals)
        each = min(len(panel), max(_OPENING_RUNS, -(-len(panel) // problems)))
        return [self._ask(panel[turn % len(panel)], turn // each) for turn in range(each * problems)]

    def turns(self, candidates: Sequence[Candidate], decisive: Floats | float = 1) -> list[Request]:
        """Give each the problem that it, and then the whole search, has neglected most.

        `decisive` is the share of each problem's games that are no draws.
        """
        totals, requests = self._totals, []
        attention = np.maximum(decisive, np.full(len(totals), _LEAST_ATTENTION))
        for candidate in candidates:
            owed = attention / attention.sum() * (totals.sum() + 1) - totals
            own = np.array([self._asked[candidate, problem] for problem in range(len(totals))])
            claims = owed - _RUNS_OWED_FOR_A_REPEAT * own / attention + self._rng.random(len(totals))
            requests.append(self._ask(candidate, int(claims.argmax())))
        return requests
