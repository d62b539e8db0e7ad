"""Problems that users define: a Python function, a simulator, or an instance for their own solver."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from paretune.base.arrays import Floats
from paretune.base.digests import digest, file_digest
from paretune.base.errors import InputError, RunError
from paretune.external import programs, user_code
from paretune.external.modules import code_digest, lenient_digest
from paretune.external.script_state import settings_digest
from paretune.problems.problem import Problem, RealProblem

MAX_OBJECTIVES = 30
MAX_VARIABLES = 100_000


def maximised_indices(maximise: Sequence[int] | int, objectives: int, name: str) -> tuple[int, ...]:
    """Users count objectives from 1."""
    numbers = np.atleast_1d(maximise).tolist()
    if any(number not in range(1, (objectives or MAX_OBJECTIVES) + 1) for number in numbers):
        raise InputError(f"{name}: maximise={maximise} must list objectives by their numbers, from 1.")
    return tuple(sorted({int(number) - 1 for number in numbers}))


def checked_box(lower: Any, upper: Any, dimension: int | None, name: str) -> tuple[Floats, Floats]:
    try:
        low, high, _ = np.broadcast_arrays(
            np.array(lower, float), np.array(upper, float), np.ones(dimension or 1)
        )
    except (TypeError, ValueError):
        low = high = np.array([np.nan])
    if low.ndim != 1 or not 0 < len(low) <= MAX_VARIABLES or not np.isfinite([low, high]).all():
        raise InputError(
            f"{name} needs the bounds 'lower' and 'upper': lists with one finite number per variable, "
            f"or single numbers and a 'dimension' of at most {MAX_VARIABLES:,}."
        )
    if (reversed_bounds := np.flatnonzero(low > high)).size:
        raise InputError(
            f"{name}: the lower bound of variable {reversed_bounds[0] + 1} is above its upper bound."
        )
    return low.copy(), high.copy()


def checked_objectives(objectives: Any, name: str) -> int:
    if objectives not in range(2, MAX_OBJECTIVES + 1):
        raise InputError(f"{name} must have 2 to {MAX_OBJECTIVES} objectives, not {objectives}.")
    return int(objectives)


class _PointwiseProblem(RealProblem):
    """Each point gives its objectives and then its constraints, which hold at 0 or below."""

    costly = True

    def __init__(
        self,
        code: str,
        lenient_code: str,
        name: str,
        lower: Any = None,
        upper: Any = None,
        dimension: int | None = None,
        objectives: int = 2,
        constraints: int = 0,
        maximise: Sequence[int] = (),
        noisy: bool = False,
    ) -> None:
        self.fingerprint, self.noisy = digest(lenient_code, objectives, constraints), noisy
        self.name, self.objectives = name, checked_objectives(objectives, name)
        self.lower, self.upper = checked_box(lower, upper, dimension, name)
        self.maximised = maximised_indices(maximise, objectives, name)
        self.constraints, self.constrained = constraints, constraints > 0
        self.identity = digest(
            code, self.lower.tolist(), self.upper.tolist(), objectives, constraints, self.maximised
        )
        self._signs = self.as_shown(np.ones(objectives))

    @abstractmethod
    def _values(self, point: Floats) -> Any: ...

    def evaluate(self, points: Floats) -> tuple[Floats, Floats]:
        values = np.empty((len(points), self.objectives + self.constraints))
        for row, point in enumerate(points):
            given = np.asarray(self._values(point.copy()), np.float64).ravel()
            if len(given) != values.shape[1]:
                raise RunError(
                    f"{self.name} gave {len(given)} values, but has objectives={self.objectives} "
                    f"and constraints={self.constraints}."
                )
            values[row] = given
        violation = np.maximum(values[:, self.objectives :], 0).sum(axis=1)
        return values[:, : self.objectives] * self._signs, violation


class FunctionProblem(_PointwiseProblem):
    """A Python function of one vector, given as itself or as `module:function`."""

    def __init__(self, function: Callable | str, name: str | None = None, **shape: Any) -> None:
        code, self.sources = user_code.identity(function), tuple(user_code.source_files(function))
        super().__init__(
            code, digest(code, settings_digest(self.sources)), name or user_code.name_of(function), **shape
        )
        self._function = user_code.load(function)

    def _values(self, point: Floats) -> Any:
        return self._function(point)


class ProgramProblem(_PointwiseProblem):
    """A program that takes the variables as arguments, at `{x}`, and prints one line of values."""

    def __init__(
        self,
        program: str,
        name: str | None = None,
        timeout: float | None = None,
        sources: Sequence[str] = (),
        **shape: Any,
    ) -> None:
        if timeout is not None and (type(timeout) not in (int, float) or timeout <= 0):
            raise InputError(f"timeout={timeout!r} must be a number of seconds above 0.")
        self.program, self._timeout = programs.Program.of(program, "program"), timeout
        self._arguments = self.program.arguments
        if "x" not in programs.placeholders(self._arguments):
            raise InputError(f"program='{program}' needs {{x}} where the variables go.")
        listed = user_code.listed_files(sources, "sources")
        self.sources = (*self.program.files, *listed)
        code, lenient = (
            digest(self._arguments, list(map(of, (self.program.executable, *self.sources))))
            for of in (code_digest, lenient_digest)
        )
        named = [word for argument in self._arguments for word in (argument, argument.partition("=")[2])]
        files = [Path(word) for word in named if Path(word) in self.sources] + listed
        super().__init__(
            code, lenient, name or Path(files[-1] if files else self._arguments[0]).stem, **shape
        )

    def _values(self, point: Floats) -> Any:
        arguments = programs.substitute(self._arguments, {"x": list(map(repr, point.tolist()))})
        return programs.run_program(arguments, self._timeout)


class Instance(Problem):
    """A file or a name that only the user's solver understands.

    Its fronts show how many objectives it has.
    """

    def __init__(
        self, reference: str, name: str | None = None, objectives: int = 0, maximise: Sequence[int] = ()
    ) -> None:
        path = Path(reference)
        self.reference = reference
        self.sources = (path,) if path.is_file() else ()
        self.file = path if self.sources else None
        self.name = name or (path.stem if self.sources else reference)
        self.objectives = objectives and checked_objectives(objectives, self.name)
        self.maximised = maximised_indices(maximise, objectives, self.name)
        content = file_digest(path) if self.sources else reference
        self.identity = digest(content, path.name, self.maximised)
