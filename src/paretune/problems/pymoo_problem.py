"""Any multi-objective pymoo problem over real vectors."""

import inspect
import re
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import numpy as np

from paretune.base import user_code
from paretune.base.arrays import Floats
from paretune.base.digests import digest
from paretune.base.directions import even_weights
from paretune.base.errors import InputError
from paretune.problems.own import checked_box, checked_objectives, maximised_indices
from paretune.problems.problem import Front, KnownFront, RealProblem

_FRONT_POINTS = 500
_EQUALITY_TOLERANCE = 1e-4  # as in pymoo


def is_pymoo_problem(candidate: Any) -> bool:
    classes = getattr(candidate, "__mro__", type(candidate).__mro__)
    return any(cls.__module__ == "pymoo.core.problem" for cls in classes)


def build_named(name: str, options: dict[str, Any]) -> Any:
    """pymoo's problem of that name, or None if it has none."""
    from pymoo.problems import get_problem

    if re.fullmatch(r"wfg\d", name):  # pymoo gives these no default size.
        options = {"n_obj": 2, "n_var": 2 * options.get("n_obj", 2) + 20} | options
    try:
        return None if name.startswith("bbob") else get_problem(name, **options)
    except Exception as error:
        if "not found" in str(error):
            return None
        raise InputError(f"pymoo cannot build {name} with the options {options}: {error}") from error


class PymooProblem(RealProblem):
    """`code` is a user's class, instance or `module:object`. Without it, `problem` is one of pymoo's own."""

    def __init__(
        self, problem: Any, name: str, options: dict[str, Any], code: Any = None, maximise: Sequence[int] = ()
    ) -> None:
        self.original, self.name = problem, name
        self.objectives = checked_objectives(problem.n_obj, name)
        if getattr(problem, "vars", None) or problem.vtype in (int, bool):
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

        pymoo downloads other fronts or draws them unseeded, so they are out.
        """
        names = {
            name
            for cls in type(self.original).__mro__
            if (method := vars(cls).get("_calc_pareto_front"))
            for name in inspect.unwrap(method).__code__.co_names
        }
        if self.maximised or names & {"Remote", "_calc_pareto_set_interior"}:
            return None
        takes_directions = "ref_dirs" in inspect.signature(self.original._calc_pareto_front).parameters
        directions = (
            {"ref_dirs": even_weights(_FRONT_POINTS, self.objectives).copy()} if takes_directions else {}
        )
        try:
            points = self.original._calc_pareto_front(**directions)
        except Exception:  # pymoo raises a bare Exception where it has no front for this many objectives.
            return None
        return None if points is None else KnownFront(Front.of(np.atleast_2d(points)), proven=True)
