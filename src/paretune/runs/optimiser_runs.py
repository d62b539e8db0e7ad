"""The tasks that evaluate a problem: an optimiser's runs, and a problem's known front."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.digests import digest
from paretune.core.front import Front, KnownFront
from paretune.core.problem import Problem
from paretune.external import user_code
from paretune.external.component import Component
from paretune.installation.source import source_digest
from paretune.optimisers.global_generators import seed_global_generators
from paretune.optimisers.loop import Evaluate, Loop
from paretune.optimisers.optimiser import Optimiser
from paretune.runs.recording import Recording, progress_in
from paretune.runs.runner import Runner
from paretune.runs.saved_evaluations import Replay, SavedEvaluations
from paretune.runs.task import FAILED, REMARK, Failure, Result, Task

Identify = Callable[[Any], str]


def _as_json(value: Any, identity_of: Identify) -> Any:
    """Settings may hold a user's objects, such as pymoo's operators, whose state decides a run."""
    if isinstance(value, Component):
        return _as_json(value.settings(), identity_of)
    if isinstance(value, Mapping):
        return {str(key): _as_json(item, identity_of) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item, identity_of) for item in value]
    if isinstance(value, str | int | float | Path | None):
        return str(value) if isinstance(value, Path) else value
    return identity_of(value)


class Player(NamedTuple):
    name: str
    optimiser: Optimiser
    identity: str
    user_code: str | None  # its version, if it has any

    @classmethod
    def of(
        cls,
        name: str,
        optimiser: Optimiser,
        version: str | None = None,
        identity_of: Identify | None = None,
    ) -> "Player":
        """Many players of one optimiser can share `version` and `identity_of`, which may read many files."""
        version = version or optimiser.version()
        identity = digest(version, _as_json(dict(optimiser), identity_of or user_code.identity))
        return cls(name, optimiser, identity, version if optimiser.has_user_code() else None)


class Observer(Protocol):
    """Drives a run in place of its optimiser, and adds to its result.

    It is plain data, and part of the key.
    """

    def drive(self, optimiser: Any, loop: Loop, evaluate: Evaluate, seed: int) -> Result: ...

    def evaluations_of_its_own(self, optimiser: Any) -> int:
        """The most that it makes beyond the run's budget."""


class Run(NamedTuple):
    player: Player
    problem: Problem
    evaluations: int
    seed: int
    observer: Observer | None = None
    recording: Recording = Recording()

    @property
    def label(self) -> str:
        return f"{self.player.name} on {self.problem.name}, seed {self.seed}"


def problem_task(
    label: str,
    function: Callable[..., Result],
    problem: Problem,
    arguments: tuple[Any, ...],
    key: object,
    saving: Runner | None = None,
    player: Player | None = None,
    evaluations: int = 0,
    **options: Any,
) -> Task:
    """A call of `function(problem, evaluate, *arguments)`, which `key` and the problem decide.

    With a runner for `saving`, each evaluation of a costly problem is stored as it arrives. It makes at most
    so many `evaluations`.
    """
    saved = SavedEvaluations(problem, saving) if saving and problem.costly else None
    own_code = [player and player.user_code, problem.identity if problem.costly else None]
    return Task(
        digest(function.__name__, key, problem.identity, source_digest(type(problem).__module__)),
        label,
        function,
        (problem, saved, *arguments),
        user_code=digest(own_code) if any(own_code) else None,
        repeats=not problem.noisy,
        asks_for_tasks=saved is not None,
        true_evaluations=evaluations * problem.costly,
        replay=partial(saved.replay, lambda stored: function(problem, stored, *arguments)) if saved else None,
        **options,
    )


def _run(
    problem: Problem,
    saved: SavedEvaluations | Replay | None,
    optimiser: Optimiser,
    evaluations: int,
    seed: int,
    observer: Observer | None,
    recording: Recording,
) -> Result:
    if optimiser.needs_process(problem):
        seed_global_generators(seed)
    evaluate = saved or problem.evaluate_batch
    loop = Loop(problem, evaluations, evaluate, recording.checkpoints, recording.archive)
    if saved:
        loop.on_initial = saved.journal.begin_with
    if observer:
        result = observer.drive(optimiser, loop, evaluate, seed)
    else:
        result = recording.result(loop, optimiser.drive(loop, seed))
    return result | (saved.journal.remarks() if saved else _remarks_on_failures(loop))


def _remarks_on_failures(loop: Loop) -> Result:
    if not (failed := loop.history.failed()):
        return {}
    causes = [f"{failed - loop.errors} gave values that are not finite."] * (failed > loop.errors)
    causes += [f"The first error was:\n{loop.first_error}"] * bool(loop.errors)
    remark = " ".join([f"{failed} of its evaluations failed, and it went on.", *causes])
    return {REMARK: np.array(remark), FAILED: np.array(failed)}


def run_task(run: Run, runner: Runner) -> Task:
    optimiser, observer = run.player.optimiser, run.observer
    observed = observer and (observer, source_digest(type(observer).__module__))
    recorded = (run.recording, source_digest(Recording.__module__)) if any(run.recording) else None
    task = problem_task(
        run.label,
        _run,
        run.problem,
        (optimiser, run.evaluations, run.seed, observer, run.recording),
        key=(run.player.identity, run.evaluations, run.seed, observed or recorded),
        saving=runner if optimiser.saves_evaluations else None,
        player=run.player,
        evaluations=run.evaluations + (observer.evaluations_of_its_own(optimiser) if observer else 0),
        needs_process=optimiser.needs_process(run.problem),
        seconds=optimiser.time_limit(),
    )
    if not task.asks_for_tasks:
        return task
    runner.saving.append(saved := task.arguments[1])
    return replace(task, receiver=saved.end)


def front_in(result: Result) -> Front:
    return Front(*(result[part] for part in Front._fields))


def start_ahead(runs: Sequence[Run], runner: Runner) -> None:
    """Begin runs whose fronts will be asked for later."""
    tasks = [run_task(run, runner) for run in runs]
    if not runner.true_evaluations.is_dry:
        runner.true_evaluations.count(tasks)
    runner.start(tasks)


def fronts_of(runs: Sequence[Run], runner: Runner) -> list[tuple[Front | None, list[Floats] | None]]:
    """Each run's front, or None if it failed, with any that it had at its checkpoints."""
    tasks = [run_task(run, runner) for run in runs]
    runner.true_evaluations.count(tasks)
    outcomes = runner.gather(tasks)
    return [
        (None, None) if isinstance(outcome, Failure) else (front_in(outcome), progress_in(outcome))
        for outcome in outcomes
    ]


def _known_front(problem: Problem, _: None, seconds: float | None) -> Result:
    known = problem.known_front(seconds)
    return known.front._asdict() | {"proven": np.array(known.proven)} if known else {}


def known_fronts(
    problems: Sequence[Problem], runner: Runner, seconds: float | None = None
) -> list[KnownFront | None]:
    """Each problem's Pareto front, if it has a way to find one."""
    tasks = {
        problem.name: problem_task(
            f"the front of {problem.name}",
            _known_front,
            problem,
            (seconds,),
            seconds,
            needs_process=False,
            is_run=False,
        )
        for problem in problems
        if type(problem).known_front is not Problem.known_front
    }
    found = {
        name: KnownFront(front_in(result), bool(result["proven"]))
        for name, result in zip(tasks, runner.require(list(tasks.values())), strict=True)
        if result
    }
    return [found.get(problem.name) for problem in problems]
