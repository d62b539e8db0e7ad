"""What optimisers made of a user's own code have in common."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import ConfigDict, PositiveFloat

from paretune.base import user_code
from paretune.base.digests import digest, file_digest
from paretune.base.errors import RunError
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.own import MAX_OBJECTIVES, Instance
from paretune.problems.problem import Front, Problem


class Foreign(Optimiser):
    """Every key beyond its fields is a parameter of the user's algorithm."""

    model_config = ConfigDict(extra="allow")

    timeout: PositiveFloat | None
    sources: list[str | Path] | str

    def parameters(self) -> dict[str, Any]:
        """The active ones."""
        return {name: value for name, value in (self.model_extra or {}).items() if value is not None}

    def having(self, parameters: Mapping[str, Any]) -> Self:
        return self.checked(self.settings() | dict(parameters), "optimiser.")

    def time_limit(self) -> float | None:
        return self.timeout

    def user_files(self) -> list[Path]:
        return user_code.listed_files(self.sources, "optimiser.sources")

    def version(self) -> str:
        return digest(super().version(), [file_digest(file) for file in self.user_files()])


def reported_front(objectives: Any, solutions: Any, problem: Problem) -> Front:
    """The front of what a user's algorithm reports, if that makes sense for the problem."""
    try:
        values = np.atleast_2d(np.asarray(objectives, np.float64))
        solutions = None if solutions is None else np.atleast_2d(np.asarray(solutions))
    except (TypeError, ValueError):
        raise RunError(f"It gave {objectives!r:.200}, and not rows of objective values.") from None
    if not values.size:
        return Front.of(np.empty((0, problem.objectives or 2)))
    least = max([2, *(index + 1 for index in problem.maximised)])
    allowed = [problem.objectives] if problem.objectives else range(least, MAX_OBJECTIVES + 1)
    if values.ndim != 2 or values.shape[1] not in allowed:
        raise RunError(
            f"It gave rows of {values.shape[-1]} values. "
            f"Each needs {problem.objectives or f'at least {least}'}."
        )
    if not np.isfinite(values).all():
        raise RunError("It gave objective values that are not finite.")
    if solutions is not None and (len(solutions) != len(values) or solutions.dtype.kind not in "biuf"):
        raise RunError("Its solutions must be rows of numbers, one per row of objective values.")
    return Front.of(problem.as_shown(values) if isinstance(problem, Instance) else values, solutions)
