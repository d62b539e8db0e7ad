"""A command's settings, composed from conf/ without Hydra, and written down again as plain data."""

import inspect
from collections.abc import Mapping
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from paretune.base.errors import unknown
from paretune.base.settings import conf
from paretune.external import user_code

LIVE_OBJECT = "<python object>"
GROUPS = ("optimiser", "tuner", "executor")


class Sweep(NamedTuple):
    name: str
    varied: str  # the settings that set this job apart


current_sweep: ContextVar[Sweep | None] = ContextVar("current_sweep", default=None)


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        if key in GROUPS and not isinstance(value, Mapping):
            value = {"kind": value}
        both_mappings = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = {**base[key], **value} if both_mappings else value
    return merged


def defaults(command: str) -> dict[str, Any]:
    """The primary config, with each group's choice as a mapping of its `kind`."""
    own = conf("", command)
    composed: dict[str, Any] = {}
    for entry in own.pop("defaults", ["_self_"]):
        if entry == "_self_":
            composed = _merged(composed, own)
        elif isinstance(entry, str):
            composed = _merged(composed, defaults(entry))
        else:
            composed = _merged(composed, {group: entry[group] for group in GROUPS if group in entry})
    return composed


def compose(command: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Defaults, then the overlay that `experiment` names, then the arguments."""
    arguments = dict(arguments)
    config = defaults(command)
    overlay = conf("experiment", name) if (name := arguments.pop("experiment", None)) else {}
    for key in [*overlay, *arguments]:
        if key not in config:
            raise unknown("key", key, [*config, "experiment"])
    return _merged(_merged(config, overlay), arguments)


def plain(value: Any) -> Any:
    """A value as YAML can hold it. An importable function or class becomes `module:object`."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, Path):
        return str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    is_defined = inspect.isfunction(value) or inspect.isclass(value)
    if is_defined and value.__module__ != "__main__" and "<" not in value.__qualname__:
        return f"{value.__module__}:{value.__qualname__}"
    return f"{LIVE_OBJECT} {user_code.name_of(value)}"
