"""From what users write in `space` to a Space that suits their optimiser."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from paretune.core.errors import InputError
from paretune.core.problem import Problem
from paretune.installation.package import choices, conf
from paretune.io.irace import read_irace
from paretune.io.mappings import read_mapping
from paretune.optimisers.optimiser import Optimiser
from paretune.tuning.spaces.expression import Expression
from paretune.tuning.spaces.parameter import Parameter
from paretune.tuning.spaces.space import Space

_KEYS = ("file", "parameters", "forbidden", "defaults")
_IRACE_DIGITS = 4


def _parameter(name: str, given: Any) -> Parameter:
    return Parameter.of(name, given, "space.parameters.")


def _irace_space(path: Path) -> dict[str, Any]:
    content, digits = read_irace(path, _parameter, Expression)
    for name, entry in content["parameters"].items():
        # Where irace would refuse a range for its usual digits, the range sets them.
        if digits is not None or _parameter(name, entry).fits(_IRACE_DIGITS):
            entry["digits"] = _IRACE_DIGITS if digits is None else digits
    return content


def _entries(content: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters stand under `parameters`, or directly."""
    for key, kind in (("parameters", Mapping), ("defaults", Mapping), ("forbidden", list | tuple | str)):
        if not isinstance(content.get(key) or None, kind | None):
            raise InputError(f"space.{key} must be {'a mapping by name' if kind is Mapping else 'a list'}.")
    return dict(content.get("parameters") or {}) | {
        key: value for key, value in content.items() if key not in _KEYS
    }


def _rules(content: Mapping[str, Any]) -> list[str]:
    rules = content.get("forbidden") or []
    return [rules] if isinstance(rules, str) else list(map(str, rules))


def _acting(entries: Mapping[str, Any], optimiser: Optimiser, problems: Sequence[Problem]) -> dict[str, Any]:
    """The entries, less those of a shipped space that change nothing on any of the problems."""
    inert = optimiser.inert_on_all(problems)
    shipped = [conf("space", name)["parameters"] for name in choices("space")] if inert else []
    return {
        name: None if name in inert and any(space.get(name) == entry for space in shipped) else entry
        for name, entry in entries.items()
    }


def holding(space: Mapping[str, Any], settings: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """The space, with those of its parameters that are among the settings held at their values."""
    entries = _entries(space)
    for name in entries.keys() & settings.keys():
        condition = _parameter(name, entries[name]).model_dump(include={"condition"}, exclude_defaults=True)
        entries[name] = {"type": "categorical", "values": [settings[name]], **condition}
    return {key: space[key] for key in _KEYS if key in space} | {"parameters": entries} if entries else None


def create_space(
    given: Any, optimiser: Optimiser, note: Callable[[str], Path], problems: Sequence[Problem] = ()
) -> Space:
    """From a name in conf/space, a file, or a mapping.

    Without parameters, the optimiser's usual ones serve.
    """
    if not isinstance(given, Mapping | None):
        given = conf("space", given) if given in choices("space") else {"file": given}
    given = given or {}
    base: Mapping[str, Any] = {}
    entries = _entries(given)
    if given.get("file"):
        path = note(given["file"])
        base = read_mapping(path) if path.suffix.lower() in (".yaml", ".yml", ".json") else _irace_space(path)
        entries = _entries(base) | _entries({**given, "parameters": None})
    elif not entries and optimiser.usual_space():
        base = optimiser.usual_space()
        entries = _entries(base)
    entries = entries if given.get("file") else _acting(entries, optimiser, problems)
    parameters = [_parameter(str(name), entry) for name, entry in entries.items() if entry is not None]
    defaults = {name: value for part in (base, given) for name, value in (part.get("defaults") or {}).items()}
    if given.get("file") is None:  # A removed parameter takes its default along.
        defaults = {name: value for name, value in defaults.items() if entries.get(name, True) is not None}
    return Space(parameters, _rules(base) + _rules(given), defaults)


def check_space(space: Space, optimiser: Optimiser, problems: Sequence[Problem], evaluations: int) -> None:
    """Refuse now what the optimiser would refuse during the search: try both ends and every level."""
    levels = max(2, *(len(parameter.values or ()) for parameter in space.parameters))
    points = [np.full(len(space), position) for position in np.linspace(0, 1, 2 * levels - 1)]
    rng = np.random.default_rng(0)
    for configuration in map(space.decode, [*points, *(space.draw(rng) for _ in range(5))]):
        if space.allows(configuration):
            try:
                optimiser.having(configuration).check(problems[0], evaluations)
            except InputError as error:
                raise InputError(f"The space has values that the optimiser refuses. {error}") from None
