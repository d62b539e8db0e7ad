"""A space of configurations. Tuners see it as the unit cube, with one axis per parameter."""

from collections.abc import Callable, Collection, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.errors import InputError, unknown
from paretune.tuning.spaces.expression import Expression
from paretune.tuning.spaces.parameter import Parameter

MAX_PARAMETERS = 500
_DRAWS = 10_000
_EDGE = 0.01  # of a range
Configuration = dict[str, Any]  # by parameter, with None for an inactive one


class Space:
    def __init__(
        self,
        parameters: Sequence[Parameter],
        forbidden: Sequence[str] = (),
        defaults: Mapping[str, Any] | None = None,
    ) -> None:
        if not 1 <= len(parameters) <= MAX_PARAMETERS:
            raise InputError(
                f"A space needs 1 to {MAX_PARAMETERS} parameters. "
                "Give them in space.file, or one by one as in 'space.rate=[0.1,0.9]'."
            )
        self.parameters, self.defaults = list(parameters), dict(defaults or {})
        self.names = [parameter.name for parameter in parameters]
        self._forbidden = [Expression(text) for text in forbidden]
        needs = {parameter.name: sorted(parameter.needs()) for parameter in parameters}
        mentioned = set(self.defaults).union(*needs.values(), *(rule.names for rule in self._forbidden))
        if strange := mentioned - set(self.names):
            raise unknown("parameter in the space's conditions or defaults", min(strange), self.names)
        try:
            self._order = [self.names.index(name) for name in TopologicalSorter(needs).static_order()]
        except CycleError as error:
            raise InputError(
                f"These parameters depend on each other: {' -> '.join(error.args[1])}."
            ) from None
        self.allows_all = not forbidden and all(p.fixed_bounds() for p in parameters if p.range)

    def __len__(self) -> int:
        return len(self.parameters)

    def assemble(self, value_of: Callable[[int, Configuration], Any]) -> Configuration:
        """The configuration with the values given by axis and by those chosen so far, parents first."""
        chosen: Configuration = dict.fromkeys(self.names)
        for axis in self._order:
            if self.parameters[axis].is_active(chosen):
                chosen[self.names[axis]] = value_of(axis, chosen)
        return chosen

    def choose(self, position_on: Callable[[int], float]) -> Configuration:
        """The configuration at the positions given, which are asked for only on active axes."""
        return self.assemble(lambda axis, others: self.parameters[axis].value_at(position_on(axis), others))

    def with_values(self, values: Mapping[str, Any]) -> Configuration:
        """The configuration whose active parameters have these values, or else a midpoint or first level."""

        def value_of(axis: int, others: Configuration) -> Any:
            parameter = self.parameters[axis]
            if (value := values.get(parameter.name)) is None:
                return parameter.value_at(0 if parameter.values else 0.5, others)
            return parameter.level_like(value)

        return self.assemble(value_of)

    def only(self, names: Collection[str]) -> "Space":
        """The space of these parameters, which must not depend on the others."""
        for name in (name for name in names if name not in self.names):
            raise unknown("parameter of the space", name, self.names)
        parameters = [parameter for parameter in self.parameters if parameter.name in names]
        defaults = {name: value for name, value in self.defaults.items() if name in names}
        return Space(parameters, [rule.text for rule in self._forbidden], defaults)

    def decode(self, point: Floats) -> Configuration:
        return self.choose(point.tolist().__getitem__)

    def encode(self, configuration: Configuration) -> Floats:
        """Its point, with NaN on inactive axes."""
        values = ((parameter, configuration[parameter.name]) for parameter in self.parameters)
        return np.array(
            [np.nan if value is None else p.position_of(value, configuration) for p, value in values]
        )

    def on_bounds(self, configuration: Configuration) -> dict[str, float]:
        """The parameters that lie at an end of their range, each with a value just beyond that end."""
        beyond = {}
        for parameter, position in zip(self.parameters, self.encode(configuration), strict=True):
            if parameter.range and (value := configuration[parameter.name]) is not None:
                low, high = parameter.bounds(configuration)
                step = 1 if parameter.type == "integer" else (high - low) * 1e-6
                if low < high and (value in (low, high) or not _EDGE < position < 1 - _EDGE):
                    beyond[parameter.name] = low - step if position < 0.5 else high + step
        return beyond

    def allows(self, configuration: Configuration) -> bool:
        ranged = (p for p in self.parameters if p.range and configuration[p.name] is not None)
        has_room = all(low <= high for low, high in (p.bounds(configuration) for p in ranged))
        return has_room and not any(rule.value(configuration) for rule in self._forbidden)

    def draw(self, rng: np.random.Generator) -> Floats:
        """A uniformly random point among the allowed ones."""
        for _ in range(_DRAWS):
            if self.allows(self.decode(point := rng.random(len(self)))):
                return point
        raise InputError(
            f"The space forbids all of {_DRAWS:,} random configurations. Loosen its 'forbidden' rules."
        )

    def default(self, known: Mapping[str, Any]) -> tuple[Configuration, list[str]]:
        """The default configuration, and the parameters for which a midpoint or first level had to serve."""
        given = {name: value for name, value in {**known, **self.defaults}.items() if value is not None}
        configuration = self.with_values(given)
        guessed = [name for name, value in configuration.items() if value is not None and name not in given]
        if not self.allows(configuration):
            raise InputError(
                f"The default {configuration} is forbidden. Give an allowed one in space.defaults."
            )
        return configuration, guessed
