"""From values that were written down elsewhere to configurations of a space."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from paretune.core.errors import InputError, unknown
from paretune.tuning.spaces.parameter import Parameter
from paretune.tuning.spaces.space import Configuration, Space


def _nearest_value(parameter: Parameter, value: Any, others: Configuration) -> tuple[Any, bool]:
    """The parameter's nearest value, or None if it has none, and whether that is this very one."""
    if value is None:  # It must not pass for a level named "none".
        return None, False
    with suppress(ValueError):
        if parameter.values:
            return parameter.values[int(parameter.number_of(value))], True
    with suppress(ValueError, TypeError):
        if math.isfinite(number := float(value)) and parameter.values:
            return min(parameter.values, key=lambda level: abs(float(level) - number)), False
        if math.isfinite(number):
            low, high = parameter.bounds(others)
            inside = min(max(round(number) if parameter.type == "integer" else number, low), high)
            return inside, inside == number
    return None, False


def _fitted(space: Space, values: Mapping[str, Any], usual: Mapping[str, Any]) -> tuple[Configuration, list]:
    misfits = []

    def value_of(axis: int, others: Configuration) -> Any:
        parameter = space.parameters[axis]
        value, is_same = _nearest_value(parameter, given := values.get(parameter.name), others)
        if given is not None and not is_same:
            misfits.append((parameter, given))
        if value is None:
            value, _ = _nearest_value(parameter, usual.get(parameter.name), others)
        return parameter.value_at(0 if parameter.values else 0.5, others) if value is None else value

    return space.assemble(value_of), misfits


def nearest(space: Space, values: Mapping[str, Any], usual: Mapping[str, Any]) -> Configuration | None:
    """The configuration nearest to values from another space, unless that is forbidden."""
    configuration, _ = _fitted(space, values, usual)
    return configuration if space.allows(configuration) else None


def exactly(space: Space, values: Mapping[str, Any], usual: Mapping[str, Any]) -> Configuration:
    """The configuration with these values, and the usual ones for what they leave out."""
    for name in (name for name in values if name not in space.names):
        raise unknown("parameter", name, space.names)
    configuration, misfits = _fitted(space, values, usual)
    for parameter, value in misfits:
        allowed = parameter.values or f"{parameter.type}s in {list(parameter.bounds(configuration))}"
        raise InputError(f"{parameter.name}={value!r} is outside the space, which has {allowed}.")
    for parameter in space.parameters:
        is_lost = values.get(parameter.name) is not None and configuration[parameter.name] is None
        if is_lost and parameter.needs().isdisjoint(values):
            raise InputError(
                f"{parameter.name} has no effect unless {parameter.condition}. "
                f"Give {' or '.join(sorted(parameter.needs()))} too."
            )
    if not space.allows(configuration):
        raise InputError(f"The space forbids {configuration}.")
    return configuration
