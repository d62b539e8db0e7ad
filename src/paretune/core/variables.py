"""Named variables of any type, and the rows of numbers that stand for designs."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from pydantic import PositiveInt, model_validator

from paretune.core.arrays import Array, Floats
from paretune.core.errors import InputError
from paretune.core.settings import Settings

MAX_VARIABLES = 100_000
VariableType = Literal["real", "integer", "ordinal", "categorical", "binary", "permutation"]


def _loosely(level: Any) -> float | str:
    text = str(level).strip().lower()
    with suppress(ValueError):
        return float(text) if text != "nan" else text
    return text


class Variable(Settings):
    """One variable of a problem, or a vector of `size` alike.

    Args:
        name: Its keyword for a function, and its column in tables.
        type: real, integer, ordinal, categorical, binary or permutation.
        range: The least and the greatest value of a real or an integer.
        values: The levels of an ordinal or a categorical variable.
        log: Whether to search the range on a logarithmic scale.
        size: The length of a vector. A permutation holds 0 to size - 1.
    """

    name: str
    type: VariableType
    range: tuple[float | str, float | str] | None = None
    values: list[bool | int | float | str] | None = None
    log: bool = False
    size: PositiveInt | None = None

    @classmethod
    def of(cls, name: str, given: Any, prefix: str) -> Self:
        """From a mapping of its keys, or from a list. Two numbers are a range, and others are categories."""
        if isinstance(given, cls):
            return given
        if isinstance(given, list | tuple):
            if len(given) == 2 and all(type(item) in (int, float) for item in given):
                given = {
                    "type": "integer" if all(type(item) is int for item in given) else "real",
                    "range": given,
                }
            else:
                given = {"type": "categorical", "values": given}
        if not isinstance(given, Mapping):
            raise InputError(
                f"{prefix}{name} needs a type with a range or values, such as {{type: real, range: [0, 1]}}."
            )
        return cls.checked({**given, "name": name}, f"{prefix}{name}.")

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.type in ("ordinal", "categorical"):
            if not self.values or self.range or len(set(map(str, self.values))) < len(self.values):
                raise ValueError(f"as it is {self.type}, it needs distinct 'values' and no 'range'")
        elif self.type in ("binary", "permutation"):
            if self.values or self.range or (self.type == "permutation" and (self.size or 0) < 2):
                raise ValueError(
                    f"as it is {self.type}, it has only a 'size', which for a permutation is 2 or more"
                )
        elif not self.range or self.values:
            raise ValueError(f"as it is {self.type}, it needs 'range: [low, high]' and no 'values'")
        elif bounds := self.fixed_bounds():
            low, high = bounds
            if not low <= high:
                raise ValueError(f"its range [{low:g}, {high:g}] is reversed; write the lower bound first")
            if self.log and low <= 0:
                raise ValueError("a logarithmic range must be above 0")
            if self.type == "integer" and (low % 1 or high % 1 or max(-low, high) > 2**52):
                raise ValueError("an integer's bounds must be whole numbers, of at most 15 digits")
        if self.log and not self.range:
            raise ValueError("only a range can be logarithmic")
        return self

    def fixed_bounds(self) -> tuple[float, float] | None:
        """Of the number that stands for it, which for a level is its index."""
        if self.range:
            return float(self.range[0]), float(self.range[1])
        return 0, (len(self.values) if self.values else 2 if self.type == "binary" else self.size or 0) - 1

    def search_interval(self, low: float, high: float) -> tuple[float, float]:
        """Where searching between these bounds starts, and its length.

        Each whole number gets a whole step.
        """
        if self.type != "real":
            low, high = low - 0.5, high + 0.5
        return (math.log(low), math.log(high / low)) if self.log else (low, high - low)

    def decoded(self, numbers: Floats) -> Array:
        """The values that valid numbers stand for."""
        if self.values:
            kinds = set(map(type, self.values))
            return np.array(self.values, None if kinds in ({int}, {float}) else object)[numbers.astype(int)]
        return numbers.astype({"real": float, "binary": bool}.get(self.type, int))

    def number_of(self, value: Any) -> float:
        """A table may have turned the level '007' into 7. That will do, if no other level could be meant."""
        if not self.values:
            return float({"true": 1, "false": 0}.get(str(value).lower(), value))
        alike = [at for at, level in enumerate(self.values) if _loosely(level) == _loosely(value)]
        same = [
            at
            for at in alike
            if self.values[at] == value and isinstance(self.values[at], str) == isinstance(value, str)
        ]
        (index,) = same or alike
        return index

    def encoded(self, cells: Sequence[Any]) -> Floats:
        """A row of numbers for each cell of a table. A vector's cell is a sequence, or text with spaces."""

        rows = []
        for cell in cells:
            try:
                items = [cell] if not self.size else cell.split() if isinstance(cell, str) else cell
                rows.append(np.reshape([self.number_of(item) for item in items], self.size or 1))
            except (TypeError, ValueError):
                levels = f" It must be just one of {self.values[:20]}." if self.values else ""
                raise InputError(f"{self.name} cannot be {cell!r}.{levels}") from None
        return np.reshape(rows, (-1, self.size or 1))


