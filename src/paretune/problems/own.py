"""Problems that users define: a Python function, a simulator, or an instance for their own solver."""

import dataclasses
import traceback
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.digests import digest, file_digest
from paretune.core.errors import InputError, RunError
from paretune.core.front import Evaluation
from paretune.core.problem import Names, Problem
from paretune.core.variables import Variables
from paretune.external import programs, user_code
from paretune.external.modules import code_digest, lenient_digest
from paretune.external.script_state import settings_digest

if TYPE_CHECKING:
    from paretune.problems.native import Native


def variables_of(variables: Any, lower: Any, upper: Any, dimension: int | None, owner: str) -> Variables:
    """From named variables, or else from bounds."""
    if variables is not None and not (lower is upper is dimension is None):
        raise InputError(f"{owner} has 'variables', so it takes no 'lower', 'upper' or 'dimension'.")
    return Variables.box(lower, upper, dimension, owner) if variables is None else Variables.of(variables)


def mark_as_users(problem: Problem, code: Any, *options: object, data: Sequence[Path] = ()) -> None:
    """Note that a user's Python code, given as itself or as `module:object`, is behind a problem."""
    identity, problem.costly = user_code.identity(code), True
    problem.sources, options = (*user_code.source_files(code), *data), (*options, *map(file_digest, data))
    problem.identity = digest(identity, problem.shape(), *options)
    problem.fingerprint = digest(identity, settings_digest(problem.sources), _meaning(problem), *options)


def _meaning(problem: Problem) -> list[Any]:
    """What a stored evaluation's numbers stand for.

    Bounds and directions may change without touching that.
    """
    variables = [(one.name, one.type, one.values, one.size) for one, _ in problem.variables.named]
    return [variables, problem.objective_names, problem.constraint_names]


def split_values(problem: Problem, X: Floats, values: Floats, errors: Sequence[str] = ()) -> Evaluation:
    """From rows that hold the objectives and then any constraints."""
    if not problem.constraint_names:
        return Evaluation.of(X, values, None, errors)
    return Evaluation.of(X, values[:, : problem.objectives], values[:, problem.objectives :], errors)


def one_by_one(problem: Problem, X: Floats, values_of: Callable[[int], Any]) -> Evaluation:
    """From the objectives and constraints of each row by its number. A row that raises is a failed one."""
    values, errors = np.full((len(X), problem.objectives + len(problem.constraint_names)), np.nan), []
    for row in range(len(X)):
        try:
            values[row] = values_of(row)
        except (RunError, InputError) as error:
            errors.append(str(error))
        except Exception as error:
            errors.append("".join(traceback.format_exception(error, limit=-1)[1:]).rstrip())
    return split_values(problem, X, values, errors)


class OwnProblem(Problem):
    """A problem from the options that users write. It gives its objectives and then its constraints."""

    def __init__(
        self,
        name: str,
        variables: Any = None,
        lower: Any = None,
        upper: Any = None,
        dimension: int | None = None,
        objectives: Names = 2,
        constraints: Names = 0,
        maximise: Sequence[int | str] = (),
        noisy: bool = False,
    ) -> None:
        chosen = variables_of(variables, lower, upper, dimension, name)
        super().__init__(name, chosen, objectives, maximise, constraints, noisy)
        self._outputs = (*self.objective_names, *self.constraint_names)

    def _in_order(self, given: Any) -> Any:
        """What a function returned, with anything that has names put in the problem's order."""
        if hasattr(given, "_asdict") and set(self._outputs) & set(given._fields):
            given = given._asdict()
        elif dataclasses.is_dataclass(given):
            given = vars(given)
        elif isinstance(given, np.ndarray | np.void) and given.dtype.names:
            given = {name: given[name] for name in given.dtype.names}
        if not hasattr(given, "keys") or not any(isinstance(key, str) for key in given.keys()):  # noqa: SIM118
            return given
        if missing := [name for name in self._outputs if name not in given]:
            raise RunError(f"{self.name} gave {', '.join(map(str, given.keys()))}, and no '{missing[0]}'.")
        return [given[name] for name in self._outputs]

    def _row(self, given: Any) -> Floats:
        given = self._in_order(given)
        try:
            row = np.asarray(given, np.float64).ravel()
        except ValueError:  # The objectives and the constraints may come as a list each.
            row = np.hstack(given).astype(np.float64)
        if len(row) != len(self._outputs):
            raise RunError(
                f"{self.name} gave {len(row)} values, but has objectives={self.objectives} "
                f"and constraints={len(self.constraint_names)}."
            )
        return row


