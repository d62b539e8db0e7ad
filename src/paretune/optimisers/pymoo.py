"""Any multi-objective pymoo algorithm, on real vectors and on test orders."""

import copy
import importlib
import inspect
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, PositiveFloat

from paretune.base import user_code
from paretune.base.digests import digest
from paretune.base.directions import even_weights
from paretune.base.errors import InputError, unknown
from paretune.optimisers import foreign
from paretune.optimisers.pymoo_bridge import (
    VARIATION,
    as_pymoo_problem,
    operators,
    own_variation,
    population_front,
)
from paretune.problems.own import Instance
from paretune.problems.problem import Front, Problem

ALGORITHMS = {
    "nsga2": "nsga2:NSGA2",
    "nsga3": "nsga3:NSGA3",
    "unsga3": "unsga3:UNSGA3",
    "sms_emoa": "sms:SMSEMOA",
    "rvea": "rvea:RVEA",
    "spea2": "spea2:SPEA2",
    "age_moea": "age:AGEMOEA",
    "age_moea2": "age2:AGEMOEA2",
    "ctaea": "ctaea:CTAEA",
    "gde3": "gde3:GDE3",
    "pymoo_moead": "moead:MOEAD",
}
Probability = Annotated[float, Field(ge=0, le=1)]


def _constructor_keys(algorithm: Any) -> set[str]:
    """pymoo ignores keywords that it doesn't know, so a misspelt parameter would tune nothing."""
    callables = list(algorithm.__mro__) if inspect.isclass(algorithm) else [algorithm]
    return {key for function in callables for key in inspect.signature(function).parameters} - {
        "self",
        "args",
        "kwargs",
    }


class Pymoo(foreign.Foreign):
    algorithm: Any
    population: Annotated[int, Field(ge=2, le=100_000)]
    crossover: Probability | None
    mutation: Probability | None
    crossover_index: PositiveFloat | None
    mutation_index: PositiveFloat | None

    def _is_named(self) -> bool:
        return isinstance(self.algorithm, str) and ":" not in self.algorithm

    def _constructor(self) -> Any:
        if self.algorithm is None or (self._is_named() and self.algorithm not in ALGORITHMS):
            raise InputError(
                f"{unknown('optimiser.algorithm', self.algorithm, ALGORITHMS)} module:class also works."
            )
        if not self._is_named():
            return user_code.load(self.algorithm)
        module, _, name = ALGORITHMS[self.algorithm].partition(":")
        return getattr(importlib.import_module(f"pymoo.algorithms.moo.{module}"), name)

    def _build(self, problem: Problem) -> Any:
        constructor = self._constructor()
        keys = _constructor_keys(constructor)
        if strange := self.parameters().keys() - keys:
            raise unknown(f"parameter of {self.label()}", min(strange), keys | type(self).model_fields.keys())
        signature = inspect.signature(constructor).parameters
        size: dict[str, Any] = {"pop_size": self.population} if "pop_size" in keys else {}
        if "ref_dirs" in signature:
            size = {"ref_dirs": even_weights(self.population, problem.objectives).copy()}
        variation = {key: getattr(self, key) for key in VARIATION if getattr(self, key) is not None}
        try:
            return constructor(**size | operators(problem, signature, variation) | self.parameters())
        except Exception as error:
            raise InputError(f"pymoo cannot build {self.label()}: {error!r}") from error

    def check(self, problem: Problem, evaluations: int) -> None:
        if isinstance(problem, Instance):
            raise InputError(f"pymoo needs real vectors or a test order, and {problem.name} is neither.")
        self._build(problem)

    def run(self, problem: Problem, evaluations: int, seed: int) -> Front:
        # The constructors' default operators are shared, and some keep state from run to run.
        algorithm, wrapped = copy.deepcopy(self._build(problem)), as_pymoo_problem(problem)
        algorithm.setup(wrapped, termination=("n_eval", evaluations), seed=seed)
        # pymoo would finish its last generation, and so give large populations more evaluations.
        while (left := evaluations - algorithm.evaluator.n_eval) > 0 and algorithm.has_next():
            children = algorithm.ask()
            if children is None:
                break
            cut = hasattr(children, "__len__") and len(children) > left
            children = algorithm.evaluator.eval(
                wrapped, children[:left] if cut else children, algorithm=algorithm
            )
            if cut:
                return population_front([*(algorithm.pop if algorithm.is_initialized else ()), *children])
            algorithm.tell(children)
        return population_front([*algorithm.pop, *algorithm.opt])

    def own_defaults(self) -> dict[str, Any]:
        signature = inspect.signature(self._constructor()).parameters
        plain = {key: p.default for key, p in signature.items() if isinstance(p.default, int | float | str)}
        given = {key: value for key, value in self.settings().items() if value is not None}
        return plain | own_variation(signature) | given

    def label(self) -> str:
        return self.algorithm if self._is_named() else user_code.name_of(self.algorithm)

    def user_files(self) -> list[Path]:
        own = [] if self._is_named() else user_code.source_files(self.algorithm)
        return [file for file in own if "pymoo" not in file.parts] + super().user_files()

    def version(self) -> str:
        self._constructor()
        return digest(
            super().version(), version("pymoo"), self._is_named() or user_code.identity(self.algorithm)
        )
