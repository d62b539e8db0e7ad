"""What every problem is: variables, objectives with directions, constraints, and a way to evaluate."""

from collections import Counter
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.errors import InputError, RunError
from paretune.core.front import Evaluation, Front, KnownFront
from paretune.core.variables import Variable, Variables

if TYPE_CHECKING:
    from paretune.external.programs import Program
    from paretune.problems.native import Native

MAX_OBJECTIVES = 30
MAX_CONSTRAINTS = 100_000
Names = int | Sequence[str]  # a count stands for f1, f2, ... or g1, g2, ...


def _names(given: Any, letter: str, allowed: range, rule: str) -> tuple[str, ...]:
    names = [given] if isinstance(given, str) else given
    count = len(names) if isinstance(names, Sequence) else names if isinstance(names, Real) else None
    if count not in allowed:
        raise InputError(f"{rule}, not {given}.")
    return tuple(
        map(str, names) if isinstance(names, Sequence) else (f"{letter}{n + 1}" for n in range(int(names)))
    )


def _maximised(maximise: Any, names: Sequence[str], owner: str) -> tuple[int, ...]:
    listed = (
        list(maximise)
        if isinstance(maximise, Sequence | np.ndarray) and not isinstance(maximise, str)
        else [maximise]
    )
    numbers = [names.index(item) + 1 if item in names else item for item in listed]
    if any(number not in range(1, (len(names) or MAX_OBJECTIVES) + 1) for number in numbers):
        raise InputError(
            f"{owner}: maximise={maximise} must list objectives by their names, or by their numbers from 1."
        )
    return tuple(sorted({int(number) - 1 for number in numbers}))


