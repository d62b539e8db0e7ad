"""The interface of every quality indicator."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from paretune.base.arrays import Floats
from paretune.base.errors import InputError
from paretune.base.settings import Component

_ALIASES = {
    "igd+": "igd_plus",
    "hv": "hypervolume",
    "maximum_spread": "spread",
    "ms": "spread",
    "eps": "epsilon",
}
_RESERVED = {"problem", "player", "run", "points", "status"}


class Indicator(Component):
    group: ClassVar[str] = "indicator"
    package: ClassVar[str] = "paretune.indicators"
    needs_reference_front: ClassVar[bool] = True

    maximise: bool

    @property
    def name(self) -> str:
        return self.kind

    def user_files(self) -> list[Path]:
        """The user's files that it is made of."""
        return []

    @abstractmethod
    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        """The value of a front against a reference front and a far corner. All objectives are minimised."""

    def loss(self, front: Floats, reference: Floats, far: Floats) -> float:
        """What decides a game, where less is better."""
        return self.measure(front, reference, far) * (-1 if self.maximise else 1)

    def values(self, losses: Floats) -> Floats:
        """The values behind these losses."""
        return -losses if self.maximise else losses


def create_indicator(given: Any) -> Indicator:
    """From a name, a mapping of settings, or a user's function as itself or as `module:function`."""
    if callable(given) or (":" in str(given) and isinstance(given, str)):
        given = {"function": given}
    if isinstance(given, Mapping):
        return Indicator.create({"kind": "function", **given})
    return Indicator.create(_ALIASES.get(str(given).lower(), str(given).lower()))


def create_ensemble(given: Any) -> list[Indicator]:
    ensemble = [create_indicator(item) for item in (given if isinstance(given, list | tuple) else [given])]
    names: Sequence[str] = [indicator.name for indicator in ensemble]
    if not names or len(set(names) - _RESERVED) < len(names):
        raise InputError(
            f"indicators must list at least one, with distinct names other than {sorted(_RESERVED)}."
        )
    return ensemble
