"""What a surrogate-assisted run starts from: a space-filling sample, or evaluations already made."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.front import Evaluation
from paretune.core.problem import Problem


def latin_hypercube(count: int, variables: int, seed: int) -> Floats:
    """Points in the unit box with one in each of `count` slices of every variable.

    scipy's would cost each worker a second to import.
    """
    rng = np.random.default_rng(seed)
    slices = rng.permuted(np.tile(np.arange(count), (variables, 1)), axis=1).T
    return (slices + rng.random((count, variables))) / count


def read_initial(
    path: Path, problem: Problem, objectives: Sequence[str] | None, variables: Sequence[str] | None
) -> Evaluation:
    """The evaluations in a table. `objectives` and `variables` name its columns, if the problem doesn't."""
    from paretune.io.evaluations import read_evaluations  # Most workers never need pandas.

    return read_evaluations(path, problem, objectives, variables)
