"""Any multi-objective pymoo problem."""

import inspect
import re
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.digests import digest
from paretune.core.errors import InputError, unknown
from paretune.core.front import Evaluation, Front, KnownFront
from paretune.core.problem import Problem
from paretune.core.variables import Variables
from paretune.external import user_code
from paretune.problems.known_fronts import benchmark_front, from_pymoo
from paretune.problems.own import mark_as_users, one_by_one, split_values
from paretune.problems.pymoo_variables import in_their_form, variables_of

PYMOO_NAMES = {"dimension": "n_var", "objectives": "n_obj"}
OUR_OPTIONS = ("name", "maximise", "noisy", "variables", *PYMOO_NAMES)
_EQUALITY_TOLERANCE = 1e-4  # as in pymoo


def is_pymoo_problem(candidate: Any) -> bool:
    classes = getattr(candidate, "__mro__", type(candidate).__mro__)
    return any(cls.__module__ == "pymoo.core.problem" for cls in classes)


def constructor_parameters(constructor: Any) -> dict[str, inspect.Parameter]:
    """What a class of pymoo's takes by name, itself or by passing keywords on to its bases."""
    found: dict[str, inspect.Parameter] = {}
    for function in constructor.__mro__[:-1] if inspect.isclass(constructor) else [constructor]:
        parameters = inspect.signature(function).parameters.values()
        found = {p.name: p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)} | found
        if not any(p.kind == p.VAR_KEYWORD for p in parameters):
            break
    return found


def check_options(problem: Any, options: dict[str, Any], name: str) -> None:
    """pymoo ignores keywords that it doesn't know, so a misspelt one would give another problem."""
    keys = constructor_parameters(type(problem))
    is_own = not type(problem).__module__.startswith("pymoo.")  # It may read its keywords in any way.
    for key in options.keys() - keys.keys():
        if not is_own or key in problem.data:
            raise unknown(f"option of {name}", key, [*OUR_OPTIONS, *list(keys)[:6]])
    for ours, theirs in PYMOO_NAMES.items():
        if theirs in options and getattr(problem, theirs) != options[theirs]:
            raise InputError(
                f"{name} has {ours}={getattr(problem, theirs)}, and cannot have {options[theirs]}."
            )


def build_named(name: str, options: dict[str, Any]) -> Any:
    """pymoo's problem of that name, or None if it has none."""
    from pymoo.problems import get_problem

    if re.fullmatch(r"wfg\d", name):  # pymoo gives these no default size.
        options = {"n_obj": 2, "n_var": 2 * options.get("n_obj", 2) + 20} | options
    try:
        problem = None if name.startswith("bbob") else get_problem(name, **options)
    except Exception as error:
        if "not found" in str(error):
            return None
        raise InputError(f"pymoo cannot build {name} with the options {options}: {error}") from error
    if problem and re.search("dtlz|zdt", name) and problem.n_var < problem.n_obj:
        raise InputError(f"{name} with {problem.n_obj} objectives needs a 'dimension' of at least as many.")
    return problem


def _as_columns(part: Any, rows: int) -> Floats:
    """pymoo's problems give an array, or a list of its columns."""
    if not isinstance(part, list):
        return part
    with suppress(ValueError):  # This is quicker, where they all have one shape.
        if (columns := np.array(part)).shape[1:] == (rows,):
            return columns.T
    return np.column_stack(part)


class PymooProblem(Problem):
    """`code` is a user's class, instance or `module:object`. Without it, `original` is one of pymoo's own."""

    def __init__(
        self,
        original: Any,
        name: str,
        options: dict[str, Any],
        code: Any = None,
        variables: Any = None,
        **shape: Any,
    ) -> None:
        check_options(original, options, name)
        self.original = original
        chosen = variables_of(original, name) if variables is None else Variables.of(variables)
        if len(chosen) != original.n_var:
            raise InputError(f"{name} has {original.n_var} variables, and 'variables' has {len(chosen)}.")
        super().__init__(name, chosen, original.n_obj, constraints=original.n_constr, **shape)
        self._outputs = ["F", *["G"] * (original.n_ieq_constr > 0), *["H"] * (original.n_eq_constr > 0)]
        settings = repr(sorted(options.items()))
        if type(original).__module__.startswith("pymoo."):
            origin = type(original).__name__ if code is None else user_code.identity(code)
            self.identity = digest(origin, version("pymoo"), settings, self.shape())
        else:
            mark_as_users(self, code, settings)

    def _columns(self, designs: Array) -> Floats:
        values: dict[str, Any] = {}
        if self.costly or self.original.elementwise:
            values = self.original.evaluate(
                designs, return_values_of=self._outputs, return_as_dictionary=True
            )
        else:  # Its own problems need none of the checks, which would take most of the time.
            self.original._evaluate(designs, values)
        parts = [_as_columns(values[name], len(designs)) for name in self._outputs]
        if "H" in self._outputs:
            parts[-1] = np.abs(parts[-1]) - _EQUALITY_TOLERANCE
        return parts[0] if len(parts) == 1 else np.column_stack(parts)

    def values(self, X: Floats) -> Evaluation:
        designs = in_their_form(self.original, self.variables, X)
        if self.original.elementwise and type(self.original.elementwise_runner).__name__.startswith("Looped"):
            return one_by_one(self, X, lambda row: self._columns(designs[row : row + 1]))
        return split_values(self, X, np.asarray(self._columns(designs), np.float64))

    def known_front(self, seconds: float | None = None) -> KnownFront | None:
        """A sample of the front's formula.

        A user's class must state its own, as it may have moved its base's.
        """
        if self.maximised:
            return None
        points = None if self.costly else benchmark_front(self.original)
        if self.costly and "_calc_pareto_front" in vars(type(self.original)):
            with suppress(Exception):  # It is pymoo's custom to raise where there is no front of this size.
                points = from_pymoo(self.original)
        return None if points is None else KnownFront(Front.of(np.atleast_2d(points)), proven=True)
