"""Races configurations that a model of their games proposes. docs/tuners.md explains and measures it."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

import numpy as np
from threadpoolctl import ThreadpoolController

from paretune.core.arrays import Floats
from paretune.core.settings import key
from paretune.rating.games import rating_against_newcomers
from paretune.tuning.racing.cube import Cube
from paretune.tuning.racing.evidence import Evidence, weigh
from paretune.tuning.racing.model import Observations, StrengthModel
from paretune.tuning.racing.proposals import contenders, propose, safest
from paretune.tuning.search import Candidate, Request, TuningSearch
from paretune.tuning.tuners.tuner import Plan, Tuner

_OPENING_RUNS = 5  # at least, on each problem
_REFIT_AFTER_GROWTH = 1.3
_LEAST_ATTENTION = 0.1  # for a problem of draws, since better configurations may yet differ on it
# With these, batches and candidates grow only with the logarithm of the runs, and the model stays cheap.
_BATCH_GROWTH, _RUNS_PER_EXTRA_TURN = 0.04, 250


class _Entrants:
    """A search's candidates with their points."""

    def __init__(self, search: TuningSearch) -> None:
        self._search = search
        self.points: list[Floats] = []
        self._known: dict[tuple, Candidate] = {}

    def enter(self, point: Floats) -> Candidate:
        candidate = self._search.enter(self._search.space.decode(point))
        exact = self._search.space.encode(candidate.parameters)
        self.points.append(np.where(np.isnan(exact), point, exact))
        self._known.setdefault(tuple(candidate.parameters.values()), candidate)
        return candidate

    def at(self, point: Floats) -> Candidate:
        """The candidate with this configuration, which is entered if it is new."""
        return self._known.get(tuple(self._search.space.decode(point).values())) or self.enter(point)


def _opening(panel: list[Candidate], problems: int) -> list[Request]:
    """Just enough runs for every candidate to play, and for every problem to have games."""
    each = min(len(panel), max(_OPENING_RUNS, -(-len(panel) // problems)))
    return [(panel[turn % len(panel)], turn // each) for turn in range(each * problems)]


def _with_problems(turns: list[Candidate], evidence: Evidence, rng: np.random.Generator) -> list[Request]:
    """Give each turn the problem that its candidate, and then the whole search, has neglected most."""
    attention, totals = np.maximum(evidence.decisive, _LEAST_ATTENTION), evidence.runs.sum(axis=0)
    own = {candidate: np.array([len(runs) for runs in candidate.played]) for candidate in turns}
    requests = []
    for candidate in turns:
        owed = attention / attention.sum() * (totals.sum() + 1) - totals
        problem = int((owed - len(turns) * own[candidate] / attention + rng.random(len(owed))).argmax())
        own[candidate][problem] += 1
        totals[problem] += 1
        requests.append((candidate, problem))
    return requests


class Race(Tuner):
    """Races configurations that a model of their games proposes. It needs the fewest runs."""

    reference_growth: ClassVar[float] = 0.25

    batch: Annotated[
        int,
        key(
            "least runs asked for at once; fixed, so that results don't depend on the workers", ge=4, le=1000
        ),
    ] = 8

    def plan(self, budget: int | None, problems: int, runs: int) -> Plan:
        """One search gets the whole budget, since a model gains from every run."""
        usual = super().plan(budget, problems, runs)
        return Plan.of_one_search(budget or usual.runs, problems, runs)

    def _record(self, search: TuningSearch, requests: list[Request], evidence: Evidence) -> None:
        players = list(dict.fromkeys(candidate for candidate, _ in requests))
        shares = evidence.shares[[player.number - 1 for player in players]]
        ratings = rating_against_newcomers(shares, search.games_per_meeting * self.population)
        search.record("race", players, shares, ratings)

    def search(self, search: TuningSearch) -> Iterator[list[Request]]:
        cube, entrants, rng = Cube(search.space), _Entrants(search), search.rng
        threads = ThreadpoolController()
        panel = [
            entrants.enter(search.space.draw(rng)) for _ in range(min(self.population, search.affordable()))
        ]
        requests, logs, fitted_at = _opening(panel, len(search.scorers)), None, 0
        while requests:
            yield requests
            evidence, points = weigh(search), np.array(entrants.points)
            self._record(search, requests, evidence)
            with threads.limit(limits=1):  # Sums must not depend on the number of cores.
                seen = Observations.of(evidence, cube.columns(points), cube.axes)
                if logs is None or search.spent >= _REFIT_AFTER_GROWTH * fitted_at:
                    model, fitted_at = StrengthModel.fitted(seen, logs), search.spent
                else:
                    model = StrengthModel(seen, logs)
                logs, among = model.logs, contenders(model)
                search.lead(search.candidates[safest(model, among)])
                runs = 1 + search.spent // _RUNS_PER_EXTRA_TURN
                count = -(-max(self.batch, int(_BATCH_GROWTH * search.spent)) // runs)
                proposed = propose(model, cube, points, among, count, runs, rng)
            # The budget only cuts the last batch short, so a larger one repeats these runs and goes on.
            affordable = np.repeat(proposed, runs, axis=0)[: search.budget - search.spent]
            requests = _with_problems([entrants.at(point) for point in affordable], evidence, rng)
