"""The true evaluations of a surrogate-assisted run."""

import numpy as np

from paretune.base.arrays import Array, Floats
from paretune.problems.problem import Front
from paretune.surrogates.standing import best_and_latest, ranks


class Rows:
    """A table that grows without being copied each time."""

    def __init__(self, columns: int) -> None:
        self._room = np.empty((64, columns))
        self.all = self._room[:0]

    def extend(self, rows: Floats) -> None:
        size = len(self.all) + len(rows)
        if size > len(self._room):
            self._room = np.vstack([self.all, np.empty((size + len(rows), self._room.shape[1]))])
        self._room[len(self.all) : size] = rows
        self.all = self._room[:size]


class Archive:
    """Every point that was paid for, and the values of those that succeeded."""

    def __init__(self, lower: Floats, upper: Floats, objectives: int) -> None:
        self.lower, self.upper, self.objectives = lower, upper, objectives
        self._width = np.where(upper > lower, upper - lower, 1.0)
        self._points, self._units = Rows(len(lower)), Rows(len(lower))
        self._values, self._violations = Rows(objectives), Rows(1)
        self._claimed: set[bytes] = set()
        self._succeeded: list[bool] = []  # for each evaluation, in the order of arrival

    def __len__(self) -> int:
        return len(self._points.all)

    @property
    def claims(self) -> int:
        return len(self._claimed)

    @property
    def units(self) -> Floats:
        """The successful points, scaled to the unit box."""
        return self._units.all

    def to_points(self, units: Floats) -> Floats:
        return np.minimum(self.lower + units * self._width, self.upper)

    def to_units(self, points: Floats) -> Floats:
        return (points - self.lower) / self._width

    def claim(self, point: Floats) -> bool:
        """Reserve a point for evaluation. False if it, or one within rounding of it, was reserved before."""
        before = self.claims
        self._claimed.add((np.rint(self.to_units(point) * 2.0**40) + 0.0).tobytes())
        return self.claims > before

    def add(self, points: Floats, values: Floats, violations: Floats) -> None:
        """Record evaluations of claimed points. No model ever sees those that are not finite."""
        good = np.isfinite(values).all(axis=1) & np.isfinite(violations)
        self._succeeded += good.tolist()
        self._points.extend(points[good])
        self._units.extend(self.to_units(points[good]))
        self._values.extend(values[good])
        self._violations.extend(violations[good, None])

    def targets(self) -> Floats:
        """What a surrogate learns: the objectives and, once a point was infeasible, a column for that.

        A violation is 0 wherever it is met, so no interpolation of it would ever predict a feasible point.
        The column is therefore -1 for feasible points, and grows from 1 with the violation.
        """
        violations = self._violations.all[:, 0]
        if not (violations > 0).any():
            return self._values.all
        typical = violations[np.argmax(violations > 0)]
        feasibility = np.where(violations > 0, 1 + np.log1p(np.maximum(violations, 0) / typical), -1.0)
        return np.column_stack([self._values.all, feasibility])

    def front(self, without_last: int = 0) -> Front:
        """The front of all evaluations, or as it was so many evaluations ago."""
        size = len(self) - sum(self._succeeded[len(self._succeeded) - without_last :])
        return Front.of(self._values.all[:size], self._points.all[:size], self._violations.all[:size, 0])


def capped_rows(targets: Floats, objectives: int, cap: int) -> Array:
    """At most `cap` rows: the best and the latest. They are chosen afresh only once the cap is reached again.

    In between, rows are only appended, which lets a model update itself.
    """
    spare = max(cap // 4, 1)
    thinned = len(targets) - (len(targets) - cap - 1) % spare
    kept = best_and_latest(ranks(targets[:thinned], objectives), cap // 2, cap - spare + 1)
    return np.concatenate([kept, np.arange(thinned, len(targets))])
