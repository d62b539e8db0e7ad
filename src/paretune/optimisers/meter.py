"""The rules of a run, which are the same for every optimiser that calls its problem.

A point counts if it was evaluated within the budget, lies within the bounds, is feasible and has finite
values. A run's front is made of the points that it returns and that count.
"""

from typing import Any

import numpy as np

from paretune.base.arrays import Array, Floats
from paretune.base.errors import RunError
from paretune.problems.own import Instance
from paretune.problems.problem import Front, RealProblem

_ENDLESS = 1000  # times the budget
_ROUNDING = 1e-7  # of a bound, which single precision stays within
_CELLS_WAITING = 2**18


def _row_keys(rows: Array) -> Array:
    """A 64-bit hash of each row's numbers."""
    bits = np.ascontiguousarray(rows + 0.0, np.float64).view(np.uint64)
    odd = np.arange(1, 2 * bits.shape[1], 2, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (bits ^ (bits >> np.uint64(29))) * odd
    return (mixed ^ (mixed >> np.uint64(32))).sum(axis=1)


def _single(values: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def _find(keys: Array, among: Array) -> Array:
    """The place of each key, or -1."""
    if not len(among):
        return np.full(len(keys), -1)
    order = np.argsort(among, kind="stable")
    places = order[np.searchsorted(among, keys, sorter=order).clip(max=len(among) - 1)]
    return np.where(among[places] == keys, places, -1)


class Meter:
    """Stands in for a problem during one run, and has its attributes.

    Past the budget, `evaluate` answers with infinity. That cuts an elitist algorithm's last generation.
    """

    def __init__(self, problem: Any, budget: int) -> None:
        self.problem, self.budget, self.asked = problem, budget, 0
        self._is_real = isinstance(problem, RealProblem)
        self._width = len(problem.lower) if self._is_real else getattr(problem, "size", -1)
        self._waiting: list[tuple[Array, Floats, Floats]] = []
        self._cells = self._outside = self._finite = 0
        # Of the points that count. Only their hashes are kept, since points may be large.
        self._keys, self._values = [np.empty(0, np.uint64)], [np.empty((0, problem.objectives))]

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "problem"), name)

    def evaluate(self, points: Any) -> tuple[Any, Any]:
        """What the problem's own `evaluate` gives."""
        points = np.array(points, np.float64 if self._is_real else None, ndmin=2)
        if points.shape[1:] != (self._width,):
            raise RunError(
                f"evaluate needs rows of {self._width} variables, not an array of shape {points.shape}."
            )
        left, self.asked = max(self.budget - self.asked, 0), self.asked + len(points)
        if len(points) <= left:
            return self._evaluate(points)
        if self.asked > _ENDLESS * self.budget + 10**5:
            raise RunError(f"It kept asking for evaluations, far past its budget of {self.budget}.")
        values, violations = np.full((len(points), self.objectives), np.inf), np.full(len(points), np.inf)
        first, second = (values, violations) if self._is_real else (points, values)
        if left:
            first[:left], second[:left] = self._evaluate(points[:left])
        return first, second

    def _evaluate(self, points: Array) -> tuple[Any, Any]:
        first, second = self.problem.evaluate(points)
        if self._is_real:
            self.record(points, first.copy(), second.copy())
        else:
            self.record(first.copy(), second.copy(), np.zeros(len(points)))
        return first, second

    def record(self, points: Array, values: Floats, violations: Floats) -> None:
        """Note evaluations without charging for them. They are judged many at a time, which is quicker."""
        self._waiting.append((points, values, violations))
        self._cells += points.size
        if self._cells > _CELLS_WAITING:
            self._judge()

    def _judge(self) -> None:
        if not self._waiting:
            return
        points, values, violations = map(np.concatenate, zip(*self._waiting, strict=True))
        self._waiting, self._cells = [], 0
        counts = np.isfinite(values).all(axis=1) & ~np.isnan(violations)
        self._finite += counts.sum()
        if self._is_real:
            slack = _ROUNDING * np.maximum(np.abs(self.lower), np.abs(self.upper))
            inside = ((self.lower - slack <= points) & (points <= self.upper + slack)).all(axis=1)
            self._outside, counts = self._outside + (~inside).sum(), counts & inside
        counts &= violations <= 0
        self._keys.append(_row_keys(points[counts]))
        self._values.append(values[counts])

    def _true_values(self, reported: Floats, solutions: Array | None) -> Floats:
        """The values that count behind each reported row, or NaN."""
        self._judge()
        values = np.vstack(self._values)
        places = _find(_row_keys(reported), _row_keys(values))
        if solutions is not None:  # Its values may have been rounded, averaged or penalised.
            places = np.where(places < 0, _find(_row_keys(solutions), np.concatenate(self._keys)), places)
        if (places < 0).any():
            places = np.where(
                places < 0, _find(_row_keys(_single(reported)), _row_keys(_single(values))), places
            )
        return np.vstack([values, np.full(self.objectives, np.nan)])[places]

    def front(self, reported: Floats, solutions: Array | None) -> Front:
        """The front of what an optimiser returns: rows of objectives, and perhaps their solutions."""
        points = solutions if solutions is not None and solutions.shape[1] == self._width else None
        if not self.asked and points is not None and self._is_real:  # It has its own copy of the problem.
            self.evaluate(points[np.isfinite(points).all(axis=1)][: self.budget])
        elif not self.asked:
            return self._as_reported(reported, solutions)
        front = Front.of(self._true_values(reported, points), solutions)
        if not len(front.objectives) and (cause := self._cause_of_nothing(len(reported))):
            raise RunError(cause)
        return front

    def _as_reported(self, reported: Floats, solutions: Array | None) -> Front:
        """For an optimiser that evaluates out of our sight.

        It shows an instance's objectives with their signs.
        """
        if len(reported) and not np.isfinite(reported).all(axis=1).any():
            raise RunError("It gave no point whose objective values are finite.")
        is_shown = len(reported) and isinstance(self.problem, Instance)
        return Front.of(self.as_shown(reported) if is_shown else reported, solutions)

    def _cause_of_nothing(self, returned: int) -> str | None:
        """Why a run has no front, unless it simply kept nothing feasible."""
        if not self._finite:
            return f"All {min(self.asked, self.budget)} evaluations failed or were not finite."
        if not returned or (self._is_real and self.constrained and not self._outside):
            return None
        causes = {
            f"It asked for {self.asked} evaluations, and only the first {self.budget} count.": self.asked
            > self.budget,
            f"{self._outside} of its points were outside the bounds.": self._outside,
            "Return objectives as evaluate gives them, or their solutions too.": True,
        }
        return "None of the points that it returned counts. " + next(
            text for text, holds in causes.items() if holds
        )
