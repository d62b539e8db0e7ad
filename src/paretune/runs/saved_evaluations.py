"""A costly problem whose every evaluation is a task, stored the moment that it arrives."""

import numpy as np

from paretune.base.arrays import Floats
from paretune.base.digests import digest
from paretune.base.errors import RunError
from paretune.problems.problem import RealProblem
from paretune.runs.runner import Runner
from paretune.runs.store import Entry, pack, serialise
from paretune.runs.task import Failure, Result, Task


def _evaluate(problem: RealProblem, point: Floats) -> Result:
    objectives, violation = problem.evaluate(point[None])
    if not np.isfinite(objectives).all():
        raise RunError(f"The objectives are {objectives[0].tolist()}.")
    return {"point": point, "objectives": problem.as_shown(objectives[0]), "violation": violation[0]}


class SavedEvaluations(RealProblem):
    """It holds the runner, so the task that uses it needs `asks_for_tasks`."""

    def __init__(self, problem: RealProblem, runner: Runner) -> None:
        self.name, self.identity, self.costly = problem.name, problem.identity, problem.costly
        self.objectives, self.maximised = problem.objectives, problem.maximised
        self.lower, self.upper, self.constrained = problem.lower, problem.upper, problem.constrained
        self._problem, self._runner = problem, runner
        self._failed: list[Task] = []

    def _task(self, point: Floats) -> Task:
        # Nothing of our own code is in this key, so the evaluation outlives an upgrade.
        key = digest("evaluation", self.identity, point.tolist())
        return Task(
            key,
            f"evaluation {digest(point.tolist())[:12]} of {self.name}",
            _evaluate,
            (self._problem, point),
            is_run=False,
            kept_as=f"{self.name}-{self.identity[:8]}",
        )

    def _keep_failures(self) -> None:
        """Once later evaluations were paid for, retrying a failed one would change the run and waste them."""
        nothing = pack(serialise({}))
        self._runner.store.put([Entry(task.key, task.kept_as, nothing) for task in self._failed])
        self._failed.clear()

    def evaluate(self, points: Floats) -> tuple[Floats, Floats]:
        """A failed evaluation gives NaN."""
        objectives, violation = np.full((len(points), self.objectives), np.nan), np.zeros(len(points))
        tasks = [self._task(point.copy()) for point in points]
        outcomes = self._runner.gather(tasks)
        for row, outcome in enumerate(outcomes):
            if outcome and not isinstance(outcome, Failure):
                objectives[row], violation[row] = self.as_shown(outcome["objectives"]), outcome["violation"]
        if self._failed and np.isfinite(objectives).any():
            self._keep_failures()
        self._failed += [task for task, one in zip(tasks, outcomes, strict=True) if isinstance(one, Failure)]
        return objectives, violation
