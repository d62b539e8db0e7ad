"""Tables with a configuration in each row, such as irace's configurations file and a tuning's history."""

import difflib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from paretune.core.errors import InputError
from paretune.core.variables import Variable
from paretune.io.rows import MISSING
from paretune.io.tables import labels, numbers, read_table, tidy_name

SCORE, RUNS = "panel_share", "runs"  # A table with these columns is a history.
_LIKE_A_TYPO = 0.8
_COMMENT = r"#(?![A-Z/0]+[!?]?$)"  # and not a spreadsheet's error, such as #DIV/0!


def _columns(names: Sequence[str], parameters: Sequence[Variable]) -> dict[str, str]:
    """Each parameter's column. A history gives a prefix to those that are named like its own columns."""
    spellings = {p.name: [f"parameter_{tidy_name(p.name)}", tidy_name(p.name)] for p in parameters}
    return {name: found[0] for name, own in spellings.items() if (found := [c for c in own if c in names])}


def _levels(table: pd.DataFrame, column: str, parameter: Variable) -> pd.Series:
    cells = table[column].astype("str").fillna("")
    is_missing = cells.isin({*MISSING, "nan"} - set(map(str, parameter.values or ())))
    return labels(table[~is_missing], column).astype(object)


def read_configurations(path: Path, parameters: Sequence[Variable]) -> tuple[dict[int, Any], pd.DataFrame]:
    """The values that each line gives, by parameter. For a history, also its scores and runs by line."""

    def is_header(names: Sequence[str]) -> bool:  # A title or a comment may name a parameter too.
        found = _columns(names, parameters).values()
        are_ours = [name in found for name in names if name]
        return len(found) == len(parameters) or 2 * sum(are_ours) > len(are_ours) or SCORE in names

    table = read_table(path, is_header, f"parameters such as {parameters[0].name} in most of its columns")
    table = table[~table.iloc[:, 0].astype("str").str.match(_COMMENT, na=False)]
    columns, is_history = _columns(list(table), parameters), {SCORE, RUNS} <= set(table)
    if not columns:
        raise InputError(f"{path} has no parameter of this space.")
    if len(set(columns.values())) < len(columns):
        raise InputError(f"{path} cannot tell apart parameters whose names differ only by letter case.")
    absent = {tidy_name(p.name): p.name for p in parameters if p.name not in columns}
    for other in () if is_history else set(table) - set(columns.values()):
        for meant in difflib.get_close_matches(other, absent, 1, _LIKE_A_TYPO):
            raise InputError(f"{path} has a column '{other}'. Did you mean '{absent[meant]}'?")
    ranged = [p.name for p in parameters if p.name in columns and p.range]
    values = numbers(table, [columns[name] for name in ranged], missing=True)
    cells = pd.DataFrame(values, table.index, ranged)
    for parameter in (p for p in parameters if p.name in columns and p.values):
        cells[parameter.name] = _levels(table, columns[parameter.name], parameter)
    rows = {
        line: {name: value for name, value in row.items() if pd.notna(value)}
        for line, row in cells.to_dict("index").items()
    }
    scored = [SCORE, RUNS] * is_history
    return rows, pd.DataFrame(numbers(table, scored, missing=True), table.index, scored)
