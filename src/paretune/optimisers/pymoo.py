"""Any multi-objective pymoo algorithm, on real vectors and on test orders."""

import copy
import importlib
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from paretune.core.digests import digest
from paretune.core.errors import InputError, unknown
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.core.settings import key
from paretune.core.weights import even_weights
from paretune.external import user_code
from paretune.installation.package import choices, conf
from paretune.operators.variation import Variation
from paretune.optimisers import external
from paretune.optimisers.loop import Loop
from paretune.optimisers.pymoo_bridge import PymooSearch, seeded_ties
from paretune.optimisers.pymoo_operators import VARIATION, operators, own_variation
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


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | float) or (
        isinstance(value, list | tuple) and all(map(_is_plain, value))
    )


class Pymoo(external.External):
    """Any pymoo algorithm. Any other key goes to its constructor."""

    algorithm: Annotated[Any, key("a name, such as spea2, or module:class")] = None
    population: Annotated[int, key("or the number of reference directions", ge=2, le=100_000)] = 100
    crossover: Annotated[
        float | None, key("probability per pair of parents; null keeps the algorithm's own", ge=0, le=1)
    ] = None
    mutation: Annotated[float | None, key("probability per child", ge=0, le=1)] = None
    crossover_index: Annotated[float | None, key("SBX's distribution index", gt=0)] = None
    mutation_index: Annotated[float | None, key("polynomial mutation's distribution index", gt=0)] = None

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
            name: getattr(self, name) for name in VARIATION if getattr(self, name) is not None
        }
        try:
            return constructor(**size | operators(problem.variables, signature, variation) | self.keywords())
        except Exception as error:
            raise InputError(f"pymoo cannot build {self.label()}: {error!r}") from error

    def check(self, problem: Problem, evaluations: int) -> None:
        super().check(problem, evaluations)
        algorithm = copy.deepcopy(self._build(problem))
        if problem.variables.permutations and "crossover" in self.inert(problem):
            raise InputError(
                f"{self.label()} cannot search the permutation of {problem.name}. Use moead or nsga2."
            )
        try:
            PymooSearch(algorithm, problem, evaluations, 0)
        except Exception as error:
            raise InputError(f"{self.label()} cannot run on {problem.name}: {error}") from error

    def inert(self, problem: Problem) -> set[str]:
        """An algorithm may take an operator and ignore it, so this looks at where marked ones end up."""
        signature, inert = constructor_parameters(self._constructor()), set(VARIATION)
        with suppress(InputError):
            mating = getattr(self._build(problem, dict.fromkeys(VARIATION, _MARK)), "mating", None)
            for name, (role, setting) in VARIATION.items():
                inert -= {name} if getattr(getattr(mating, role, None), setting, None) == _MARK else set()
        inert |= Variation().inert_keys(problem.variables)
        size = "ref_dirs" if "ref_dirs" in signature else "pop_size"  # what `population` sets
        inert |= set() if size in signature.keys() - self.active_parameters().keys() else {"population"}
        return inert | conf("space", "pymoo")["parameters"].keys() - {*VARIATION, "population", *signature}

    def population_on(self, problem: Problem) -> int | None:
        """The size that it runs with, which a subclass or `pop_size` may set in place of `population`."""
        algorithm = copy.deepcopy(self._build(problem))
        PymooSearch(algorithm, problem, 1, 0)  # Some settle their size only when they are set up.
        return getattr(algorithm, "pop_size", None)

    def new_search(self, problem: Problem, evaluations: int, seed: int) -> PymooSearch:
        # The constructors' default operators are shared, and some keep state from run to run.
        return PymooSearch(copy.deepcopy(self._build(problem)), problem, evaluations, seed)

    def drive(self, loop: Loop, seed: int) -> Front:
        with seeded_ties(seed):
            return super().drive(loop, seed)

    def own_defaults(self) -> dict[str, Any]:
        signature = constructor_parameters(self._constructor())
        plain = {name: p.default for name, p in signature.items() if isinstance(p.default, int | float | str)}
        given = {name: value for name, value in dict(self).items() if value is not None}
        return plain | own_variation(signature) | given | self.active_parameters()

    def usual_space(self) -> Mapping[str, Any]:
        return conf(
            "space", self.algorithm if self._is_named() and self.algorithm in choices("space") else "pymoo"
        )

    def label(self) -> str:
        if not self._is_named():
            return user_code.name_of(self.algorithm)
        return f"pymoo_{self.algorithm}" if self.algorithm in choices("optimiser") else self.algorithm

    def user_files(self) -> list[Path]:
        own = [] if self._is_named() else user_code.source_files(self.algorithm)
        objects = [value for value in self.active_parameters().values() if not _is_plain(value)]
        return (
            own + [file for value in objects for file in user_code.source_files(value)] + super().user_files()
        )

    def has_user_code(self) -> bool:
        is_plain = all(map(_is_plain, self.active_parameters().values()))
        return not (
            self.is_built_in() and is_plain and self._constructor().__module__.startswith("pymoo.")
        ) or bool(self.sources)

    def version(self) -> str:
        self._constructor()
        return digest(
            super().version(), version("pymoo"), self._is_named() or user_code.identity(self.algorithm)
        )
