"""The interface of every optimiser."""

import random
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from paretune.base.arrays import Array, Floats
from paretune.base.settings import Component
from paretune.base.source import source_digest
from paretune.external.programs import Program
from paretune.optimisers.meter import Meter
from paretune.problems.problem import Front, Problem

Returned = tuple[Floats, Array | None]  # rows of objectives, and perhaps the solution behind each


def seed_global_generators(seed: int) -> None:
    """For a user's code that draws from them."""
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002


class Optimiser(Component):
    """An algorithm with its parameters. Its fields are the keys of its file in conf/optimiser."""

    group: ClassVar[str] = "optimiser"
    package: ClassVar[str] = "paretune.optimisers"
    saves_evaluations: ClassVar[bool] = False  # made for costly problems, so each evaluation is stored
    reads_instances: ClassVar[bool] = False  # opens a problem's file itself
    takes_only_instances: ClassVar[bool] = False  # cannot call a problem written in Python

    @abstractmethod
    def check(self, problem: Problem, evaluations: int) -> None:
        """Raise InputError if these settings cannot run on the problem with this budget."""

    @abstractmethod
    def search(self, meter: Meter, seed: int) -> Returned:
        """Spend `meter.budget` evaluations through `meter.evaluate`, and return the points worth keeping."""

    def run(self, problem: Any, evaluations: int, seed: int) -> Front:
        """One run, under the rules of the Meter. The same arguments always give the same front."""
        seed_global_generators(seed)
        meter = Meter(problem, evaluations)
        return meter.front(*self.search(meter, seed))

    def inert(self, problem: Problem) -> set[str]:
        """The parameters of the shipped spaces that change nothing on this problem."""
        return set()

    def version(self) -> str:
        """A digest of the code and files that decide a run. It is the same for any tuned parameters."""
        return source_digest(type(self).__module__)

    def user_files(self) -> list[Path]:
        """The user's files that `version` covers."""
        return []

    def has_user_code(self) -> bool:
        """If so, its runs may depend on things that we cannot see."""
        return not type(self).__module__.startswith("paretune.")

    def program(self) -> Program | None:
        """The program that it runs, if any."""
        return None

    def needs_process(self, problem: Problem) -> bool:
        """False if a run holds the GIL so little, and ends so soon, that a thread will do."""
        return True

    def time_limit(self) -> float | None:
        """Seconds after which a run's process is ended."""
        return None

    def label(self) -> str:
        """The name of its player."""
        return self.kind

    def usual_space(self) -> str:
        """The name of its space, which conf/space may lack."""
        return self.kind

    def declaring(self, switches: Mapping[str, str]) -> Self:
        """A copy that knows a space's parameters by their command-line switches."""
        return self

    def settings(self) -> dict[str, Any]:
        return dict(self)

    def own_defaults(self) -> dict[str, Any]:
        """The value that each parameter has unless it is tuned, where one is known."""
        return self.settings()

    def having(self, parameters: Mapping[str, Any]) -> Self:
        """A copy with other parameters. None stands for an inactive one, which keeps its value."""
        active = {name: value for name, value in parameters.items() if value is not None}
        return self.checked(self.settings() | active, "optimiser.")