class Problem:
    """A multi-objective problem. A subclass calls this constructor, and defines `values`.

    Inside paretune every objective is minimised. A maximised one is negated on the way in, by
    `evaluate_batch`, and on the way out, by `as_shown`. A problem can be pickled, to reach the workers.

    Args:
        name: Its name in tables.
        variables: A mapping of each name to its keys, such as `{"speed": {"type": "real", "range": [1, 9]}}`.
        objectives: Their names, or how many there are.
        maximise: The objectives to maximise, by name or by number from 1.
        constraints: Their names, or how many there are. Each holds at 0 or below.
        noisy: Whether one design's values vary, so that repeating an evaluation proves nothing.

    Examples:
        >>> class Beam(Problem):
        ...     def __init__(self):
        ...         variables = {"width": [1.0, 5.0], "ribs": [1, 8]}
        ...         super().__init__("beam", variables, ["mass", "stiffness"], maximise="stiffness")
        ...
        ...     def values(self, X):
        ...         return Evaluation.of(X, np.column_stack([X.prod(axis=1), X[:, 1] ** 2]))
        >>> Beam().evaluate([[2.0, 3.2]])[0].tolist()
        [[6.0, -9.0]]
    """

    identity: str = ""  # a digest of everything that decides the values
    fingerprint: str = ""  # of a costly one: the same, but blind to comments in any language
    sources: tuple[Path, ...] = ()  # the user's files that define it
    file: Path | None = None  # the one that it is named after
    reference: str | None = None  # what a user's solver gets in its place, if only that can evaluate it
    program: "Program | None" = None
    costly: bool = False  # It is the user's own code, whose every evaluation may take hours.
    is_compiled: bool = False  # It is one of our kernels, which are quick and cannot crash.

    def __init__(
        self,
        name: str,
        variables: Variables | Mapping[str, Any] | Sequence[Variable],
        objectives: Names = 2,
        maximise: Sequence[int | str] | int | str = (),
        constraints: Names = 0,
        noisy: bool = False,
    ) -> None:
        self.name, self.variables, self.noisy = str(name), Variables.of(variables), noisy
        is_open = objectives == 0 and not len(self.variables)  # Then its fronts show how many there are.
        rule = f"{name} must have 2 to {MAX_OBJECTIVES} objectives"
        self.objective_names = () if is_open else _names(objectives, "f", range(2, MAX_OBJECTIVES + 1), rule)
        rule = f"{name} needs the names of its constraints, or their count"
        self.constraint_names = _names(constraints, "g", range(MAX_CONSTRAINTS + 1), rule)
        self.objectives = len(self.objective_names)
        self.maximised = _maximised(maximise, self.objective_names, name)
        self.lower, self.upper = self.variables.lower, self.variables.upper
        columns = Counter(["run", *self.variables.names, *self.objective_names, *self.constraint_names])
        for twice in (column for column, count in columns.items() if count > 1):
            raise InputError(
                f"{name} would have two columns named '{twice}' in its table of designs. Rename one."
            )

    def values(self, X: Floats) -> Evaluation:
        """Evaluate valid designs, one per row. The objectives have the problem's own signs."""
        raise InputError(f"{self.name} can be evaluated only by your own solver.")

    def evaluate_batch(self, X: Any) -> Evaluation:
        """The evaluation of the designs that are nearest to these rows, with every objective minimised."""
        X = np.array(X, np.float64, ndmin=2)
        if X.shape[1:] != self.lower.shape:
            raise InputError(
                f"{self.name} needs rows of {len(self.lower)} variables, not an array of shape {X.shape}."
            )
        evaluation = self.values(self.variables.snapped(X))
        if self.costly:
            shapes = (len(X), self.objectives), (len(X), len(self.constraint_names))
            if not isinstance(evaluation, Evaluation) or (evaluation.F.shape, evaluation.G.shape) != shapes:
                raise RunError(
                    f"{self.name} must give Evaluation.of(X, F, G), with F and G of the shapes {shapes}."
                )
        return evaluation._replace(F=self.as_shown(evaluation.F)) if self.maximised else evaluation

    def evaluate(self, points: Any) -> tuple[Array, Floats]:
        """Minimised objectives, with a row per point, and each one's violation, which is 0 if feasible."""
        return self.as_pair(self.evaluate_batch(points))

    def as_pair(self, evaluation: Evaluation) -> tuple[Array, Floats]:
        """What `evaluate` gives of an evaluation."""
        return evaluation.F, evaluation.violation

    def native(self, columns: Array) -> "Native | None":
        """Its compiled form, if it has one. `columns` says which gene stands for each column of a design."""
        return None

    def repaired(self, X: Floats) -> Floats:
        """The designs that evaluating these valid ones would turn them into."""
        return X

    def as_shown(self, objectives: Floats) -> Floats:
        """Objectives with the user's signs. It is its own inverse."""
        shown = np.array(objectives, np.float64)
        shown[..., list(self.maximised)] *= -1
        return shown

    def shape(self) -> list[Any]:
        """All that the constructor was told about the values, as plain data."""
        return [self.variables.description(), self.objective_names, self.constraint_names, self.maximised]

    def known_front(self, seconds: float | None = None) -> KnownFront | None:
        """The Pareto front, found within a time limit or else within a fixed amount of work."""
        return None

    def has_known_front(self) -> bool:
        return self.known_front() is not None

    def corners(self) -> tuple[Floats, Floats] | None:
        """Ideal and nadir, where the problem's makers prescribe them for scaling."""
        return None

    def ordinary_worst(self) -> Floats | None:
        """The worst objectives of random designs, where the front alone is too small to scale by."""
        return None

    def solution_texts(self, solutions: Array) -> list[str]:
        """Each design as one cell of fronts.csv."""
        if not self.variables.named or solutions.shape[1] != len(self.variables):
            return [" ".join(map(repr, row)) for row in solutions.tolist()]
        return [
            " ".join(map(str, row)) for row in zip(*self.variables.cells(solutions).values(), strict=True)
        ]

    def order_rows(self, front: Front) -> list[tuple[Any, ...]]:
        """Its rows of orders.csv, where its designs order named units."""
        return []
