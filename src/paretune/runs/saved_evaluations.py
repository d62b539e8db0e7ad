"""Each evaluation of a costly problem as a task, which is stored the moment that it arrives."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.digests import digest
from paretune.core.errors import JobError, RunError
from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.runs.journal import Journal, evaluate_point, evaluation_of, has_succeeded, journal_in, reason_of
from paretune.runs.reuse import StaleError, agree
from paretune.runs.runner import Runner
from paretune.runs.store import Entry, evaluation_key, pack, serialise
from paretune.runs.task import Failure, Receiver, Result, Task

log = logging.getLogger(__name__)
_choosing = threading.Lock()


def _label(problem: Problem, point: Floats) -> str:
    return f"evaluation {digest(point.tolist())[:12]} of {problem.name}"


def _task(problem: Problem, series: str, point: Floats, receiver: Receiver | None = None) -> Task:
    key, label = evaluation_key(series, point), _label(problem, point)
    return Task(key, label, evaluate_point, (problem, point), is_run=False, kept_as=series, receiver=receiver)


def _fitting(problem: Problem, series: str, runner: Runner) -> list[Result]:
    """The successful evaluations of a series that could be this problem's."""
    return [
        one
        for one in runner.store.kept(series)
        if has_succeeded(one)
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


def _expected_series(problem: Problem, runner: Runner) -> str | None:
    """The stored evaluations that this job will build on, if they pass their check."""
    earlier = runner.store.series(problem.name)
    if runner.reuse is False or not earlier:
        return None
    same = [series for series, fingerprint in earlier if fingerprint == problem.fingerprint]
    last, fingerprint = earlier[-1]
    return same[-1] if same else last if runner.reuse or fingerprint is None else None


class Replay:
    """Stands in for `problem.evaluate_batch`, and ends its run at the first batch that is not all stored."""

    def __init__(self, problem: Problem, runner: Runner, series: str | None) -> None:
        self._problem, self._runner, self.series = problem, runner, series
        self.journal = Journal(problem)

    def __call__(self, X: Floats) -> Evaluation:
        rows: list[tuple[Floats, Result | Failure]] = []
        for point in self._problem.variables.snapped(X.copy()) if self.series else ():
            if (stored := self._runner.store.get(evaluation_key(str(self.series), point))) is not None:
                self.journal.note(self.journal.expect(point), stored)
                rows.append((point, stored))
        if len(rows) < len(X):
            raise RunError("An evaluation is not stored.")
        return evaluation_of(self._problem, rows)


class SavedEvaluations:
    """Stands in for `problem.evaluate_batch` in one task.

    It holds the runner, so that task needs `asks_for_tasks`.

    Attributes:
        outcome: The task's, once it has one.
    """

    def __init__(self, problem: Problem, runner: Runner) -> None:
        self.problem, self._runner = problem, runner
        self.journal = Journal(problem)
        self.outcome: Result | Failure | None = None
        self._replay = Replay(problem, runner, None)
        self._failed: list[Entry] = []

    def _series(self) -> str:
        """Chosen at the job's first evaluation, so that a dry run pays for no check."""
        problem, runner = self.problem, self._runner
        with _choosing, runner.ending_the_job():
            if problem.identity not in runner.series:
                series = runner.series[problem.identity] = _chosen_series(problem, runner)
                columns = {"objectives": problem.objective_names, "constraints": problem.constraint_names}
                named = {"variables": problem.variables.description()} if problem.variables.named else {}
                runner.store.name_series(series, problem.name, problem.fingerprint, columns | named)
            return runner.series[problem.identity]

    def replay(self, task: Callable[[Replay], object]) -> int:
        """How many evaluations the task would find in the store. Only the search knows which it asks for."""
        self._replay = Replay(self.problem, self._runner, _expected_series(self.problem, self._runner))
        if self._replay.series:
            with suppress(Exception):  # What goes wrong here will do so again in the run, which reports it.
                task(self._replay)
        return len(self._replay.journal)

    def _receive(self, place: int, series: str, point: Floats, outcome: Result | Failure) -> None:
        if not self.journal.note(place, outcome):
            return
        self._runner.true_evaluations.arrived += 1
        if isinstance(outcome, Failure):
            reason = pack(serialise({"reason": np.array(outcome.message)}))
            self._failed.append(Entry(evaluation_key(series, point), series, reason))
        elif has_succeeded(outcome):
            self._runner.has_evaluated = True
            if self._failed:  # The problem works, so these were no outage. A retry could also change the run.
                self._runner.store.put(self._failed)
                self._failed = []
        else:  # It failed in an earlier job.
            self._runner.note_failure(_label(self.problem, point), reason_of(outcome), 1)

    def __call__(self, X: Floats) -> Evaluation:
        """A failed evaluation gives NaN."""
        problem, series, X = self.problem, self._series(), self.problem.variables.snapped(X.copy())
        receivers = [partial(self._receive, self.journal.expect(point), series, point) for point in X]
        outcomes = self._runner.gather(
            [_task(problem, series, *one) for one in zip(X, receivers, strict=True)]
        )
        for receive, outcome in zip(receivers, outcomes, strict=True):
            receive(outcome)  # The runner passes over a point that recurs in the batch, or has failed before.
        return evaluation_of(problem, list(zip(X, outcomes, strict=True)))

    def end(self, outcome: Result | Failure) -> None:
        """Take the outcome of a run that keeps its journal in its result."""
        self.outcome = outcome
        if not isinstance(outcome, Failure):
            paid = journal_in(outcome)[1]
            for point, reason in zip(paid.X[~paid.succeeded], paid.errors, strict=True):
                self._runner.note_failure(_label(self.problem, point), reason, 1)

    def so_far(self) -> tuple[Evaluation, Evaluation]:
        """Its initial and paid evaluations, even if it was stopped before it caught up with the store."""
        if isinstance(self.outcome, dict):
            return journal_in(self.outcome)
        replay, series = self._replay, self._runner.series.get(self.problem.identity, self._replay.series)
        is_behind = replay.series == series and len(self.journal) < len(replay.journal)
        journal = replay.journal if is_behind else self.journal
        return journal.initial, journal.paid()
