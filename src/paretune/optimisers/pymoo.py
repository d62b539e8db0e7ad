"""Any multi-objective pymoo algorithm, on real vectors and on test orders."""

import copy
import importlib
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, PositiveFloat

from paretune.base.digests import digest
from paretune.base.directions import even_weights
from paretune.base.errors import InputError, unknown
from paretune.base.package import choices
from paretune.base.settings import conf
from paretune.external import user_code
from paretune.optimisers import foreign
from paretune.optimisers.meter import Meter
from paretune.optimisers.optimiser import Returned
from paretune.optimisers.pymoo_bridge import (
    VARIATION,
    MeteredProblem,
    operators,
    own_variation,
    seeded_ties,
    set_up,
)
from paretune.problems.own import Instance
from paretune.problems.problem import Problem, RealProblem
from paretune.problems.pymoo_problem import constructor_parameters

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
_MARK = 0.4321
Probability = Annotated[float, Field(ge=0, le=1)]


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | float) or (
        isinstance(value, list | tuple) and all(map(_is_plain, value))
    )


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

    def _build(self, problem: Problem, variation: Mapping[str, float] | None = None) -> Any:
        constructor = self._constructor()
        signature = constructor_parameters(constructor)
        if strange := self.active_parameters().keys() - signature.keys():
            known = signature.keys() | type(self).model_fields.keys()
            raise unknown(f"parameter of {self.label()}", min(strange), known)
        size: dict[str, Any] = {"pop_size": self.population} if "pop_size" in signature else {}
        if "ref_dirs" in signature:
            size = {"ref_dirs": even_weights(self.population, problem.objectives).copy()}
        variation = variation or {
            key: getattr(self, key) for key in VARIATION if getattr(self, key) is not None
        }
        try:
            return constructor(**size | operators(problem, signature, variation) | self.keywords())
        except Exception as error:
            raise InputError(f"pymoo cannot build {self.label()}: {error!r}") from error

    def check(self, problem: Problem, evaluations: int) -> None:
        if isinstance(problem, Instance):
            raise InputError(f"pymoo needs real vectors or a test order, and {problem.name} is neither.")
        algorithm = copy.deepcopy(self._build(problem))
        if not isinstance(problem, RealProblem) and "crossover" in self.inert(problem):
            raise InputError(f"{self.label()} varies only real vectors, and {problem.name} is a test order.")
        try:
            set_up(algorithm, MeteredProblem(Meter(problem, evaluations)), 0)
        except Exception as error:
            raise InputError(f"{self.label()} cannot run on {problem.name}: {error}") from error

    def inert(self, problem: Problem) -> set[str]:
        """An algorithm may take an operator and ignore it, so this looks at where marked ones end up."""
        signature, inert = constructor_parameters(self._constructor()), set(VARIATION)
        with suppress(InputError):
            mating = getattr(self._build(problem, dict.fromkeys(VARIATION, _MARK)), "mating", None)
            for key, (role, setting) in VARIATION.items():
                inert -= {key} if getattr(getattr(mating, role, None), setting, None) == _MARK else set()
        inert |= set() if isinstance(problem, RealProblem) else {"crossover_index", "mutation_index"}
        inert |= set() if {"pop_size", "ref_dirs"} & signature.keys() else {"population"}
        return inert | conf("space", "pymoo")["parameters"].keys() - {*VARIATION, "population", *signature}

    def search(self, meter: Meter, seed: int) -> Returned:
        # The constructors' default operators are shared, and some keep state from run to run.
        algorithm, problem = copy.deepcopy(self._build(meter.problem)), MeteredProblem(meter)
        with seeded_ties(seed):
            set_up(algorithm, problem, seed)
            while meter.asked < meter.budget and algorithm.has_next():
                if (children := algorithm.ask()) is None:
                    break
                algorithm.tell(algorithm.evaluator.eval(problem, children, algorithm=algorithm))
        members = [*algorithm.pop, *algorithm.opt]
        return np.array([member.F for member in members]), np.array([member.X for member in members])

    def own_defaults(self) -> dict[str, Any]:
        signature = constructor_parameters(self._constructor())
        plain = {key: p.default for key, p in signature.items() if isinstance(p.default, int | float | str)}
        given = {key: value for key, value in self.settings().items() if value is not None}
        return plain | own_variation(signature) | given | self.active_parameters()

    def usual_space(self) -> str:
        return self.algorithm if self._is_named() and self.algorithm in choices("space") else self.kind

    def label(self) -> str:
        return self.algorithm if self._is_named() else user_code.name_of(self.algorithm)

    def user_files(self) -> list[Path]:
        own = [] if self._is_named() else user_code.source_files(self.algorithm)
        objects = [value for value in self.active_parameters().values() if not _is_plain(value)]
        return (
            own + [file for value in objects for file in user_code.source_files(value)] + super().user_files()
        )

    def has_user_code(self) -> bool:
        is_plain = all(map(_is_plain, self.active_parameters().values()))
        return not (is_plain and self._constructor().__module__.startswith("pymoo.")) or bool(self.sources)

    def version(self) -> str:
        self._constructor()
        return digest(
            super().version(), version("pymoo"), self._is_named() or user_code.identity(self.algorithm)
        )
