"""The interface of every surrogate."""

from abc import ABC, abstractmethod
from typing import ClassVar

from paretune.base.arrays import Floats
from paretune.base.settings import Component


class Model(ABC):
    """A surrogate during one run. Points are contiguous rows in the unit box."""

    @abstractmethod
    def fit(self, points: Floats, values: Floats) -> None:
        """Learn from the archive. It is called once a cycle, mostly with the last call's rows first."""

    @abstractmethod
    def predict(self, points: Floats) -> Floats:
        """One row of finite values for each point."""


class Surrogate(Component):
    """A kind of model with its settings. Its fields are the keys of its file in conf/surrogate."""

    group: ClassVar[str] = "surrogate"
    package: ClassVar[str] = "paretune.surrogates"
    largest_archive: ClassVar[int] = 1_000_000

    @abstractmethod
    def model(self, seed: int) -> Model:
        """A new model, not yet fitted."""
