"""jMetalPy's problems, which need the extra paretune[jmetal]."""

import importlib
import inspect
import pkgutil
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.digests import digest
from paretune.core.errors import InputError, unknown
from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.core.variables import Variable, Variables
from paretune.problems.own import mark_as_users, one_by_one

SUITES = ("re", "rwa", "uf", "lircmop", "zcat", "lz09")
JMETAL_NAMES = {"dimension": "number_of_variables", "objectives": "number_of_objectives"}


class BrokenError(InputError):
    """One of jMetalPy's own problems does not work."""


def _kinds(candidate: Any) -> set[str]:
    classes = getattr(candidate, "__mro__", type(candidate).__mro__)
    return {cls.__name__ for cls in classes if cls.__module__ == "jmetal.core.problem"}


def is_jmetal_problem(candidate: Any) -> bool:
    return bool(_kinds(candidate))


@cache
def _classes() -> dict[str, list[type]]:
    """The problems in each of jMetalPy's modules, without the base classes of its suites."""
    try:
        package = importlib.import_module("jmetal.problem.multiobjective")
    except ModuleNotFoundError:
        raise InputError(
            "This problem needs jMetalPy. Install paretune with its extra, as 'paretune[jmetal]'."
        ) from None
    modules = [
        importlib.import_module(f"{package.__name__}.{one.name}")
        for one in pkgutil.iter_modules(package.__path__)
    ]
    return {
        (suite := module.__name__.rpartition(".")[2]): [
            cls
            for name, cls in vars(module).items()
            if inspect.isclass(cls)
            and cls.__module__ == module.__name__
            and _kinds(cls)
            and name.lower() != suite
        ]
        for module in modules
    }


def named_classes(name: str) -> list[type]:
    """The problem of this name, or those of the suite."""
    by_name = {cls.__name__.lower(): [cls] for classes in _classes().values() for cls in classes}
    known = by_name | {suite: _classes()[suite] for suite in SUITES}
    if (tidy := name.lower().replace("-", "")) not in known:
        raise unknown("problem or suite of jMetalPy", tidy, known)
    return known[tidy]


def _variables(original: Any, size: int, name: str) -> Variables:
    kinds = _kinds(original)
    if "FloatProblem" in kinds:
        return Variables.box(original.lower_bound, original.upper_bound, None, name)
    if "IntegerProblem" in kinds:
        bounds = enumerate(zip(original.lower_bound, original.upper_bound, strict=True), 1)
        return Variables([Variable(name=f"x{number}", type="integer", range=own) for number, own in bounds])
    if kinds & {"BinaryProblem", "PermutationProblem"}:
        return Variables(
            [Variable(name="x", type="binary" if "BinaryProblem" in kinds else "permutation", size=size)]
        )
    raise InputError(f"{name} is none of jMetalPy's real, integer, binary and permutation problems.")


class JmetalProblem(Problem):
    """Every objective is minimised as it is returned, whatever its direction, as jMetalPy itself does.

    `code` is a user's class, instance or `module:object`. Without it, `original` is one of jMetalPy's own.
    """

    def __init__(
        self, original: Any, name: str, options: dict[str, Any], code: Any = None, **shape: Any
    ) -> None:
        self.original = original
        is_users = not type(original).__module__.startswith("jmetal.")
        if (
            not is_users
            and not np.isfinite(
                [*getattr(original, "lower_bound", ()), *getattr(original, "upper_bound", ())]
            ).all()
        ):
            raise BrokenError(f"jMetalPy's {name} has variables without bounds")
        variables = _variables(original, len(original.create_solution().variables), name)
        objectives, constraints = original.number_of_objectives(), original.number_of_constraints()
        super().__init__(name, variables, objectives, constraints=constraints, **shape)
        if not is_users and (errors := self.evaluate_batch((self.lower + self.upper) / 2).errors):
            raise BrokenError(
                f"jMetalPy {version('jmetalpy')} cannot evaluate its own {name}: {errors[0].splitlines()[-1]}"
            )
        if is_users:
            mark_as_users(self, code, repr(sorted(options.items())))
        else:
            self.identity = digest(
                type(original).__name__, version("jmetalpy"), repr(sorted(options.items())), self.shape()
            )

    def values(self, X: Floats) -> Evaluation:
        designs = np.column_stack(list(self.variables.columns(X).values())).tolist()

        def values_of(row: int) -> list[float]:
            solution = self.original.create_solution()
            solution.variables = designs[row]
            self.original.evaluate(solution)
            return [*solution.objectives, *(-value for value in solution.constraints)]  # They hold from 0 up.

        return one_by_one(self, X, values_of)
