"""What a surrogate-assisted run starts from: a space-filling sample, or evaluations already made."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from paretune.base.arrays import Floats
from paretune.base.errors import InputError
from paretune.io.paths import expanded
from paretune.problems.problem import RealProblem


def latin_hypercube(count: int, variables: int, seed: int) -> Floats:
    """Points in the unit box with one in each of `count` slices of every variable.

    scipy's would cost each worker a second to import.
    """
    chance = np.random.default_rng(seed)
    slices = chance.permuted(np.tile(np.arange(count), (variables, 1)), axis=1).T
    return (slices + chance.random((count, variables))) / count


def check_within(points: Floats, lower: Floats, upper: Floats, source: str) -> None:
    for row, variable in np.argwhere(~((lower <= points) & (points <= upper)))[:1]:
        raise InputError(
            f"{source}, point {row + 1}: variable {variable + 1} is {points[row, variable]}, "
            f"but must lie between {lower[variable]} and {upper[variable]}."
        )


def read_initial(
    path: Path, objectives: Sequence[str] | None, variables: Sequence[str] | None, problem: RealProblem
) -> tuple[Floats, Floats, Floats]:
    """Points, minimised objectives and violations. A blank value marks a failed evaluation."""
    points, values, violations = read_evaluations(
        path, objectives, variables, problem.lower, problem.upper, problem.objectives
    )
    if violations is None and problem.constrained:
        raise InputError(f"{path} needs a column 'violation', as {problem.name} has constraints.")
    return points, problem.as_shown(values), np.zeros(len(points)) if violations is None else violations


def read_evaluations(
    path: Path,
    objectives: Sequence[str] | None,
    variables: Sequence[str] | None,
    lower: Floats,
    upper: Floats,
    count: int,
) -> tuple[Floats, Floats, Floats | None]:
    """A table's points, its `count` objectives and any violations, for a problem with these bounds."""
    from paretune.io.samples import read_sample  # Most workers never need pandas.

    points, values, violations, is_ordered = read_sample(expanded(path), objectives, variables, failures=True)
    if not is_ordered:
        raise InputError(
            f"{path} does not say which variable is which. Name its columns x1, x2, ..., or list them in the "
            "problem's order, as in optimiser.variables=[width,height]."
        )
    if (points.shape[1], values.shape[1]) != (len(lower), count):
        raise InputError(
            f"{path} has {points.shape[1]} variables and {values.shape[1]} objectives, "
            f"but the problem has {len(lower)} and {count}."
        )
    check_within(points, lower, upper, str(path))
    return points, values, violations
