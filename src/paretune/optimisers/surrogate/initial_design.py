"""What a surrogate-assisted run starts from: a space-filling sample, or evaluations already made."""

from collections.abc import Sequence
from pathlib import Path

from paretune.core.front import Evaluation
from paretune.core.problem import Problem


def read_initial(
    path: Path, problem: Problem, objectives: Sequence[str] | None, variables: Sequence[str] | None
) -> Evaluation:
    """The evaluations in a table. `objectives` and `variables` name its columns, if the problem doesn't."""
    from paretune.io.evaluations import read_evaluations  # Most workers never need pandas.

    return read_evaluations(path, problem, objectives, variables)
