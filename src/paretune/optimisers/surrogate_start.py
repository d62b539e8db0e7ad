"""What a surrogate-assisted run starts from: a space-filling sample, or evaluations already made."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from paretune.base.arrays import Floats
from paretune.base.errors import InputError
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
    path: Path, names: Sequence[str] | None, problem: RealProblem
) -> tuple[Floats, Floats, Floats]:
    """Points, minimised objectives and violations. A constrained problem's file has a column `violation`."""
    from paretune.base.samples import read_sample  # Most workers never need pandas.

    count, variables = problem.objectives, len(problem.lower)
    if problem.constrained:
        names = [*(names or (f"f{number + 1}" for number in range(count))), "violation"]
    points, values = read_sample(path, names)
    if (points.shape[1], values.shape[1] - problem.constrained) != (variables, count):
        raise InputError(
            f"{path} has {points.shape[1]} variables and {values.shape[1] - problem.constrained} objectives, "
            f"but {problem.name} has {variables} and {count}."
        )
    check_within(points, problem.lower, problem.upper, str(path))
    violations = values[:, count] if problem.constrained else np.zeros(len(points))
    return points, problem.as_shown(values[:, :count]), violations
