"""A user's Python function as the optimiser."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from paretune.base.digests import digest
from paretune.base.errors import InputError
from paretune.external import user_code
from paretune.optimisers import foreign
from paretune.optimisers.meter import Meter
from paretune.optimisers.optimiser import Returned
from paretune.problems.own import Instance
from paretune.problems.problem import Problem


class Function(foreign.Foreign):
    """`function(problem, evaluations, seed, **parameters)` returns objectives, or (objectives, solutions)."""

    reads_instances: ClassVar[bool] = True

    function: Callable | str

    def check(self, problem: Problem, evaluations: int) -> None:
        try:
            inspect.signature(user_code.load(self.function)).bind_partial(
                problem, evaluations, 0, **self.keywords()
            )
        except TypeError as error:
            raise InputError(
                f"{self.label()} must take (problem, evaluations, seed, **parameters): {error}."
            ) from None

    def own_defaults(self) -> dict[str, Any]:
        parameters = list(inspect.signature(user_code.load(self.function)).parameters.values())[3:]
        return {p.name: p.default for p in parameters if p.default is not p.empty} | self.active_parameters()

    def search(self, meter: Meter, seed: int) -> Returned:
        given = meter.reference if isinstance(meter.problem, Instance) else meter
        result = user_code.load(self.function)(given, meter.budget, seed, **self.keywords())
        has_solutions = isinstance(result, tuple) and len(result) == 2 and np.ndim(result[0]) == 2
        objectives, solutions = result if has_solutions else (result, None)
        return foreign.checked_rows(objectives, solutions, meter.problem)

    def label(self) -> str:
        return user_code.name_of(self.function)

    def user_files(self) -> list[Path]:
        return user_code.source_files(self.function) + super().user_files()

    def version(self) -> str:
        return digest(super().version(), user_code.identity(self.function))
