"""Rows of objective values, as solvers save and print them."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paretune.base.arrays import Floats
from paretune.base.errors import InputError
from paretune.io.rows import as_number, as_numbers, split_rows
from paretune.io.tables import ROW_NAMES, numbered, tidy_name
from paretune.io.text import read_sheets

_WHOLE = re.compile(r"[-+]?\d+")
_STARTS_AS_NUMBER = re.compile(r"[-+]?[.,]?\d")
_SET_NAMES = ("set", "run", "seed")
VIOLATION_NAMES = ("violation", "cv", "constraint_violation")


class PointSets(NamedTuple):
    """One array per set. Failed and infeasible points are gone, so a set may be empty."""

    sets: list[Floats]
    names: list[str]  # of the objectives, if the file has a header


def _is_data(cells: list[str]) -> bool:
    """Anything else above the first such row is a title or a header."""
    filled = [cell for cell in cells if cell]
    numeric = [as_number(cell) is not None for cell in filled]
    is_damaged = len(filled) > 1 and sum(numeric) == len(filled) - 1 and _STARTS_AS_NUMBER.match(filled[-1])
    return bool(filled) and (
        all(numeric) or bool(is_damaged and "." in filled[-1]) or (numeric[0] and len(filled) <= 2)
    )


def _is_pandas_header(first: list[str], others: list[list[str]], values: Floats) -> bool:
    """Whether the row 0,1 names the columns, as pandas does for an array, or is a point."""
    if not others or first != [str(index) for index in range(len(first))]:
        return False
    if (values[1:] > values[0]).all():  # No front holds a point that dominates all its others.
        return True
    whole = [bool(_WHOLE.fullmatch(cell)) for cells in others for cell in cells]
    if not any(whole) or (all(whole) and values.min() < 0):
        raise ValueError(
            f"its first row, {','.join(first)}, may be a point or the header that pandas writes. "
            "Put the header f1,f2 in its place or above it"
        )
    return False


def _columns(header: list[str], wanted: list[str]) -> tuple[list[int], int | None, int | None]:
    """Where the objectives, the violation and the set's number are."""
    named = [*wanted] if wanted else numbered(header, "f")
    if missing := [name for name in named if name not in header]:
        raise ValueError(f"it has no column '{missing[0]}'")
    others = {*ROW_NAMES, *_SET_NAMES, *VIOLATION_NAMES, *numbered(header, "x")}
    named = named if len(named) > 1 else [name for name in header if name not in others]
    if len(set(named)) < len(named):
        raise ValueError("two of its columns have one name")
    violation, number = (
        next((header.index(n) for n in names if n in header), None) for names in (VIOLATION_NAMES, _SET_NAMES)
    )
    return [header.index(name) for name in named], violation, number


def _unnamed_columns(
    values: Floats, rows: list[list[str]], may_hold_sets: bool
) -> tuple[list[int], None, int | None]:
    import moocore

    columns, first, last = list(range(values.shape[1])), values[:, 0], values[:, -1]
    if len(columns) < 3:
        return columns, None, None
    counts_rows = first[0] in (0, 1) and (np.diff(first) == 1).all() and _WHOLE.fullmatch(rows[0][0])
    if counts_rows and len(rows) > 1 and (len(rows) > 4 or not _WHOLE.fullmatch(rows[0][1])):
        raise ValueError(
            "its first column may number the rows or be an objective. Add a header, such as id,f1,f2"
        )
    if not (may_hold_sets and last[0] == 1 and np.isin(np.diff(last), (0, 1)).all() and last[-1] < len(last)):
        return columns, None, None
    if last[-1] > 1 and np.isfinite(values).all() and moocore.is_nondominated(values, keep_weakly=True).all():
        raise ValueError(
            "its last column may number the runs or be an objective. Add a header, such as f1,f2,run"
        )
    return columns[:-1], None, columns[-1]


def _point_sets(text: str, wanted: list[str]) -> PointSets:
    rows: dict[int, list[str]] = {}
    header: list[str] = []
    starts = []  # the number of rows before each gap
    for line, cells in enumerate(split_rows(text), 1):
        if not cells:
            starts.append(len(rows))
        elif not rows and (cells[0] == "" and cells[1:] == list(map(str, range(len(cells) - 1)))):
            header = ["", *(f"f{index}" for index in range(1, len(cells)))]
        elif not rows and all(re.fullmatch("-{2,}", cell) for cell in cells):
            continue
        elif rows or _is_data(cells):
            if not header or list(map(tidy_name, cells)) != header:
                rows[line] = cells
        else:
            header = list(map(tidy_name, cells))
    if not rows:
        if text.strip() and not (len(header) > 1 and (numbered(header, "f") or wanted)):
            raise ValueError("it holds no rows of numbers")
        return PointSets([np.empty((0, 0))], [])
    values, cells_by_row = as_numbers(rows), list(rows.values())
    has_row_names = re.search(r'^"\d+"[ ,;\t]+[^"]', text, re.MULTILINE) or (np.diff(values[:, 0]) == 1).all()
    if (
        len(header) == values.shape[1] - 1 > 1 and has_row_names and values[0, 0] in (0, 1)
    ):  # from R or pandas
        header = ["", *header]
    if len(header) == values.shape[1] > 1:
        objectives, violation, number = _columns(header, wanted)
    elif wanted:
        raise ValueError(f"it needs a header with {', '.join(wanted)}")
    else:
        header, is_spaced = [], not re.search(r"0[,;\t]1", text)
        if not is_spaced and _is_pandas_header(cells_by_row[0], cells_by_row[1:], values):
            values, starts = values[1:], [max(start - 1, 0) for start in starts]
            del rows[min(rows)]
        has_gaps = any(0 < start < len(values) for start in starts)
        objectives, violation, number = _unnamed_columns(values, list(rows.values()), not has_gaps)
    points, lines = values[:, objectives], list(rows)
    failed = np.isnan(points).all(axis=1)
    for row in np.flatnonzero(~failed & ~np.isfinite(points).all(axis=1) | (len(objectives) < 2))[:1]:
        raise ValueError(f"line {lines[row]}: each row needs the same two or more finite objectives")
    counts = ~failed if violation is None else ~failed & (values[:, violation] <= 0)
    sets = np.searchsorted(starts, np.arange(len(points)), "right") if number is None else values[:, number]
    names = [header[column] for column in objectives] if header else []
    return PointSets([points[counts & (sets == one)] for one in dict.fromkeys(sets.tolist())], names)


def parse_point_sets(text: str, path: Path, objectives: list[str] | None = None) -> PointSets:
    """Empty lines, comments or a column of numbers tell the sets apart.

    `objectives` picks columns by name.
    """
    try:
        return _point_sets(text, objectives or [])
    except ValueError as error:
        raise InputError(f"{path}{',' if str(error).startswith('line') else ':'} {error}.") from None


def only_sheet(path: Path) -> str:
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
