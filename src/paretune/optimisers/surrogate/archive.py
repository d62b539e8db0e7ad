"""The true evaluations of a surrogate-assisted run."""

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.front import Evaluation
from paretune.core.variables import Variables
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

    def __init__(self, variables: Variables, objectives: int) -> None:
        self.variables, self.objectives = variables, objectives
        self._lower, self._upper = variables.search_lower, variables.search_upper
        self._width = np.where(self._upper > self._lower, self._upper - self._lower, 1.0)
        self._points, self._normalised = Rows(len(variables)), Rows(len(variables))
        self._values, self._violations = Rows(objectives), Rows(1)
        self._told: list[Evaluation] = []
        self._claimed: set[bytes] = set()

    def __len__(self) -> int:
        return len(self._points.all)

    @property
    def claims(self) -> int:
        return len(self._claimed)

    @property
    def normalised(self) -> Floats:
        """The successful points, scaled to the unit box."""
        return self._normalised.all

    def to_points(self, normalised: Floats) -> Floats:
        return self.variables.from_search(np.minimum(self._lower + normalised * self._width, self._upper))

    def normalise(self, points: Floats) -> Floats:
        return (self.variables.to_search(points) - self._lower) / self._width

    def snap(self, normalised: Floats) -> Floats:
        """The nearest valid designs, in the unit box."""
        if self.variables.are_plain:
            return normalised * (self._upper > self._lower)
        return self.normalise(self.to_points(normalised))

    def _key(self, point: Floats) -> bytes:
        return (np.rint(self.normalise(point) * 2.0**40) + 0.0).tobytes()

    def is_free(self, normalised: Floats) -> bool:
        """Whether the design at this point of the unit box has not been claimed."""
        return self._key(self.to_points(normalised)) not in self._claimed

    def claim(self, point: Floats) -> bool:
        """Reserve a point for evaluation. False if it, or one within rounding of it, was reserved before."""
        before = self.claims
        self._claimed.add(self._key(point))
        return self.claims > before

    def add(self, evaluation: Evaluation) -> None:
        """Record evaluations of claimed points. No model ever sees those that are not finite."""
        self._told.append(evaluation._replace(X=self.normalise(evaluation.X), errors=()))
        good = evaluation.rows(evaluation.succeeded)
        self._points.extend(good.X)
        self._normalised.extend(self.normalise(good.X))
        self._values.extend(good.F)
        self._violations.extend(good.violation[:, None])

    def told(self) -> Evaluation:
        """Every evaluation, with its design in the unit box."""
        self._told = [Evaluation.joined(self._told)]
        return self._told[0]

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

    def successes(self) -> Evaluation:
        return Evaluation.of(self._points.all, self._values.all, self._violations.all)


def capped_rows(targets: Floats, objectives: int, cap: int) -> Array:
    """At most `cap` rows: the best and the latest. They are chosen afresh only once the cap is reached again.

    In between, rows are only appended, which lets a model update itself.
    """
    spare = max(cap // 4, 1)
    thinned = len(targets) - (len(targets) - cap - 1) % spare
    kept = best_and_latest(ranks(targets[:thinned], objectives), cap // 2, cap - spare + 1)
    return np.concatenate([kept, np.arange(thinned, len(targets))])
