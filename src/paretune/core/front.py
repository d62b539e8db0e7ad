"""What evaluating gives, and the best of it."""

from collections.abc import Sequence
from typing import NamedTuple

import moocore
import numpy as np

from paretune.core.arrays import Array, Floats


class Evaluation(NamedTuple):
    """Designs and their values, with a row each.

    Attributes:
        X: The designs as they were evaluated, after any rounding or repair.
        F: The objectives, all to be minimised. NaN marks a failure.
        G: The constraints, each of which holds at 0 or below.
        violation: The sum of each design's constraints above 0.
        errors: What the failed ones raised, if anything.
    """

    X: Floats
    F: Floats
    G: Floats
    violation: Floats
    errors: tuple[str, ...] = ()

    @classmethod
    def of(cls, X: Array, F: Array, G: Array | None = None, errors: Sequence[str] = ()) -> "Evaluation":
        """From designs, objectives and any constraints, each with a row per design."""
        F = np.asarray(F)
        if G is None or (G := np.asarray(G)).shape[1:] == (0,):
            return cls(X, F, np.empty((len(X), 0)), np.zeros(len(X)), tuple(errors))
        G = G[:, None] if G.ndim == 1 else G
        return cls(X, F, G, np.maximum(G, 0).sum(axis=1), tuple(errors))

    @classmethod
    def joined(cls, parts: Sequence["Evaluation"]) -> "Evaluation":
        """The rows of several, one after another."""
        X, F, G, violation = (np.concatenate(arrays) for arrays in list(zip(*parts, strict=True))[:4])
        return cls(X, F, G, violation, tuple(error for part in parts for error in part.errors))

    def rows(self, which: Array | slice) -> "Evaluation":
        """Some of the rows, by their numbers or by a mask."""
        return Evaluation(self.X[which], self.F[which], self.G[which], self.violation[which])

    @property
    def succeeded(self) -> Array:
        """Which rows have finite values."""
        return np.isfinite(self.F).all(axis=1) & np.isfinite(self.violation)


class Front(NamedTuple):
    """Points that don't dominate each other, with a row each.

    Attributes:
        objectives: Their values, all to be minimised.
        solutions: The design behind each. It has no columns where those are not known.
        constraints: The values of their constraints, likewise.
    """

    objectives: Floats
    solutions: Array
    constraints: Floats

    @classmethod
    def of(
        cls, objectives: Array, solutions: Array | None = None, constraints: Floats | None = None
    ) -> "Front":
        """The distinct, finite, non-dominated rows, in rising order of their objectives."""
        objectives = np.asarray(objectives, np.float64)
        rows = np.flatnonzero(np.isfinite(objectives).all(axis=1))
        if len(rows) > 1:
            rows = rows[moocore.is_nondominated(objectives[rows])]
            rows = rows[np.lexsort(objectives[rows].T[::-1])]
        nothing = np.empty((len(rows), 0))
        return cls(
            objectives[rows], *(nothing if part is None else part[rows] for part in (solutions, constraints))
        )


class KnownFront(NamedTuple):
    """A problem's Pareto front. One that is not `proven` is the best that was found."""

    front: Front
    proven: bool
