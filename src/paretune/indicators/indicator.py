"""The interface of every quality indicator."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.errors import InputError, JobError
from paretune.core.settings import key
from paretune.external.component import Component
from paretune.installation.package import choices

_ALIASES = {
    "igd+": "igd_plus",
    "hv": "hypervolume",
    "maximum_spread": "spread",
    "ms": "spread",
    "eps": "epsilon",
}
DEFAULT_ENSEMBLE = ("igd_plus", "hypervolume", "r2", "spread", "epsilon")
_RESERVED = {"problem", "player", "run", "evaluations", "points", "status"}


class Indicator(Component):
    """A measure of a front, with its settings as fields. A subclass defines `measure`.

    Examples:
        >>> import paretune
        >>> class Size(paretune.Indicator):
        ...     maximise: bool = True
        ...
        ...     def measure(self, front, reference, far):
        ...         return len(front)
        >>> paretune.measure([[0, 2], [2, 0], [3, 3]], [[0, 1], [1, 0]], indicators=[Size()])
        {'Size': 2.0}
    """

    group: ClassVar[str] = "indicator"
    package: ClassVar[str] = "paretune.indicators"
    needs_reference_front: ClassVar[bool] = True

    maximise: Annotated[bool, key("whether more is better")] = False

    @property
    def name(self) -> str:
        return self.label()

    @abstractmethod
    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        """The value of a front. All objectives are minimised, and scaled by the problem's frame.

        Args:
            front: A row per point.
            reference: The reference front, likewise.
            far: The hypervolume's reference point.
        """

    def guarded(self, front: Floats, reference: Floats, far: Floats) -> float:
        """`measure`, where a user's code can neither change the arrays nor fail without being named."""
        arrays = front, reference, far
        try:
            return float(self.measure(*(arrays if self.is_built_in() else map(np.copy, arrays))))
        except Exception as error:
            raise JobError(f"The indicator {self.name} failed: {error!r}") from error

    def loss(self, front: Floats, reference: Floats, far: Floats) -> float:
        """What decides a game, where less is better."""
        if math.isnan(value := self.guarded(front, reference, far)):
            raise JobError(f"The indicator {self.name} returned NaN. It must give every front a number.")
        return -value if self.maximise else value

    def values(self, losses: Floats) -> Floats:
        """The values behind these losses."""
        return -losses if self.maximise else losses


def create_indicator(given: Any) -> Indicator:
    """From a name, a mapping of settings, or a user's function as itself or as `module:function`."""
    if Indicator.covers(given):
        return Indicator.create(given)
    if callable(given) or (":" in str(given) and isinstance(given, str)):
        given = {"function": given}
    if isinstance(given, Mapping):
        return Indicator.create({"kind": "function", **given})
    name = _ALIASES.get(str(given).lower(), str(given).lower())
    return Indicator.create(name if name in choices("indicator") else str(given))


def create_ensemble(given: Any) -> list[Indicator]:
    ensemble = [create_indicator(item) for item in (given if isinstance(given, list | tuple) else [given])]
    names: Sequence[str] = [indicator.name for indicator in ensemble]
    if not names or len(set(names) - _RESERVED) < len(names):
        raise InputError(
            f"indicators must list at least one, with distinct names other than {sorted(_RESERVED)}."
        )
    return ensemble
