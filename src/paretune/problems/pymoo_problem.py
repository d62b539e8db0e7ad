"""Any multi-objective pymoo problem over real vectors."""

import inspect
import re
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import numpy as np

from paretune.base.arrays import Floats
from paretune.base.digests import digest
from paretune.base.errors import InputError, unknown
from paretune.external import user_code
from paretune.external.script_state import settings_digest
from paretune.problems.known_fronts import benchmark_front, from_pymoo
from paretune.problems.own import checked_box, checked_objectives, maximised_indices
from paretune.problems.problem import Front, KnownFront, RealProblem

PYMOO_NAMES = {"dimension": "n_var", "objectives": "n_obj"}
OUR_OPTIONS = ("name", "maximise", "noisy", *PYMOO_NAMES)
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
    if problem and "dtlz" in name and problem.n_var < problem.n_obj:
        raise InputError(f"{name} with {problem.n_obj} objectives needs a 'dimension' of at least as many.")
    return problem


def _has_real_variables(problem: Any) -> bool:
    is_binary = any(cls.__name__ == "ZDT5" for cls in type(problem).__mro__)  # It claims to be real.
    return not (is_binary or getattr(problem, "vars", None)) and np.dtype(problem.vtype).kind == "f"


class PymooProblem(RealProblem):
    """`code` is a user's class, instance or `module:object`. Without it, `problem` is one of pymoo's own."""

    def __init__(
        self,
        problem: Any,
        name: str,
        options: dict[str, Any],
        code: Any = None,
        maximise: Sequence[int] = (),
        noisy: bool = False,
    ) -> None:
        self.original, self.name = problem, name
        check_options(problem, options, name)
        self.objectives = checked_objectives(problem.n_obj, name)
        if not _has_real_variables(problem):
            raise InputError(
                f"{name} has variables that are not real numbers. Round them inside the problem."
            )
        self.lower, self.upper = checked_box(problem.xl, problem.xu, problem.n_var, name)
        self.maximised = maximised_indices(maximise, self.objectives, name)
        self.constrained = problem.n_constr > 0
        self.costly = code is not None and not type(problem).__module__.startswith("pymoo.")
        self.sources = tuple(user_code.source_files(code)) if self.costly else ()
        origin = [type(problem).__name__, name] if code is None else user_code.identity(code)
        library = None if self.costly else version("pymoo")
        self.identity = digest(origin, library, repr(sorted(options.items())), self.maximised)
        self.fingerprint = digest(origin, repr(sorted(options.items())), settings_digest(self.sources))
        self.noisy = noisy
        self._outputs = ["F", *["G"] * (problem.n_ieq_constr > 0), *["H"] * (problem.n_eq_constr > 0)]

    def evaluate(self, points: Floats) -> tuple[Floats, Floats]:
        values = self.original.evaluate(
            points.copy(), return_values_of=self._outputs, return_as_dictionary=True
        )
        violation = np.zeros(len(points))
        if "G" in self._outputs:
            violation += np.maximum(values["G"], 0).sum(axis=1)
        if "H" in self._outputs:
            violation += np.maximum(np.abs(values["H"]) - _EQUALITY_TOLERANCE, 0).sum(axis=1)
        return self.as_shown(values["F"]) if self.maximised else values["F"], violation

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
