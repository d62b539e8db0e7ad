"""Races configurations that a model of their games proposes. docs/tuners.md explains and measures it."""

import math
from collections.abc import Iterator
from typing import Annotated, ClassVar

import numpy as np
from threadpoolctl import ThreadpoolController

from paretune.core.settings import key
from paretune.rating.games import rating_against_newcomers
from paretune.tuning.racing.cube import Cube
from paretune.tuning.racing.entrants import Entrants
from paretune.tuning.racing.evidence import Evidence, weigh
from paretune.tuning.racing.model import Observations, StrengthModel
from paretune.tuning.racing.proposals import Proposer, contenders, safest
from paretune.tuning.racing.schedule import Schedule
from paretune.tuning.racing.warm import WarmCube
from paretune.tuning.search import Request, TuningSearch
from paretune.tuning.tuners.tuner import Plan, Tuner

_REFIT_AFTER_GROWTH = 1.4
_FURTHER_TURNS = 2  # of each configuration that the user gave, so that one unlucky run does not end it
_RUNS_OUT_PER_WORKER = 2.5  # Results are used in order, so a slow run holds up those behind it.
# With these, steps and candidates grow only with the logarithm of the runs, and the model stays cheap.
_LEAST_STEP, _STEP_GROWTH, _RUNS_PER_EXTRA_TURN = 4, 0.04, 250
_STEPS_OUT = 2


def _step(spent: int) -> int:
    """The runs that come back between two looks at the evidence."""
    return max(_LEAST_STEP, int(_STEP_GROWTH * spent))


class Race(Tuner):
    """Races configurations that a model of their games proposes. It needs the fewest runs."""

    reference_growth: ClassVar[float] = 0.25

    batch: Annotated[
        int, key("workers to keep busy; fixed, so that results don't depend on `workers`", ge=1, le=1000)
    ] = 3

    def runs_at_once(self, spent: int, problems: int) -> int:
        return max(math.ceil(_RUNS_OUT_PER_WORKER * self.batch), _STEPS_OUT * _step(spent))

    def plan(self, budget: int | None, problems: int, runs: int) -> Plan:
        """One search gets the whole budget, since a model gains from every run."""
        usual = super().plan(budget, problems, runs)
        return Plan.of_one_search(budget or usual.runs, problems, runs)

    def _record(self, search: TuningSearch, requests: list[Request], evidence: Evidence) -> None:
        players = list(dict.fromkeys(candidate for candidate, _ in requests))
        shares = evidence.shares[[player.number - 1 for player in players]]
        ratings = rating_against_newcomers(shares, search.games_per_meeting * self.population)
        search.record("race", players, shares, ratings)

    def _open(
        self, search: TuningSearch, cube: Cube, entrants: Entrants, schedule: Schedule
    ) -> list[Request]:
        """The runs that the first model needs. Those that keep the workers busy meanwhile go ahead."""
        size, (default, initial, _) = min(self.population, search.affordable()), search.head_start
        promising = cube.most_promising(size // 3) if isinstance(cube, WarmCube) else []
        known = {tuple(one.values()): one for one in [*initial, default, *promising] if one}
        panel = [entrants.enter(one, is_given=True) for one in list(known.values())[:size]]
        left = search.budget - len(opening := schedule.opening(panel + entrants.drawn(size - len(panel))))
        opening += schedule.turns((panel[: len(initial)] * _FURTHER_TURNS)[:left])
        idle = min(self.runs_at_once(0, len(search.scorers)), search.budget) - len(opening)
        search.ahead = schedule.turns(entrants.drawn(idle))
        return opening

    def search(self, search: TuningSearch) -> Iterator[list[Request]]:
        threads, histories = ThreadpoolController(), search.head_start.histories
        with threads.limit(limits=1):  # Sums must not depend on the number of cores.
            cube = WarmCube(search.space, histories) if histories else Cube(search.space)
            entrants, schedule = Entrants(search), Schedule(len(search.scorers), search.rng)
            requests = self._open(search, cube, entrants, schedule)
        proposer, logs, fitted_at = Proposer(cube, search.rng), None, 0
        while requests:
            yield requests
            evidence, points, out = weigh(search), np.array(entrants.points), search.ahead
            self._record(search, requests, evidence)
            with threads.limit(limits=1):
                tried = points[: len(evidence.runs)]
                seen = Observations.of(evidence, cube.columns(tried), cube.axes, promises=cube.promises)
                if logs is None or search.spent >= _REFIT_AFTER_GROWTH * fitted_at:
                    model, fitted_at = StrengthModel.fitted(seen, logs), search.spent
                else:
                    model = StrengthModel(seen, logs)
                logs, runs = model.logs, 1 + search.spent // _RUNS_PER_EXTRA_TURN
                search.lead(search.candidates[safest(model, among := contenders(model))])
                room = self.runs_at_once(search.spent, len(search.scorers)) - len(out)
                if (left := search.budget - search.spent - len(out)) and room > 0:
                    pending = points[[candidate.number - 1 for candidate, _ in out]]
                    proposed = proposer.points(model, among, tried, pending, -(-room // runs), runs)
                    # The budget only cuts the runs short, so a larger one repeats them and goes on.
                    turns = [entrants.at(point) for point in np.repeat(proposed, runs, axis=0)[:left]]
                    out = out + schedule.turns(turns, evidence.decisive)
            requests, search.ahead = out[: _step(search.spent)], out[_step(search.spent) :]
