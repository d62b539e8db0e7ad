"""Tables of evaluated points."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from paretune.base.arrays import Floats
from paretune.base.errors import InputError
from paretune.io.point_sets import VIOLATION_NAMES
from paretune.io.tables import ROW_NAMES, numbered, numbers, read_table, tidy_name


class Sample(NamedTuple):
    """A row per point."""

    points: Floats
    values: Floats
    violations: Floats | None  # None without such a column
    is_ordered: bool  # whether the names say which variable is which


def _distinct(names: Sequence[str] | None, key: str) -> list[str]:
    tidy = [tidy_name(name) for name in names or ()]
    if len(set(tidy)) < len(tidy):
        raise InputError(f"{key}={list(names or ())} names one column twice.")
    return tidy


def read_sample(
    path: Path,
    objectives: Sequence[str] | None = None,
    variables: Sequence[str] | None = None,
    *,
    failures: bool = False,
) -> Sample:
    """The objectives are f1, f2, ... unless named. The variables are x1, x2, ... or else all other columns.

    With `failures`, a blank objective or violation is NaN.
    """
    outputs, inputs = _distinct(objectives, "objectives"), _distinct(variables, "variables")
    table = read_table(
        path,
        lambda names: (
            {*outputs, *inputs} <= set(names) and len(outputs or numbered(names, "f")) > 1 - bool(outputs)
        ),
        f"the columns {', '.join([*inputs, *(outputs or ['f1', 'f2'])])}"
        if outputs or inputs
        else "x1, x2, ..., f1, f2. For other names, list the objectives in the key 'objectives'",
    )
    outputs = outputs or numbered(list(table), "f", path)
    violation = [name for name in VIOLATION_NAMES if name in table and name not in outputs + inputs][:1]
    others = [name for name in table if name not in (*outputs, *violation, *ROW_NAMES)]
    inputs = inputs or numbered(others, "x", path)
    if not (inputs or others):
        raise InputError(f"{path} has no variables. Add the columns x1, x2, ...")
    columns = inputs or others
    cells = numbers(table, columns + outputs + violation, missing=outputs + violation if failures else False)
    points, values, rest = (part.copy() for part in np.hsplit(cells, np.cumsum([len(columns), len(outputs)])))
    return Sample(points, values, rest[:, 0] if violation else None, bool(inputs) or len(others) == 1)


def columns_by_name(given: object, names: Sequence[str], what: str) -> object:
    """These columns of a DataFrame, a Series or a mapping. Anything without names passes through."""
    if isinstance(given, dict):
        given = pd.DataFrame({name: np.atleast_1d(column) for name, column in given.items()})
    elif isinstance(given, list) and given and all(isinstance(row, dict) for row in given):
        given = pd.DataFrame(given)
    table = given.to_frame().T if isinstance(given, pd.Series) else given
    if not isinstance(table, pd.DataFrame):
        return given
    table = table.rename(columns=tidy_name)
    for wanted in (list(map(tidy_name, names)), list(map(str, range(len(names))))):
        if set(wanted) <= set(table):
            return table[wanted].replace({None: np.nan, "": np.nan}).astype(object).fillna(np.nan)
    raise InputError(
        f"tell needs {what} with the columns {', '.join(names)}, and not {', '.join(table)}. "
        "Rename them, or pass an array in the right order."
    )
