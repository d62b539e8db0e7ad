"""Copies of a search, which can be stopped at a checkpoint while the search itself goes on."""

import copy
import inspect
import io
import pickle
from collections.abc import Sequence
from typing import Any, TypeVar

Copied = TypeVar("Copied")


class _ClosureFinder(pickle.Pickler):
    """Visits all that an object holds. A deep copy would share a closure's variables with the original."""

    def __init__(self, shared: Sequence[object]) -> None:
        super().__init__(io.BytesIO())
        self._shared = set(map(id, shared))

    def persistent_id(self, value: Any) -> str | None:
        if inspect.isfunction(value) and value.__closure__ and "<locals>" in value.__qualname__:
            raise TypeError("A closure cannot be copied.")
        is_kept_whole = (
            inspect.isfunction(value) or inspect.isclass(value) or hasattr(type(value), "__deepcopy__")
        )
        return "" if is_kept_whole or id(value) in self._shared else None


def independent_copy(original: Copied, shared: Sequence[object]) -> Copied:
    """A deep copy, apart from what is `shared`. It raises if changing the copy might change the original."""
    if not type(original).__module__.startswith("paretune."):
        _ClosureFinder(shared).dump(original)
    return copy.deepcopy(original, {id(one): one for one in shared})
