"""A whole tuning: the repetitions in step with each other, and then the choice among their winners."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from paretune.core.digests import derive_seed
from paretune.core.errors import JobError
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.external import user_code
from paretune.optimisers.optimiser import Optimiser
from paretune.rating.contest import Contest
from paretune.rating.referee import Referee, contest_runs
from paretune.runs.optimiser_runs import Player, Run
from paretune.runs.runner import OutOfTimeError
from paretune.tuning.head_start import HeadStart
from paretune.tuning.search import Request, TuningSearch
from paretune.tuning.spaces.space import Configuration, Space
from paretune.tuning.tuners.tuner import Plan, Tuner


@dataclass
class Target:
    """What is tuned."""

    optimiser: Optimiser
    space: Space
    evaluations: int
    head_start: HeadStart = field(default_factory=HeadStart)
    _identities: dict[int, tuple[str, Any]] = field(default_factory=dict, init=False)

    @cached_property
    def _version(self) -> str:
        return self.optimiser.version()

    def _identity(self, code: Any) -> str:
        """Of a user's object among the settings, which every candidate shares."""
        if id(code) not in self._identities:
            self._identities[id(code)] = user_code.identity(code), code
        return self._identities[id(code)][0]

    def player(self, name: str, parameters: Configuration) -> Player:
        return Player.of(name, self.optimiser.having(parameters), self._version, self._identity)


@dataclass
class Tuning:
    """`prefix` starts its players' names, to tell them from those of the job's other tunings."""

    target: Target
    problems: Sequence[Problem]
    tuner: Tuner
    plan: Plan
    referee: Referee
    seed: int
    prefix: str = ""
    searches: list[TuningSearch] = field(init=False)
    cut_short: bool = False

    def __post_init__(self) -> None:
        scorers = [self.referee.scorers[problem.name] for problem in self.problems]
        self.searches = [
            TuningSearch(
                number,
                self.target.space,
                scorers,
                self.plan.runs_each,
                np.random.default_rng([self.seed, number]),
                self.target.head_start,
            )
            for number in range(1, self.plan.repetitions + 1)
        ]
        self._turns: Counter[Request] = Counter()
        self._planned: dict[TuningSearch, list[tuple[Request, Run]]] = defaultdict(list)  # not yet played

    def _run(self, search: TuningSearch, request: Request, player: Player) -> Run:
        (candidate, index), self._turns[request] = request, self._turns[request] + 1
        problem = self.problems[index]
        seed = derive_seed(
            self.seed, "search", search.number, candidate.number, problem.name, self._turns[request]
        )
        return Run(player, problem, self.target.evaluations, seed)

    def _plan(self, search: TuningSearch, requests: list[Request]) -> list[Run]:
        """Add the requests that are new to the search's planned ones, and return their runs."""
        planned, name = self._planned[search], self.tuner.label()
        if search.spent + len(requests) > search.budget:
            raise JobError(f"The tuner {name} asked for more runs than its budget. See search.affordable().")
        if requests[: len(planned)] != [request for request, _ in planned]:
            raise JobError(f"The tuner {name} did not keep to the requests that it had put in search.ahead.")
        new = requests[len(planned) :]
        players = {
            one: self.target.player(f"{self.prefix}candidate {search.number}.{one.number}", one.parameters)
            for one in dict.fromkeys(candidate for candidate, _ in new)
        }
        runs = [self._run(search, request, players[request[0]]) for request in new]
        planned += zip(new, runs, strict=True)
        return runs

    def _play(self, batches: dict[TuningSearch, list[Request]]) -> None:
        new = [
            run for search, batch in batches.items() for run in self._plan(search, [*batch, *search.ahead])
        ]
        if any(search.ahead for search in batches):
            self.referee.start(new)
        runs = [run for search, batch in batches.items() for _, run in self._planned[search][: len(batch)]]
        outcomes = iter(self.referee.play(runs, self.tuner.reference_growth))
        for search, requests in batches.items():
            search.spent += len(requests)
            del self._planned[search][: len(requests)]
            for (candidate, index), played in zip(requests, outcomes, strict=False):
                if played.front:  # The solutions are in the store, and would fill the memory here.
                    played.front = Front(played.front.objectives, np.empty(0), np.empty(0))
                candidate.played[index].append(played)
                candidate.runs_spent = candidate.runs_spent or search.spent

    def search(self, after_batch: Callable[[], None] = lambda: None, *, may_stop: bool = True) -> None:
        """Search until the budget is spent, or, if it `may_stop`, until time runs out."""
        going = {search: self.tuner.search(search) for search in self.searches}
        while True:
            batches = {
                search: batch for search, steps in going.items() if (batch := next(steps, None)) is not None
            }
            after_batch()
            if not batches:
                return
            try:
                self._play(batches)
            except OutOfTimeError:
                if not (may_stop and self.has_leaders()):
                    raise
                self.cut_short = True
                return

    def has_leaders(self) -> bool:
        """Whether it has anything to recommend, if it stopped now."""
        return all(search.leads for search in self.searches)

    def finalists(self) -> dict[str, Configuration]:
        if not self.has_leaders():
            raise JobError(
                f"The tuner {self.tuner.label()} named no winner. It must call search.lead(candidate)."
            )
        return {
            f"{self.prefix}repetition {s.number}": s.leads[-1].candidate.parameters for s in self.searches
        }

    def has_asked_all(self) -> bool:
        return all(search.spent + len(self._planned[search]) == search.budget for search in self.searches)

    def foresee(
        self,
        entrants: dict[str, Configuration],
        problems: Sequence[Problem],
        runs: int,
        purpose: str,
        *,
        progress: bool = True,
    ) -> None:
        """Begin some entrants' runs of a later `meet`, so that no worker idles as a stage ends."""
        players = [self.target.player(name, parameters) for name, parameters in entrants.items()]
        wanted = contest_runs(players, problems, self.target.evaluations, runs, self.seed, purpose)
        self.referee.start(wanted, progress=progress)

    def meet(
        self,
        entrants: dict[str, Configuration],
        problems: Sequence[Problem],
        runs: int,
        purpose: str,
        *,
        progress: bool = True,
    ) -> Contest:
        """A contest on seeds that only this purpose uses. It has curves only with `progress`."""
        players = [self.target.player(name, parameters) for name, parameters in entrants.items()]
        return self.referee.contest(
            players, problems, self.target.evaluations, runs, self.seed, purpose, progress=progress
        )
