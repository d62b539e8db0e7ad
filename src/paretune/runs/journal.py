"""Every evaluation of one run on a costly problem, in the order in which it was asked for."""

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.errors import RunError
from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.runs.task import REMARK, Failure, Result

_PARTS = ("initial", "paid")


def evaluate_point(problem: Problem, point: Floats) -> Result:
    """The task of one evaluation. This module is quick to import, which each worker must do."""
    evaluation = problem.evaluate_batch(point)
    _, (objectives,), (constraints,), (violation,), errors = evaluation
    if errors:
        raise RunError(errors[0])
    if not evaluation.succeeded.all():
        names = (*problem.objective_names, *problem.constraint_names)
        values = zip(names, [*problem.as_shown(objectives), *constraints], strict=True)
        raise RunError(
            f"It gave {', '.join(f'{name}={one}' for name, one in values if not np.isfinite(one))}."
        )
    return {
        "point": point,
        "objectives": problem.as_shown(objectives),
        "constraints": constraints,
        "violation": violation,
    }


def has_succeeded(outcome: Result | Failure) -> bool:
    """Of an evaluation's task. A failure that was stored has only its reason, if that."""
    return not isinstance(outcome, Failure) and "objectives" in outcome


def reason_of(outcome: Result | Failure) -> str:
    return outcome.message if isinstance(outcome, Failure) else str(outcome.get("reason", ""))


def evaluation_of(problem: Problem, rows: list[tuple[Floats, Result | Failure]]) -> Evaluation:
    """From points with the outcomes of their tasks. A failed one has NaN, and its reason in `errors`."""
    X = np.reshape([point for point, _ in rows], (len(rows), len(problem.variables)))
    F, G = (
        np.full((len(X), len(names)), np.nan) for names in (problem.objective_names, problem.constraint_names)
    )
    violation = np.zeros(len(X))
    for row, (_, outcome) in enumerate(rows):
        if not isinstance(outcome, Failure) and has_succeeded(outcome):
            F[row], violation[row] = problem.as_shown(outcome["objectives"]), outcome["violation"]
            G[row] = outcome.get("constraints", np.nan)  # The first format has only their sum.
    evaluation = Evaluation(X, F, G, violation)
    failed = np.flatnonzero(~evaluation.succeeded)
    return evaluation._replace(errors=tuple(reason_of(rows[row][1]) for row in failed))


class Journal:
    """One thread adds to it, and any may read it."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._points: list[Floats] = []
        self._outcomes: dict[int, Result | Failure] = {}
        self.initial = evaluation_of(problem, [])

    def __len__(self) -> int:
        return len(self._outcomes)

    def begin_with(self, initial: Evaluation) -> None:
        self.initial = initial

    def expect(self, point: Floats) -> int:
        """The place of a point that is asked for."""
        self._points.append(point)
        return len(self._points) - 1

    def note(self, place: int, outcome: Result | Failure) -> bool:
        """False if that place has its outcome already."""
        is_new = place not in self._outcomes
        self._outcomes.setdefault(place, outcome)
        return is_new

    def paid(self) -> Evaluation:
        """Without those that are still out."""
        outcomes = self._outcomes.copy()
        return evaluation_of(self._problem, [(self._points[at], outcomes[at]) for at in sorted(outcomes)])

    def remarks(self) -> Result:
        """As part of the run's result, since a stored run does not ask for its evaluations again."""
        return {
            f"{REMARK}/{name}/{field}": np.array(value, str if field == "errors" else float)
            for name, part in zip(_PARTS, (self.initial, self.paid()), strict=True)
            for field, value in part._asdict().items()
        }


def journal_in(result: Result) -> tuple[Evaluation, Evaluation]:
    """The initial and the paid evaluations of a finished run."""

    def part(name: str) -> Evaluation:
        X, F, G, violation, errors = (result[f"{REMARK}/{name}/{field}"] for field in Evaluation._fields)
        return Evaluation(X, F, G, violation, tuple(errors.tolist()))

    return part(_PARTS[0]), part(_PARTS[1])
