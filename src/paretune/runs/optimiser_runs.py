"""The tasks that yield fronts: an optimiser's runs, and a problem's known front."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from paretune.base.digests import digest
from paretune.base.source import source_digest
from paretune.external import user_code
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.problem import Front, KnownFront, Problem, RealProblem
from paretune.runs.runner import Runner
from paretune.runs.saved_evaluations import SavedEvaluations
from paretune.runs.task import Failure, Result, Task


def _as_json(value: Any) -> Any:
    """Settings may hold a user's objects, such as pymoo's operators, whose state decides a run."""
    if isinstance(value, Mapping):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if isinstance(value, str | int | float | Path | None):
        return str(value) if isinstance(value, Path) else value
    return user_code.identity(value)


class Player(NamedTuple):
    name: str
    optimiser: Optimiser
    identity: str
    user_code: str | None  # its version, if it has any

    @classmethod
    def of(cls, name: str, optimiser: Optimiser, version: str | None = None) -> "Player":
        """Pass `optimiser.version()` if it is at hand, since it may read many files."""
        version = version or optimiser.version()
        identity = digest(version, _as_json(optimiser.settings()))
        return cls(name, optimiser, identity, version if optimiser.has_user_code() else None)


def user_code_of(problem: Problem, player: Player | None = None) -> str | None:
    """Tasks that share this digest are checked by repeating one of them."""
    parts = [player and player.user_code, problem.identity if problem.has_user_code else None]
    return digest(parts) if any(parts) else None


class Run(NamedTuple):
    player: Player
    problem: Problem
    evaluations: int
    seed: int

    @property
    def label(self) -> str:
        return f"{self.player.name} on {self.problem.name}, seed {self.seed}"


def _run(optimiser: Optimiser, problem: Problem, evaluations: int, seed: int) -> Result:
    return optimiser.run(problem, evaluations, seed)._asdict()


def _task(run: Run, runner: Runner) -> Task:
    optimiser, problem = run.player.optimiser, run.problem
    code = source_digest(type(problem).__module__)
    key = digest("run", run.player.identity, problem.identity, code, run.evaluations, run.seed)
    if optimiser.saves_evaluations and problem.costly and isinstance(problem, RealProblem):
        problem = SavedEvaluations(problem, runner)
    return Task(
        key,
        run.label,
        _run,
        (optimiser, problem, run.evaluations, run.seed),
        needs_process=optimiser.needs_process(problem),
        seconds=optimiser.time_limit(),
        user_code=user_code_of(run.problem, run.player),
        repeats=not run.problem.noisy,
        asks_for_tasks=isinstance(problem, SavedEvaluations),
    )


def fronts_of(runs: Sequence[Run], runner: Runner) -> list[Front | None]:
    """Each run's front, or None if it failed."""
    outcomes = runner.gather([_task(run, runner) for run in runs])
    return [None if isinstance(outcome, Failure) else Front(**outcome) for outcome in outcomes]


def _known_front(problem: Problem, seconds: float | None) -> Result:
    known = problem.known_front(seconds)
    return known.front._asdict() | {"proven": np.array(known.proven)} if known else {}


def known_fronts(
    problems: Sequence[Problem], runner: Runner, seconds: float | None = None
) -> list[KnownFront | None]:
    """Each problem's Pareto front, if it has a way to find one."""
    tasks = {
        problem.name: Task(
            digest("front", problem.identity, source_digest(type(problem).__module__), seconds),
            f"the front of {problem.name}",
            _known_front,
            (problem, seconds),
            needs_process=False,
            is_run=False,
            user_code=user_code_of(problem),
        )
        for problem in problems
        if type(problem).known_front is not Problem.known_front
    }
    found = {
        name: KnownFront(Front(result["objectives"], result["solutions"]), bool(result["proven"]))
        for name, result in zip(tasks, runner.require(list(tasks.values())), strict=True)
        if result
    }
    return [found.get(problem.name) for problem in problems]
