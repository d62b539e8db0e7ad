"""A table of fronts, with a row per point."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow
from pydantic import BeforeValidator

from paretune.core.arrays import Array, Floats
from paretune.core.errors import InputError, unknown
from paretune.core.settings import Settings
from paretune.io.further_columns import STATUSES, check_is_idle
from paretune.io.point_sets import VIOLATION_NAMES
from paretune.io.tables import ROW_NAMES, cell_error, labels, numbered, numbers, read_table, tidy_name

_KEYS = {"problem": ("problem", "instance"), "player": ("player", "algorithm"), "run": ("run", "seed")}
Names = Annotated[
    list[str],
    BeforeValidator(lambda given: [*map(tidy_name, given if isinstance(given, list | tuple) else [given])]),
]


class Columns(Settings):
    """The headers that hold each thing, where they are not the usual ones. Several are joined."""

    problem: Names = []
    player: Names = []
    run: Names = []
    objectives: Names = []
    violation: Names = []
    ignore: Names = []

    def of_key(self, key: str, names: list[str]) -> list[str]:
        taken = {name for _, given in self for name in given}
        return getattr(self, key) or [name for name in _KEYS[key] if name in names and name not in taken]

    def fit(self, names: list[str]) -> bool:
        """Whether this is the header of a table of fronts."""
        wanted = [self.of_key(key, names) for key in _KEYS] + [self.objectives or numbered(names, "f")[1:]]
        return all(own and set(own) <= set(names) for own in wanted)


class Result(NamedTuple):
    problem: str
    player: str
    run: str
    points: Floats | None  # None if the run failed, and empty if it found nothing feasible

    @property
    def objectives(self) -> int:
        return self.points.shape[1] if self.points is not None and len(self.points) else 0

    @classmethod
    def without_front(cls, problem: str, player: str, run: str, status: str) -> "Result":
        return cls(problem, player, run, np.empty((0, 0)) if status == "infeasible" else None)


class Results(NamedTuple):
    runs: list[Result]
    maximised: dict[str, tuple[int, ...]]  # by problem, where the files say so
    left_out: list[str]  # files and columns, each with its reason
    frames: dict[str, Any] | None = None  # as in frame.json


def _joined(table: pd.DataFrame, key: str, headers: list[str]) -> pd.Series:
    """The names in the first column, and in a further one too if that tells more of them apart."""
    names = labels(table, headers[0], numeric=key == "run")
    for header in headers[1:]:
        more = labels(table, header, numeric=True)
        if (more.groupby(names, observed=True).nunique() > 1).any():
            names = (names.astype("str") + "/" + more.astype("str")).astype("category")
    spellings = pd.Series(names.cat.categories)
    folded = spellings.str.normalize("NFKC").str.casefold().str.rstrip(".")
    if key != "run" and (alike := spellings[folded.duplicated(keep=False)]).size:
        raise InputError(
            f"{table.attrs['path']} has each of {alike.tolist()} as a {key}. Spell it one way, or rename one."
        )
    return names


def _objective_count(table: pd.DataFrame, rows: Array, values: Floats, columns: list[str]) -> int:
    """How many objectives these rows of one problem have. Problems with fewer leave the last cells empty."""
    filled = ~np.isnan(values[rows])
    count = max(2, int(np.flatnonzero(filled.any(axis=0)).max(initial=0)) + 1)
    gaps = ~filled[:, :count] & filled.any(axis=1, keepdims=True)
    if gaps.any():
        column = int(gaps.any(axis=0).argmax())
        advice = f"This problem needs {count} numbers in every row, or none for a failure."
        raise cell_error(table, columns[column], pd.Series(gaps[:, column], table.index[rows]), advice)
    return count


def _maximised(table: pd.DataFrame, rows: Array, objectives: list[str]) -> tuple[int, ...]:
    cells = table["maximise"].iloc[rows].astype("str").fillna("").str.lower()
    listed = cells.iloc[0].split()
    if (wrong := (cells != cells.iloc[0]) | (not set(listed) <= set(objectives))).any():
        raise cell_error(
            table, "maximise", wrong, "All rows of a problem must list the same objectives, as in f1 f2."
        )
    return tuple(sorted(map(objectives.index, listed)))


def read_results_table(path: Path, columns: Columns) -> Results:
    expected = "problem, player, run, f1, f2 and so on. Name other headers with the key 'columns', such as "
    expected += "columns.player=method 'columns.objectives=[cost,mass]'"
    table = read_table(path, columns.fit, expected, skip=["solution"])
    names = list(table)
    for name in (name for name in columns.violation + columns.ignore if name not in (*names, "solution")):
        raise unknown(f"column of {path}", name, names)
    headers = {key: columns.of_key(key, names) for key in _KEYS}
    objectives = columns.objectives or numbered(names, "f", path)
    violations = columns.violation or [n for n in VIOLATION_NAMES if n in names and n not in columns.ignore]
    values = numbers(table, objectives + violations, missing=True)
    pyarrow.default_memory_pool().release_unused()
    keys = pd.DataFrame({key: _joined(table, key, own) for key, own in headers.items()})
    known = {*objectives, *violations, *(name for own in headers.values() for name in own), *columns.ignore}
    idle = [name for name in names if name not in {*known, "status", "maximise"}]
    for name in set(idle) - {*ROW_NAMES, *numbered(names, "x")}:
        check_is_idle(path, table[name], [keys[key] for key in keys], Columns.model_fields)

    values, feasible = values[:, : len(objectives)], (values[:, len(objectives) :] <= 0).all(axis=1)
    succeeded = ~np.isnan(values[:, 0])
    if "status" in names and "status" not in columns.ignore:
        status = table["status"].astype("str").fillna("").str.lower()
        if (wrong := ~status.isin(STATUSES)).any():
            raise cell_error(
                table, "status", wrong, "Use ok, failed or infeasible, or add columns.ignore=status."
            )
        feasible &= (status != "infeasible").to_numpy()
        succeeded = (succeeded | ~feasible) & (status != "failed").to_numpy()
    by_problem = keys.groupby("problem", observed=True).indices
    counts = {
        problem: _objective_count(table, rows, values, objectives) for problem, rows in by_problem.items()
    }
    maximised = {
        p: _maximised(table, rows, objectives) for p, rows in by_problem.items() if "maximise" in names
    }
    del table
    pyarrow.default_memory_pool().release_unused()
    counted = feasible & succeeded & ~np.isnan(values[:, 0])
    runs = [
        Result(
            problem,
            player,
            run,
            values[rows[counted[rows]], : counts[problem]] if succeeded[rows].any() else None,
        )
        for (problem, player, run), rows in keys.groupby(list(_KEYS), observed=True).indices.items()
    ]
    return Results(runs, maximised, [f"the column {name} of {path.name}" for name in idle])
