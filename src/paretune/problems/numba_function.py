"""A user's numba function in the form that compiled optimisers call."""

import inspect
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numba import types

from paretune.core.arrays import Array
from paretune.core.variables import Variable, Variables
from paretune.problems.native import Native, native

# Only numbers are filled in. A row that raises is left to Python, which then has the error to show.
_KERNEL = """
def values_of(genes):
    return function({arguments})

def evaluate(rows, which, first, constants):
    for done, row in enumerate(which):
        try:
            values = values_of(rows[row])
        except Exception:
            return done
        if len(values) != {count}:
            return done
        {assignments}
    return len(which)
"""


def _argument(variable: Variable, first: int, names: dict[str, Any]) -> str | None:
    """Source for a variable's value, as `Variables.columns` gives it. Its genes start at `first`."""
    value = f"genes[{first}:{first + variable.size}]" if variable.size else f"genes[{first}]"
    if variable.log and variable.range:
        low, high = map(float, variable.range)
        value = f"np.minimum(np.maximum(np.exp({value}), {low!r}), {high!r})"
    if variable.type == "real":
        return f"({value} + 0.0)"
    if variable.type == "binary":
        return f"({value} > 0.5)"
    value = f"np.rint({value}).astype(np.int64)" if variable.size else f"int(np.rint({value}))"
    if not variable.values:
        return value
    kinds = set(map(type, variable.values))
    if len(kinds) > 1 or (variable.size and not kinds <= {int, float}):
        return None
    names[f"levels_{first}"] = np.array(variable.values) if variable.size else tuple(variable.values)
    return f"levels_{first}[{value}]"


def _assignments(returned: Any, outputs: Sequence[str]) -> str | None:
    """Source that stores what the function returns, if that is a flat sequence of numbers."""
    if isinstance(returned, types.BaseTuple):
        fields = getattr(returned, "fields", ())
        order = [fields.index(name) for name in outputs if name in fields] or range(len(outputs))
        is_flat = all(isinstance(kind, types.Float | types.Integer | types.Boolean) for kind in returned)
        if is_flat and len(order) == len(returned) == len(outputs):
            return "; ".join(f"rows[row, first + {at}] = values[{item}]" for at, item in enumerate(order))
    elif isinstance(returned, types.List | types.Array) and getattr(returned, "ndim", 1) == 1:
        return "for at in range(len(values)): rows[row, first + at] = values[at]"
    return None


def _compiled(function: Any, variables: Variables, columns: Array, outputs: Sequence[str]) -> Any:
    names: dict[str, Any] = {"function": function, "np": np, "inf": math.inf}
    by_name = {one.name: _argument(one, int(columns[own.start]), names) for one, own in variables.named}
    keywords = [name for name in inspect.signature(function).parameters if name in by_name]
    if None in by_name.values() or len(keywords) < len(by_name):
        return None
    arguments = (
        ", ".join(f"{name}={by_name[name]}" for name in keywords) or f"genes[:{len(variables)}].copy()"
    )
    exec(_KERNEL.format(arguments=arguments, count=0, assignments=""), names)
    values_of = numba.njit((types.float64[::1],))(names["values_of"])
    if not (assignments := _assignments(values_of.nopython_signatures[0].return_type, outputs)):
        return None
    exec(_KERNEL.format(arguments=arguments, count=len(outputs), assignments=assignments), names)
    names["values_of"] = values_of
    return numba.njit(names["evaluate"])


@lru_cache(maxsize=64)
def _slot(function: Any, shape: str) -> list[Native | None]:
    """Every run of a process shares one compilation."""
    return []


def native_function(
    function: Any, variables: Variables, columns: Array, outputs: Sequence[str]
) -> Native | None:
    """None if numba cannot express its variables or its result. Python then calls it, to the same effect."""
    if not (slot := _slot(function, repr([variables.description(), outputs]))):
        try:
            kernel = _compiled(function, variables, columns, outputs)
            slot.append(kernel and native(kernel))
        except Exception:  # numba refuses some functions, such as those of keywords alone, with plain errors.
            slot.append(None)
    return slot[0]
