"""The interface of every optimiser."""

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

from paretune.base.digests import source_digest
from paretune.base.settings import Component
from paretune.problems.problem import Front, Problem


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
    def run(self, problem: Any, evaluations: int, seed: int) -> Front:
        """One run. The same arguments always give the same front."""

    def version(self) -> str:
        """A digest of the code and files that decide a run. It is the same for any tuned parameters."""
        return source_digest(type(self).__module__)

    def user_files(self) -> list[Path]:
        """The user's files that `version` covers."""
        return []

    def needs_process(self, problem: Problem) -> bool:
        """False if a run holds the GIL so little, and ends so soon, that a thread will do."""
        return True

    def time_limit(self) -> float | None:
        """Seconds after which a run's process is ended."""
        return None

    def label(self) -> str:
        """The name of its player, and of its usual space in conf/space."""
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
