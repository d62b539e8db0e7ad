"""One tunable parameter, and its place on the unit interval."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import model_validator

from paretune.core.variables import Variable
from paretune.tuning.spaces.expression import Expression

_SIGNIFICANT_DIGITS = 6


class Parameter(Variable):
    """A variable of an optimiser. A bound may be an expression of other parameters."""

    type: Literal["real", "integer", "ordinal", "categorical"]
    size: None = None
    digits: int | None = None  # decimal places of a real
    condition: str | None = None
    switch: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _binary_as_categories(cls, given: Any) -> Any:
        return (
            given | {"type": "categorical", "values": [False, True]}
            if given.get("type") == "binary"
            else given
        )

    @model_validator(mode="after")
    def _has_digits_enough(self) -> Self:
        if self.digits is not None and not self.fits(self.digits):
            raise ValueError(f"its bounds {list(self.range or ())} need more than digits={self.digits}")
        self.needs()
        return self

    def fixed_bounds(self) -> tuple[float, float] | None:
        if not self.range or any(bound.names for bound in self._bounds):
            return None
        return self._bounds[0].value({}), self._bounds[1].value({})

    @cached_property
    def _bounds(self) -> list[Expression]:
        return [Expression(str(bound)) for bound in self.range or ()]

    @cached_property
    def _condition(self) -> Expression:
        return Expression(self.condition or "TRUE")

    @cached_property
    def _constant_bounds(self) -> tuple[float, float] | None:
        return None if any(bound.names for bound in self._bounds) else self._bounds_given({})

    def fits(self, digits: int) -> bool:
        """Whether so many decimal places can hold its fixed bounds."""
        fixed = [bound.value({}) for bound in self._bounds if not bound.names]
        return self.type != "real" or all(round(bound, digits) == bound for bound in fixed)

    def needs(self) -> set[str]:
        """The parameters that its condition and bounds speak of."""
        return self._condition.names.union(*(bound.names for bound in self._bounds))

    def is_active(self, others: Mapping[str, Any]) -> bool:
        holds = not self.condition or bool(self._condition.value(others))
        return holds and all(bound.value(others) is not None for bound in self._bounds if bound.names)

    def bounds(self, others: Mapping[str, Any]) -> tuple[float, float]:
        return self._constant_bounds or self._bounds_given(others)

    def _bounds_given(self, others: Mapping[str, Any]) -> tuple[float, float]:
        low, high = (bound.value(others) for bound in self._bounds)
        return (math.ceil(low), math.floor(high)) if self.type == "integer" else (float(low), float(high))

    def level_like(self, value: Any) -> Any:
        """The level that is written like this value, as irace's are text. Any other value stays."""
        return (
            {str(level): level for level in self.values or ()}.get(str(value), value)
            if value is not None
            else None
        )

    def value_at(self, position: float, others: Mapping[str, Any]) -> Any:
        if self.values:
            return self.values[min(int(position * len(self.values)), len(self.values) - 1)]
        start, length = self.search_interval(*self.bounds(others))
        value = math.exp(start + position * length) if self.log else start + position * length
        low, high = self.bounds(others)
        if self.type == "integer":
            value = round(value)
        elif self.digits is not None:
            value = round(float(value), self.digits)
        else:  # Short values read better, and a narrow range far from 0 still needs its digits.
            size = abs(value) if self.log else high - low
            value = round(float(value), _SIGNIFICANT_DIGITS - math.ceil(math.log10(size or 1)))
        return min(max(value, low), high)

    def position_of(self, value: Any, others: Mapping[str, Any]) -> float:
        if self.values:
            return (self.values.index(value) + 0.5) / len(self.values)
        start, length = self.search_interval(*self.bounds(others))
        position = ((math.log(value) if self.log else value) - start) / length if length else 0.5
        return min(max(position, 0.0), 1.0)
