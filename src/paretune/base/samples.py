"""Reading a table of evaluated points."""

from collections.abc import Sequence
from pathlib import Path

from paretune.base.arrays import Floats
from paretune.base.errors import InputError
from paretune.base.tables import numbered, numbers, read_table, tidy_name


def read_sample(path: Path, objectives: Sequence[str] | None = None) -> tuple[Floats, Floats]:
    """Variables and objectives, one row per point.

    The objectives are f1, f2, ... unless named. The variables are x1, x2, ..., or else all other columns.
    """
    named = [tidy_name(name) for name in objectives or ()]
    if len(set(named)) < len(named):
        raise InputError(f"objectives={list(objectives or ())} names one column twice.")
    table = read_table(
        path,
        lambda names: set(named) <= set(names) if named else len(numbered(names, "f")) > 1,
        f"the objectives {', '.join(named)}"
        if named
        else "x1, x2, ..., f1, f2. For other names, list the objectives in the key 'objectives'",
    )
    outputs = named or numbered(list(table), "f")
    others = [name for name in table if name not in outputs]
    inputs = numbered(others, "x") or others
    if not inputs:
        raise InputError(f"{path} has no variables. Add the columns x1, x2, ...")
    values = numbers(table, inputs + outputs)
    return values[:, : len(inputs)].copy(), values[:, len(inputs) :].copy()
