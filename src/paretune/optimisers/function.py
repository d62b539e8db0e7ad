"""A user's Python function as the optimiser."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np

from paretune.core.digests import digest
from paretune.core.errors import InputError
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.core.settings import key
from paretune.external import user_code
from paretune.optimisers import external
from paretune.optimisers.loop import Loop


class Function(external.External):
    """Your function(problem, evaluations, seed, **parameters). Any other key is one of its parameters.

    It returns rows of objectives, or those and their solutions.
    """

    reads_instances: ClassVar[bool] = True

    function: Annotated[Callable | str, key("module:function")]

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

    def drive(self, loop: Loop, seed: int) -> Front:
        given = loop.metered() if loop.problem.reference is None else loop.problem.reference
        result = user_code.load(self.function)(given, loop.budget, seed, **self.keywords())
        has_solutions = isinstance(result, tuple | list) and len(result) == 2 and np.ndim(result[0]) == 2
        objectives, solutions = result if has_solutions else (result, None)
        return loop.front(*external.checked_rows(objectives, solutions, loop.problem))

    def label(self) -> str:
        return user_code.name_of(self.function)

    def user_files(self) -> list[Path]:
        return user_code.source_files(self.function) + super().user_files()

    def version(self) -> str:
        return digest(super().version(), user_code.identity(self.function))