class Variables:
    """All variables of a problem. A design is a row of numbers, with a column per element of each variable.

    A level is its index, a binary value is 0 or 1, and a permutation is its items in order.

    Attributes:
        named: Each variable with its columns. A plain box of reals has none.
        lower, upper: The bounds of each column.
        types: The type of each column.
    """

    def __init__(self, variables: Sequence[Variable] = ()) -> None:
        sizes = [variable.size or 1 for variable in variables]
        if sum(sizes) > MAX_VARIABLES:
            raise InputError(
                f"A problem can have at most {MAX_VARIABLES:,} variables, with all their elements."
            )
        ends = np.cumsum(sizes, dtype=int).tolist()
        self.named = [
            (one, slice(end - size, end)) for one, size, end in zip(variables, sizes, ends, strict=True)
        ]
        bounds = [variable.fixed_bounds() or (0, 0) for variable in variables]
        intervals = [one.search_interval(*own) for one, own in zip(variables, bounds, strict=True)]
        self.lower, self.upper = np.repeat(np.array(bounds, float).reshape(-1, 2), sizes, axis=0).T.copy()
        start, length = np.repeat(np.reshape(intervals, (-1, 2)), sizes, axis=0).T
        self.types = np.repeat([variable.type for variable in variables], sizes)
        self.is_log = np.repeat([variable.log for variable in variables], sizes).astype(bool)
        self.search_lower = start.copy()
        self.search_upper = np.where((self.types == "real") & ~self.is_log, self.upper, start + length)
        self._discrete = np.flatnonzero(self.types != "real")
        self._has_log = bool(self.is_log.any())
        self.permutations = [columns for one, columns in self.named if one.type == "permutation"]

    @classmethod
    def of(cls, given: "Variables | Mapping[str, Any] | Sequence[Variable]") -> "Variables":
        """From Variables, or from a mapping of each name to its keys."""
        if isinstance(given, Variables):
            return given
        if isinstance(given, Mapping) and given:
            return cls([Variable.of(str(name), entry, "variables.") for name, entry in given.items()])
        if isinstance(given, Sequence) and given and all(isinstance(one, Variable) for one in given):
            return cls(given)
        raise InputError(
            "variables needs each variable's name with its type, as in {speed: {type: real, range: [1, 9]}}."
        )

    @classmethod
    def box(
        cls, lower: Any, upper: Any, dimension: int | None = None, owner: str = "A problem"
    ) -> "Variables":
        """Reals without names, between bounds that are lists, or single numbers with a `dimension`."""
        try:
            size = min(dimension or 1, MAX_VARIABLES + 1)
            low, high, _ = np.broadcast_arrays(np.array(lower, float), np.array(upper, float), np.ones(size))
        except (TypeError, ValueError):
            low = high = np.array([np.nan])
        if low.ndim != 1 or not 0 < len(low) <= MAX_VARIABLES or not np.isfinite([low, high]).all():
            raise InputError(
                f"{owner} needs 'variables', or the bounds 'lower' and 'upper': "
                "lists with one finite number per "
                f"variable, or single numbers and a 'dimension' of at most {MAX_VARIABLES:,}."
            )
        if (reversed_bounds := np.flatnonzero(low > high)).size:
            raise InputError(
                f"{owner}: the lower bound of variable {reversed_bounds[0] + 1} is above its upper bound."
            )
        box = cls()
        box.lower = box.search_lower = low.copy()
        box.upper = box.search_upper = high.copy()
        box.types, box.is_log = np.full(len(low), "real"), np.zeros(len(low), bool)
        return box

    def __len__(self) -> int:
        return len(self.lower)

    @cached_property
    def names(self) -> list[str]:
        """Those of a box may be set."""
        return [one.name for one, _ in self.named] or [f"x{number + 1}" for number in range(len(self))]

    @cached_property
    def are_plain(self) -> bool:
        """Whether they are reals on linear scales, so that a search's coordinates are the design's own."""
        return not (self._has_log or len(self._discrete))

    def description(self) -> Any:
        """As plain data."""
        by_name = {one.name: one.model_dump(exclude={"name"}, exclude_defaults=True) for one, _ in self.named}
        return by_name or [self.lower.tolist(), self.upper.tolist()]

    def snapped(self, X: Floats) -> Floats:
        """The nearest designs. Discrete values are rounded, and a permutation is the ranks of its numbers."""
        if not len(self._discrete):
            return X
        designs, own = X.copy(), self._discrete
        designs[:, own] = np.rint(np.nan_to_num(X[:, own])).clip(self.lower[own], self.upper[own]) + 0.0
        for columns in self.permutations:
            designs[:, columns] = X[:, columns].argsort(axis=1, kind="stable").argsort(axis=1)
        return designs

    def are_valid(self, X: Floats) -> Array:
        """Which cells of these rows are those of valid designs."""
        return (self.snapped(X) == X) & (self.lower <= X) & (self.upper >= X)

    def from_search(self, coordinates: Floats) -> Floats:
        """The designs at coordinates between `search_lower` and `search_upper`."""
        if self.are_plain:
            return coordinates
        if self._has_log:
            coordinates, own = coordinates.copy(), self.is_log
            coordinates[..., own] = np.exp(coordinates[..., own]).clip(self.lower[own], self.upper[own])
        return self.snapped(np.atleast_2d(coordinates)).reshape(coordinates.shape)

    def to_search(self, X: Floats) -> Floats:
        return np.log(X, out=np.array(X, float), where=self.is_log) if self._has_log else X

    def compact(self, X: Array) -> Array:
        """Designs in the smallest usual type that holds them."""
        is_whole = len(self._discrete) == len(self) > 0 and max(-self.lower.min(), self.upper.max()) < 2**31
        return X.astype(np.int32) if is_whole else X

    def columns(self, X: Floats) -> dict[str, Array]:
        """Each variable's values in these designs, with a row per design."""
        if not self.named:
            return dict(zip(self.names, X.T, strict=True))
        return {one.name: one.decoded(X[:, own] if one.size else X[:, own.start]) for one, own in self.named}

    def lists(self, X: Floats) -> dict[str, Array | list[list[Any]]]:
        """The same for a DataFrame, where a vector is one cell with a list."""
        return {name: own if own.ndim == 1 else own.tolist() for name, own in self.columns(X).items()}

    def cells(self, X: Floats) -> dict[str, Array | list[str]]:
        """The same for a file, where a binary value is 0 or 1 and a vector is one cell with spaces."""
        columns = {
            name: own.astype(int) if own.dtype == bool else own for name, own in self.columns(X).items()
        }
        return {
            name: own if own.ndim == 1 else [" ".join(map(str, row)) for row in own.tolist()]
            for name, own in columns.items()
        }

    def encoded(self, columns: Sequence[Sequence[Any]]) -> Floats:
        """The designs in a table's columns, which are in the order of `names`. They must be valid."""
        X = np.hstack([one.encoded(cells) for (one, _), cells in zip(self.named, columns, strict=True)])
        wrong = ~self.are_valid(X)
        for (variable, own), cells in zip(self.named, columns, strict=True):
            for row in np.flatnonzero(wrong[:, own].any(axis=1)):
                within = f" from {self.lower[own.start]:g} to {self.upper[own.start]:g}" * bool(
                    variable.range
                )
                raise InputError(
                    f"{variable.name} is {list(cells)[row]} in row {row + 1}, but is {variable.type}{within}."
                )
        return X