def _by_row_number(values: Any) -> Any:
    """pandas' index still says which design a row is of, after any sorting."""
    is_numbered = hasattr(values, "sort_index") and set(values.index) == set(range(len(values)))
    return values.sort_index() if is_numbered else values


class FunctionProblem(OwnProblem):
    """A Python function of named variables or of one vector, given as itself or as `module:function`."""

    def __init__(
        self,
        function: Callable | str,
        name: str | None = None,
        vectorised: bool = False,
        sources: Sequence[str] = (),
        **shape: Any,
    ) -> None:
        super().__init__(name or user_code.name_of(function), **shape)
        self._function, self._vectorised = user_code.load(function), vectorised
        if self.variables.named:
            user_code.check_takes(self._function, self.variables.names, self.name)
        mark_as_users(self, function, vectorised, data=user_code.listed_files(sources, "sources"))

    def values(self, X: Floats) -> Evaluation:
        if self._vectorised:
            return self._all_at_once(X)
        if not self.variables.named:
            return one_by_one(self, X, lambda row: self._row(self._function(X[row].copy())))
        columns = {
            name: own.tolist() if own.ndim == 1 else own for name, own in self.variables.columns(X).items()
        }
        return one_by_one(
            self,
            X,
            lambda row: self._row(self._function(**{name: own[row] for name, own in columns.items()})),
        )

    def native(self, columns: Array) -> "Native | None":
        if self._vectorised or not user_code.is_numba(self._function):
            return None
        from paretune.problems.numba_function import native_function

        return native_function(self._function, self.variables, columns, self._outputs)

    def _all_at_once(self, X: Floats) -> Evaluation:
        given = (
            self._function(**self.variables.columns(X)) if self.variables.named else self._function(X.copy())
        )
        given = _by_row_number(self._in_order(given))
        if isinstance(given, list | tuple):  # of columns, or of blocks of them
            given = np.column_stack(
                [_by_row_number(part) if np.ndim(part) else np.full(len(X), part) for part in given]
            )
        values = np.array(given, np.float64)
        if values.shape != (len(X), len(self._outputs)):
            raise RunError(
                f"{self.name} gave values of shape {values.shape} for {len(X)} designs. "
                "Return a tuple or a mapping "
                f"of columns, or an array with a row per design, for {', '.join(self._outputs)}."
            )
        return split_values(self, X, values)


class ProgramProblem(OwnProblem):
    """A program that takes the variables as arguments, at their names or at `{x}`, and prints one line."""

    costly = True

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
        self._arguments, listed = self.program.arguments, user_code.listed_files(sources, "sources")
        self.sources = (*self.program.files, *listed)
        words = (
            Path(word) for argument in self._arguments for word in (argument, argument.partition("=")[2])
        )
        named = [file for file in words if file in self.sources] + listed
        super().__init__(name or Path(named[-1] if named else self._arguments[0]).stem, **shape)
        used, names = programs.placeholders(self._arguments), {one.name for one, _ in self.variables.named}
        if names and (strange := used - names - {"x"}):
            raise InputError(f"program='{program}' has {{{min(strange)}}}, which is none of its variables.")
        if ("x" not in used or "x" in names) and (unused := (names or {"x"}) - used):
            raise InputError(f"program='{program}' needs {{{min(unused)}}} where that variable goes.")
        files = (self.program.executable, *self.sources)
        self.identity = digest(self._arguments, list(map(code_digest, files)), self.shape())
        self.fingerprint = digest(self._arguments, list(map(lenient_digest, files)), _meaning(self))

    def _words(self, design: Floats) -> Mapping[str, list[str]]:
        columns = self.variables.columns(design[None]) if self.variables.named else {"x": design}
        words = {
            name: [
                programs.as_argument(value)
                for value in (own.astype(int) if own.dtype == bool else own).ravel().tolist()
            ]
            for name, own in columns.items()
        }
        return {"x": [word for own in words.values() for word in own]} | words

    def values(self, X: Floats) -> Evaluation:
        def printed(row: int) -> Floats:
            arguments = programs.substitute(self._arguments, self._words(X[row]))
            return self._row(programs.run_program(arguments, self._timeout))

        return one_by_one(self, X, printed)


class Instance(Problem):
    """A file or a name that only the user's solver understands.

    Its fronts may show its number of objectives.
    """

    def __init__(
        self,
        reference: str,
        name: str | None = None,
        objectives: Names = 0,
        maximise: Sequence[int | str] = (),
    ) -> None:
        path = Path(reference)
        self.reference, self.file = reference, path if path.is_file() else None
        self.sources = (path,) if self.file else ()
        super().__init__(name or (path.stem if self.file else reference), Variables(), objectives, maximise)
        self.identity = digest(file_digest(path) if self.file else reference, path.name, self.maximised)
