"""The interface of every surrogate."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

from paretune.core.arrays import Floats
from paretune.external.component import Component


class Switch(NamedTuple):
    """From now on, this model predicts this column of the values."""

    column: int
    model: str
    evidence: dict[str, float]  # each candidate's score; empty for the model that starts

    def as_row(self, evaluations: int, objectives: int) -> dict[str, Any]:
        objective = f"f{self.column + 1}" if self.column < objectives else "violation"
        accuracies = {f"accuracy_{name}": score for name, score in self.evidence.items()}
        return {"evaluations": evaluations, "objective": objective, "in_charge": self.model} | accuracies


class Model(ABC):
    """A surrogate during one run. Points are contiguous rows in the unit box."""

    switches: tuple[Switch, ...] = ()  # so far, in a model that is made of others

    @abstractmethod
    def fit(self, points: Floats, values: Floats) -> None:
        """Learn from the archive. It is called once a cycle, mostly with the last call's rows first."""

    @abstractmethod
    def predict(self, points: Floats) -> Floats:
        """A new array, with one row of finite values for each point."""


class Surrogate(Component):
    """A kind of model with its settings, which are its fields. A subclass defines `model`.

    Examples:
        >>> import numpy as np
        >>> class Mean(Model):
        ...     def fit(self, points, values):
        ...         self.mean = values.mean(axis=0)
        ...
        ...     def predict(self, points):
        ...         return np.tile(self.mean, (len(points), 1))
        >>> class Constant(Surrogate):
        ...     def model(self, seed):
        ...         return Mean()
        >>> Constant().label()
        'Constant'
    """

    group: ClassVar[str] = "surrogate"
    package: ClassVar[str] = "paretune.surrogates"
    infill: ClassVar[str] = "better_half"  # how points are chosen, unless the optimiser says otherwise

    @abstractmethod
    def model(self, seed: int) -> Model:
        """A new model, not yet fitted. `seed` is the run's, for any random choice."""

    def largest_archive(self) -> int:
        return 1_000_000

    def user_code(self) -> list[Any]:
        """The user's objects that it calls, or their `module:object` names."""
        return [] if self.is_built_in() else [self._user_class()]
