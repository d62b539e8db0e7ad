"""Each evaluation of a costly problem as a task, which is stored the moment that it arrives."""

import logging
import threading

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.digests import digest
from paretune.core.errors import JobError, RunError
from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.runs.reuse import StaleError, agree
from paretune.runs.runner import Runner
from paretune.runs.store import Entry, evaluation_key, pack, serialise
from paretune.runs.task import Failure, Result, Task

log = logging.getLogger(__name__)
_choosing = threading.Lock()


def _evaluate(problem: Problem, point: Floats) -> Result:
    _, (objectives,), (constraints,), (violation,), errors = problem.evaluate_batch(point)
    if errors or not np.isfinite(objectives).all():
        raise RunError(errors[0] if errors else f"The objectives are {objectives.tolist()}.")
    return {
        "point": point,
        "objectives": problem.as_shown(objectives),
        "constraints": constraints,
        "violation": violation,
    }


def _task(problem: Problem, series: str, point: Floats) -> Task:
    label = f"evaluation {digest(point.tolist())[:12]} of {problem.name}"
    return Task(
        evaluation_key(series, point), label, _evaluate, (problem, point), is_run=False, kept_as=series
    )


def _fitting(problem: Problem, series: str, runner: Runner) -> list[Result]:
    """The successful evaluations of a series that could be this problem's."""
    return [
        one
        for one in runner.store.kept(series)
        if one
        and (one["point"].shape, one["objectives"].shape) == (problem.lower.shape, (problem.objectives,))
        and ((problem.lower <= one["point"]) & (one["point"] <= problem.upper)).all()
    ]


def _new_series(problem: Problem, runner: Runner) -> str:
    return f"{problem.name}-{digest(problem.fingerprint, len(runner.store.series(problem.name)))[:8]}"


def _check_same_code(problem: Problem, series: str, runner: Runner) -> None:
    stored = _fitting(problem, series, runner)
    if stored and runner.reuse != "unchecked" and not problem.noisy:
        if not agree(stored[-1], repeated := runner.repeat(_task(problem, series, stored[-1]["point"]))):
            aside = " A problem whose values are noisy can say so, with noisy: true."
            raise StaleError(f"evaluation of {problem.name}", repeated, aside)
        log.info(
            "One of the %d stored evaluations of %s was repeated, and agrees.", len(stored), problem.name
        )


def _after_a_change(problem: Problem, series: str, is_known: bool, runner: Runner) -> str:
    """The series to go on with, where the last one of this name has other code, or code that is not known."""
    stored, fresh = _fitting(problem, series, runner), _new_series(problem, runner)
    if not stored or runner.reuse == "unchecked":
        return series if stored else fresh
    first = stored[0]  # With the same seed, a new series needs this point anyway.
    repeated = first if problem.noisy else runner.repeat(_task(problem, series, first["point"]))
    if not agree(first, repeated):
        if not is_known or isinstance(repeated, Failure):
            raise StaleError(f"evaluation of {problem.name}", repeated)
        log.warning(
            "%s has changed and gives other values, so its %d stored evaluations are not reused. "
            "They stay in "
            "the store as %s.",
            *(problem.name, len(stored), series),
        )
        runner.store.put([Entry(evaluation_key(fresh, first["point"]), fresh, pack(serialise(repeated)))])
        return fresh
    if is_known and not runner.reuse:  # An edit may touch only some points, which one check cannot show.
        raise JobError(
            f"The code of {problem.name} has changed since its {len(stored)} evaluations were stored. "
            f"{'' if problem.noisy else 'One was repeated and agrees, but the change may touch others. '}"
            "Add reuse=true to go on with them, or reuse=false to start afresh."
        )
    return series


def _chosen_series(problem: Problem, runner: Runner) -> str:
    """The stored evaluations that this job builds on, once they have passed their check, or a new series."""
    earlier = runner.store.series(problem.name)
    if not earlier and (others := runner.store.problems_with(problem.fingerprint)):
        log.warning(
            "The code of %s has stored evaluations under the name %s. That name would reuse them.",
            problem.name,
            others[-1],
        )
    if runner.reuse is False or not earlier:
        return _new_series(problem, runner)
    if same := [series for series, fingerprint in earlier if fingerprint == problem.fingerprint]:
        _check_same_code(problem, same[-1], runner)
        return same[-1]
    return _after_a_change(problem, earlier[-1][0], earlier[-1][1] is not None, runner)


class SavedEvaluations:
    """Stands in for `problem.evaluate_batch`.

    It holds the runner, so a task that uses it needs `asks_for_tasks`.
    """

    def __init__(self, problem: Problem, runner: Runner) -> None:
        self._problem, self._runner = problem, runner
        self._failed: list[Task] = []

    def _series(self) -> str:
        """Chosen at the job's first evaluation, so that a dry run pays for no check."""
        problem, runner = self._problem, self._runner
        with _choosing, runner.ending_the_job():
            if problem.identity not in runner.series:
                series = runner.series[problem.identity] = _chosen_series(problem, runner)
                columns = {"objectives": problem.objective_names, "constraints": problem.constraint_names}
                named = {"variables": problem.variables.description()} if problem.variables.named else {}
                runner.store.name_series(series, problem.name, problem.fingerprint, columns | named)
            return runner.series[problem.identity]

    def _keep_failures(self) -> None:
        """Once later evaluations were paid for, retrying a failed one would change the run and waste them."""
        nothing = pack(serialise({}))
        self._runner.store.put([Entry(task.key, task.kept_as, nothing) for task in self._failed])
        self._failed.clear()

    def __call__(self, X: Floats) -> Evaluation:
        """A failed evaluation gives NaN."""
        problem, series, X = self._problem, self._series(), self._problem.variables.snapped(X.copy())
        F, G = (
            np.full((len(X), len(names)), np.nan)
            for names in (problem.objective_names, problem.constraint_names)
        )
        tasks, violation = [_task(problem, series, point.copy()) for point in X], np.zeros(len(X))
        outcomes = self._runner.gather(tasks)
        for row, outcome in enumerate(outcomes):
            if outcome and not isinstance(outcome, Failure):
                F[row], violation[row] = problem.as_shown(outcome["objectives"]), outcome["violation"]
                G[row] = outcome.get("constraints", np.nan)  # The first format has only their sum.
        if self._failed and np.isfinite(F).any():
            self._keep_failures()
        self._failed += [task for task, one in zip(tasks, outcomes, strict=True) if isinstance(one, Failure)]
        return Evaluation(X, F, G, violation)
