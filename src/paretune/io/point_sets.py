"""Rows of objective values, as solvers save and print them."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from paretune.core.arrays import Array, Floats
from paretune.core.errors import InputError
from paretune.io.further_columns import STATUSES, check_is_idle
from paretune.io.point_headers import Layout, find_layout
from paretune.io.rows import as_numbers, is_whole
from paretune.io.tables import PARQUET, ROW_NAMES, numbered, read_parquet
from paretune.io.text import read_sheets

_NO_OBJECTIVE = re.compile(r"(is_)?(in)?feasible|valid|(g|constraint)_?\d+|gen(eration)?|iter(ation)?")
_SET_NAMES = ("set", "run", "seed")
VIOLATION_NAMES = ("violation", "cv", "constraint_violation")


class PointSets(NamedTuple):
    """One array per set. Failed and infeasible points are gone, so a set may be empty."""

    sets: list[Floats]
    names: list[str]  # of the objectives, if the file has a header
    is_sure: bool = True  # False if the names are from a comment, which may be prose


class Choice(NamedTuple):
    """The columns that the user has named."""

    objectives: Sequence[str] = ()
    violation: Sequence[str] = ()
    ignore: Sequence[str] = ()


class _Rows(NamedTuple):
    lines: list[int]
    points: Floats
    counts: Array | bool  # whether each is feasible
    sets: Array
    names: list[str]


def _is_pandas_header(first: list[str], others: list[list[str]], values: Floats) -> bool:
    """Whether the row 0,1 names the columns, as pandas does for an array, or is a point."""
    if not others or first != [str(index) for index in range(len(first))]:
        return False
    if (values[1:] > values[0]).all():  # No front holds a point that dominates all its others.
        return True
    whole = [is_whole(cell) for cells in others for cell in cells]
    if not any(whole) or (all(whole) and values.min() < 0):
        raise ValueError(
            f"its first row, {','.join(first)}, may be a point or the header that pandas writes. "
            "Put the header f1,f2 in its place or above it"
        )
    return False


def _objectives(table: pd.DataFrame, choice: Choice) -> list[str]:
    header = list(table)
    named = list(choice.objectives) or numbered(header, "f")
    if len(named) > 1:
        return named
    others = {*ROW_NAMES, *_SET_NAMES, *VIOLATION_NAMES, *choice.violation, *choice.ignore, "status"}
    variables = numbered(header, "x")
    named = [name for name in header if name not in {*others, *variables}]
    if len(named) < 2 and variables:
        raise ValueError(f"its columns {', '.join(variables)} count as variables. Name the objectives f1, f2")

    def is_further(name: str) -> bool:
        if re.fullmatch(r"x(\.\d)?", name) and "y" not in header:  # as R names the row names that it reads
            return table[name].is_unique and all(map(is_whole, table[name]))
        return bool(_NO_OBJECTIVE.fullmatch(name))

    plain = [name for name in named if not is_further(name)]
    return plain if len(plain) > 1 else named


def _by_name(layout: Layout, path: Path, choice: Choice | None) -> _Rows:
    rows, starts, header, _ = layout
    keys, choice = ("violation", "ignore") if choice else (), choice or Choice()
    for line, cells in rows.items():
        if len(cells) != len(header):
            raise ValueError(f"line {line}: it has {len(cells)} cells, where the header has {len(header)}")
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise ValueError(f"two of its columns have one name, '{twice[0]}'")
    if missing := [name for name in (*choice.objectives, *choice.violation) if name not in header]:
        raise ValueError(f"it has no column '{missing[0]}'")
    table = pd.DataFrame(list(rows.values()), columns=header, dtype=object)
    objectives = _objectives(table, choice)
    further = [name for name in header if name not in (*objectives, *choice.ignore, *ROW_NAMES)]
    violations = list(choice.violation) or [name for name in VIOLATION_NAMES if name in further]
    number = [name for name in _SET_NAMES if name in further][:1]
    used = table[objectives + violations + number].to_numpy().tolist()
    values = as_numbers(dict(zip(rows, used, strict=True)))
    points, excess, _ = np.hsplit(values, np.cumsum([len(objectives), len(violations)]))
    sets = values[:, -1] if number else np.searchsorted(starts, np.arange(len(rows)), "right")
    for name in further:
        if name not in (*violations, *number, *numbered(header, "x"), "status"):
            check_is_idle(path, table[name], [pd.Series(sets)], keys)
    counts = np.asarray((excess <= 0).all(axis=1))
    if "status" in further:
        status = table["status"].str.lower()
        for row in np.flatnonzero(~status.isin(STATUSES))[:1]:
            raise ValueError(
                f"line {list(rows)[row]}: status is '{status[row]}'. Use ok, failed or infeasible"
            )
        counts &= status.isin(["", "ok"]).to_numpy()
    return _Rows(list(rows), points, counts, sets, objectives)


def _check_is_no_count(rows: list[list[str]], values: Floats) -> None:
    if len(rows) < 3 or sorted(rows[0]) != sorted([str(len(rows) - 1), str(values.shape[1])]):
        return
    if (values[1:] > values[0]).all() or not all(is_whole(cell) for cells in rows for cell in cells):
        raise ValueError(
            f"its first row, {' '.join(rows[0])}, may be a point or count the rows and columns. "
            "Put the header f1,f2 in its place or above it"
        )


def _unnamed_columns(
    values: Floats, rows: list[list[str]], may_hold_sets: bool
) -> tuple[list[int], int | None]:
    import moocore

    columns, first, last = list(range(values.shape[1])), values[:, 0], values[:, -1]
    if len(columns) < 3:
        return columns, None
    counts_rows = first[0] in (0, 1) and (np.diff(first) == 1).all() and is_whole(rows[0][0])
    if counts_rows and len(rows) > 1 and (len(rows) > 4 or not is_whole(rows[0][1])):
        raise ValueError(
            "its first column may number the rows or be an objective. Add a header, such as id,f1,f2"
        )
    if not (may_hold_sets and last[0] == 1 and np.isin(np.diff(last), (0, 1)).all() and last[-1] < len(last)):
        return columns, None
    if last[-1] > 1 and np.isfinite(values).all() and moocore.is_nondominated(values, keep_weakly=True).all():
        raise ValueError(
            "its last column may number the runs or be an objective. Add a header, such as f1,f2,run"
        )
    return columns[:-1], columns[-1]


def _by_position(layout: Layout, text: str) -> _Rows:
    values, starts = as_numbers(layout.rows), layout.starts
    lines, cells = list(layout.rows), list(layout.rows.values())
    _check_is_no_count(cells, values)
    if re.search(r"0[,;\t]1", text) and _is_pandas_header(cells[0], cells[1:], values):
        lines, cells, values, starts = lines[1:], cells[1:], values[1:], [max(n - 1, 0) for n in starts]
    has_gaps = any(0 < start < len(values) for start in starts)
    objectives, number = _unnamed_columns(values, cells, not has_gaps)
    sets = np.searchsorted(starts, np.arange(len(values)), "right") if number is None else values[:, number]
    return _Rows(lines, values[:, objectives], True, sets, layout.hint[: len(objectives)])


def _point_sets(text: str, path: Path, choice: Choice | None) -> PointSets:
    layout = find_layout(text, list(choice.objectives) if choice else [])
    if not layout.rows:
        return PointSets([np.empty((0, 0))], [])
    if choice and not layout.header and (wanted := [*choice.objectives, *choice.violation]):
        raise ValueError(f"it needs a header with {', '.join(wanted)}")
    found = _by_name(layout, path, choice) if layout.header else _by_position(layout, text)
    lines, points, counts, sets, names = found
    failed = np.isnan(points).all(axis=1)
    for row in np.flatnonzero(~failed & ~np.isfinite(points).all(axis=1) | (points.shape[1] < 2))[:1]:
        raise ValueError(f"line {lines[row]}: each row needs the same two or more finite objectives")
    kept = [points[~failed & counts & (sets == one)] for one in dict.fromkeys(sets.tolist())]
    return PointSets(kept, names, bool(layout.header))


def parse_point_sets(text: str, path: Path, choice: Choice | None = None) -> PointSets:
    """Empty lines, comments or a column of numbers tell the sets apart.

    `choice` is None where the user has no key to name columns with.
    """
    try:
        return _point_sets(text, path, choice)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{path}{',' if str(error).startswith('line') else ':'} {error}.") from None


def only_sheet(path: Path) -> str:
    if path.suffix.lower() in PARQUET:
        return str(read_parquet(path).to_csv(sep="\t", na_rep="NA", lineterminator="\n"))
    sheets = read_sheets(path)
    if len(sheets) > 1:
        raise InputError(
            f"{path} has the sheets {', '.join(sheets)}. Save the one with the points on its own."
        )
    return next(iter(sheets.values()), "")


def read_points(path: Path) -> Floats:
    """All the points of one file, such as a reference front."""
    points = np.vstack(parse_point_sets(only_sheet(path), path).sets)
    if not points.size:
        raise InputError(f"{path} holds no points.")
    return points
