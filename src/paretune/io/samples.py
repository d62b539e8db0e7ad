"""Tables of evaluated points."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from paretune.core.arrays import Floats
from paretune.core.errors import InputError
from paretune.io.point_sets import VIOLATION_NAMES
from paretune.io.tables import ROW_NAMES, numbered, numbers, read_table, tidy_name


class Layout(NamedTuple):
    """A table with its columns by role."""

    table: pd.DataFrame
    variables: list[str]
    objectives: list[str]
    is_ordered: bool  # whether the names say which variable is which


def _distinct(names: Sequence[str] | None, key: str) -> list[str]:
    tidy = [tidy_name(name) for name in names or ()]
    if len(set(tidy)) < len(tidy):
        raise InputError(f"{key}={list(names or ())} names one column twice.")
    return tidy


def read_layout(path: Path, objectives: Sequence[str] | None, variables: Sequence[str] | None) -> Layout:
    """The objectives are f1, f2, ... unless named.

    The variables are x1, x2, ... or else all other columns.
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
    others = [name for name in table if name not in (*outputs, *VIOLATION_NAMES, *ROW_NAMES)]
    inputs = inputs or numbered(others, "x", path)
    if not (inputs or others):
        raise InputError(f"{path} has no variables. Add the columns x1, x2, ...")
    return Layout(table, inputs or others, outputs, bool(inputs) or len(others) == 1)


def read_sample(path: Path, objectives: Sequence[str] | None = None) -> tuple[Floats, Floats]:
    """The variables and the objectives, with a row per point."""
    table, inputs, outputs, _ = read_layout(path, objectives, None)
    cells = numbers(table, inputs + outputs)
    return cells[:, : len(inputs)].copy(), cells[:, len(inputs) :].copy()
