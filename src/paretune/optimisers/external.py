"""What optimisers made of a user's own code have in common."""

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import ConfigDict

from paretune.core.arrays import Array, Floats
from paretune.core.digests import digest
from paretune.core.errors import RunError
from paretune.core.front import Front
from paretune.core.problem import MAX_OBJECTIVES, Problem
from paretune.core.settings import key
from paretune.external import user_code
from paretune.external.modules import code_digest
from paretune.io.secrets import from_environment
from paretune.optimisers.loop import Loop
from paretune.optimisers.optimiser import Optimiser

_OWN_KEYS = {"kind", "command", "switches", "function", "timeout", "sources", "parameters"}


def parameters_in(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The values by name, whether they stand beside the optimiser's keys or under `parameters`."""
    return {**settings, **(settings.get("parameters") or {})}


def with_parameters(settings: Mapping[str, Any], parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The settings with other parameters. Those named like a key of the optimiser go under `parameters`."""
    nested = dict(settings.get("parameters") or {})
    nested |= {name: value for name, value in parameters.items() if name in _OWN_KEYS or name in nested}
    beside = {name: value for name, value in parameters.items() if name not in nested}
    return {**settings, **beside} | ({"parameters": nested} if nested else {})


class External(Optimiser):
    """Every key beyond its fields is a parameter of the user's algorithm."""

    model_config = ConfigDict(extra="allow")

    timeout: Annotated[float | None, key("seconds after which a run is ended, and loses its games", gt=0)] = (
        None
    )
    sources: Annotated[list[str | Path] | str, key("more files or folders that decide its results")] = []
    parameters: Annotated[
        dict[str, Any], key("those of its parameters that are named like one of these keys")
    ] = {}

    @abstractmethod
    def drive(self, loop: Loop, seed: int) -> Front:
        return super().drive(loop, seed)

    def all_parameters(self) -> dict[str, Any]:
        return (self.model_extra or {}) | self.parameters

    def active_parameters(self) -> dict[str, Any]:
        return {name: value for name, value in self.all_parameters().items() if value is not None}

    def keywords(self) -> dict[str, Any]:
        """The active parameters, with their secrets."""
        return {name: from_environment(value) for name, value in self.active_parameters().items()}

    def check(self, problem: Problem, evaluations: int) -> None:
        super().check(problem, evaluations)
        self.keywords()

    def has_user_code(self) -> bool:
        return True

    def own_defaults(self) -> dict[str, Any]:
        return self.active_parameters()

    def having(self, parameters: Mapping[str, Any]) -> Self:
        return self.checked(with_parameters(dict(self), parameters), "optimiser.")

    def time_limit(self) -> float | None:
        return self.timeout

    def user_files(self) -> list[Path]:
        return user_code.listed_files(self.sources, "optimiser.sources") + super().user_files()

    def version(self) -> str:
        return digest(super().version(), [code_digest(file) for file in self.user_files()])


def checked_rows(objectives: Any, solutions: Any, problem: Problem) -> tuple[Floats, Array | None]:
    """What a user's algorithm reports, if that makes sense for the problem."""
    try:
        values = np.atleast_2d(np.asarray(objectives, np.float64))
        solutions = None if solutions is None else np.atleast_2d(np.asarray(solutions))
    except (TypeError, ValueError):
        raise RunError(f"It gave {objectives!r:.200}, and not rows of objective values.") from None
    if not values.size:
        return np.empty((0, problem.objectives or 2)), None
    least = max([2, *(index + 1 for index in problem.maximised)])
    allowed = [problem.objectives] if problem.objectives else range(least, MAX_OBJECTIVES + 1)
    if values.ndim != 2 or values.shape[1] not in allowed:
        raise RunError(
            f"It gave rows of {values.shape[-1]} values. "
            f"Each needs {problem.objectives or f'at least {least}'}."
        )
    if solutions is not None and (
        solutions.ndim != 2 or len(solutions) != len(values) or solutions.dtype.kind not in "biuf"
    ):
        raise RunError("Its solutions must be rows of numbers, one per row of objective values.")
    return values, solutions
