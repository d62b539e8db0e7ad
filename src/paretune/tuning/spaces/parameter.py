"""One tunable parameter, and its place on the unit interval."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import model_validator

from paretune.base.settings import Settings
from paretune.tuning.spaces.expression import Expression

_SIGNIFICANT_DIGITS = 6


class Parameter(Settings):
    name: str
    type: Literal["real", "integer", "ordinal", "categorical"]
    range: tuple[float | str, float | str] | None = None  # a bound may be an expression of other parameters
    values: list[bool | int | float | str] | None = None
    log: bool = False
    digits: int | None = None  # decimal places of a real
    condition: str | None = None
    switch: str | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.type in ("ordinal", "categorical"):
            if not self.values or self.range or len(set(map(str, self.values))) < len(self.values):
                raise ValueError(f"as it is {self.type}, it needs distinct 'values' and no 'range'")
        elif not self.range or self.values:
            raise ValueError(f"as it is {self.type}, it needs 'range: [low, high]' and no 'values'")
        elif not any(bound.names for bound in self._bounds):
            low, high = (bound.value({}) for bound in self._bounds)
            if not low <= high:
                raise ValueError(f"its range [{low:g}, {high:g}] is reversed; write the lower bound first")
            if self.log and low <= 0:
                raise ValueError("a logarithmic range must be above 0")
            if self.type == "integer" and (low % 1 or high % 1):
                raise ValueError("an integer's bounds must be whole numbers")
            if self.digits is not None and not self.fits(self.digits):
                raise ValueError(f"its bounds {low:g} and {high:g} need more than digits={self.digits}")
        self.needs()
        return self

    @cached_property
    def _bounds(self) -> list[Expression]:
        return [Expression(str(bound)) for bound in self.range or ()]

    @cached_property
    def _condition(self) -> Expression:
        return Expression(self.condition or "TRUE")

    def fits(self, digits: int) -> bool:
        """Whether so many decimal places can hold its fixed bounds."""
        fixed = [bound.value({}) for bound in self._bounds if not bound.names]
        return self.type != "real" or all(round(bound, digits) == bound for bound in fixed)

    def needs(self) -> set[str]:
        """The parameters that its condition and bounds speak of."""
        return self._condition.names.union(*(bound.names for bound in self._bounds))

    def is_active(self, others: Mapping[str, Any]) -> bool:
        return bool(self._condition.value(others)) and all(b.value(others) is not None for b in self._bounds)

    def bounds(self, others: Mapping[str, Any]) -> tuple[float, float]:
        low, high = (bound.value(others) for bound in self._bounds)
        return (math.ceil(low), math.floor(high)) if self.type == "integer" else (float(low), float(high))

    def _scale(self, others: Mapping[str, Any]) -> tuple[float, float]:
        """Where its interval starts, and how long it is. Each integer gets a whole step of it."""
        low, high = self.bounds(others)
        if self.type == "integer":
            low, high = low - 0.5, high + 0.5
        return (math.log(low), math.log(high / low)) if self.log else (low, high - low)

    def value_at(self, position: float, others: Mapping[str, Any]) -> Any:
        if self.values:
            return self.values[min(int(position * len(self.values)), len(self.values) - 1)]
        start, length = self._scale(others)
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
        start, length = self._scale(others)
        position = ((math.log(value) if self.log else value) - start) / length if length else 0.5
        return min(max(position, 0.0), 1.0)
