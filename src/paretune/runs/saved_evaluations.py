"""A costly problem whose every evaluation is a task, stored the moment that it arrives."""

import numpy as np

from paretune.base.arrays import Floats
from paretune.base.digests import digest
from paretune.base.errors import RunError
from paretune.problems.problem import RealProblem
from paretune.runs.runner import Runner
from paretune.runs.task import Failure, Result, Task


def _evaluate(problem: RealProblem, point: Floats) -> Result:
    objectives, violation = problem.evaluate(point[None])
    if not np.isfinite(objectives).all():
        raise RunError(f"The objectives are {objectives[0].tolist()}.")
    return {"point": point, "objectives": problem.as_shown(objectives[0]), "violation": violation[0]}


class SavedEvaluations(RealProblem):
    """It holds the runner, so the task that uses it needs `asks_for_tasks`."""

    def __init__(self, problem: RealProblem, runner: Runner) -> None:
        for name in (
            "name",
            "objectives",
            "identity",
            "maximised",
            "lower",
            "upper",
            "constrained",
            "costly",
        ):
            setattr(self, name, getattr(problem, name))
        self._problem, self._runner = problem, runner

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

    def evaluate(self, points: Floats) -> tuple[Floats, Floats]:
        """A failed evaluation gives NaN."""
        objectives, violation = np.full((len(points), self.objectives), np.nan), np.zeros(len(points))
        for row, outcome in enumerate(self._runner.gather([self._task(point.copy()) for point in points])):
            if not isinstance(outcome, Failure):
                objectives[row], violation[row] = self.as_shown(outcome["objectives"]), outcome["violation"]
        return objectives, violation
