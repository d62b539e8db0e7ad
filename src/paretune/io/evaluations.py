"""Evaluations that were made elsewhere, from a file or from a user's tables and arrays."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from paretune.core.arrays import Floats
from paretune.core.errors import InputError
from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.io.evaluation_table import column_name
from paretune.io.further_columns import STATUSES, may_mark_infeasible
from paretune.io.paths import expanded
from paretune.io.point_sets import VIOLATION_NAMES
from paretune.io.samples import read_layout
from paretune.io.tables import numbers, read_table, tidy_name


def _tidy(names: Sequence[str]) -> list[str]:
    return list(map(tidy_name, names))


def _designs(cells: Any, problem: Problem, source: str) -> Floats:
    """From rows of numbers for a box, and from columns of cells for named variables."""
    if problem.variables.named:
        try:
            return problem.variables.encoded(cells)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
    for row, variable in np.argwhere(~((problem.lower <= cells) & (cells <= problem.upper)))[:1]:
        raise InputError(
            f"{source}, point {row + 1}: variable {variable + 1} is {cells[row, variable]}, "
            f"but must lie between {problem.lower[variable]} and {problem.upper[variable]}."
        )
    return cells


def _evaluation(X: Floats, F: Floats, others: pd.DataFrame, problem: Problem, source: str) -> Evaluation:
    """`others` are a table's further columns, which may say what failed and what is feasible."""
    constraints = _tidy(problem.constraint_names)
    total = [name for name in VIOLATION_NAMES if name in others][:1]
    if constraints and set(constraints) <= set(others):
        evaluation = Evaluation.of(X, problem.as_shown(F), numbers(others, constraints, missing=True))
    elif constraints and not total:
        raise InputError(
            f"{source} needs a column 'violation', or {', '.join(constraints[:10])}, "
            f"as {problem.name} has constraints."
        )
    else:
        for name in () if total else others:
            if may_mark_infeasible(name, others[name]):
                raise InputError(
                    f"{source}: the column '{name}' may say which points are feasible. "
                    "Declare it in 'constraints', "
                    "give a column 'violation' that is above 0 for infeasible points, or remove it."
                )
        violation = numbers(others, total, missing=True)[:, 0] if total else np.zeros(len(X))
        evaluation = Evaluation(
            X, problem.as_shown(F), np.full((len(X), len(constraints)), np.nan), violation
        )
    if (column := column_name("status", problem)) in others:
        status = others[column].astype("str").fillna("").str.strip().str.lower().to_numpy()
        if strange := set(status) - set(STATUSES):
            raise InputError(
                f"{source}: a status is '{min(strange)}'. Use ok, failed or infeasible, or remove the column."
            )
        # These may be a corrected row whose status was forgotten. Only our own tables have reasons.
        has_values = (status == "failed") & evaluation.succeeded & (column_name("reason", problem) in others)
        holds = (status == "infeasible") & (evaluation.G <= 0).all(axis=1) & bool(constraints)
        if len(doubtful := np.flatnonzero(has_values | holds)):
            raise InputError(
                f"{source}: row {doubtful[0] + 1} has the status '{status[doubtful[0]]}', but its values say "
                "otherwise. Correct the status too, or remove that column."
            )
        evaluation.F[status == "failed"] = np.nan
        evaluation.violation[(status == "infeasible") & (evaluation.violation <= 0)] = 1
    reason = others.get(column_name("reason", problem), pd.Series("", others.index))
    return evaluation._replace(errors=tuple(reason.fillna("").astype("str")[~evaluation.succeeded]))


def read_evaluations(
    path: Path, problem: Problem, objectives: Sequence[str] | None, variables: Sequence[str] | None
) -> Evaluation:
    """A blank value marks a failure.

    `objectives` and `variables` name the columns, if the problem doesn't.
    """
    named = [variable for variable, _ in problem.variables.named]
    own_objectives = problem.objective_names if problem.objective_names[0] != "f1" else None
    table, inputs, outputs, is_ordered = read_layout(
        path, objectives or own_objectives, variables or [variable.name for variable in named]
    )
    if not is_ordered:
        raise InputError(
            f"{path} does not say which variable is which. Name its columns x1, x2, ..., or list them in the "
            "problem's order, as in optimiser.variables=[width,height]."
        )
    if (len(inputs), len(outputs)) != (len(problem.variables.names), problem.objectives):
        raise InputError(
            f"{path} has {len(inputs)} variables and {len(outputs)} objectives, "
            f"but the problem has {len(problem.variables.names)} and {problem.objectives}."
        )
    designs, F = _designs_in(table, inputs, outputs, problem)
    return _evaluation(designs, F, table.drop(columns=inputs + outputs), problem, str(path))


def _designs_in(
    table: pd.DataFrame, inputs: list[str], outputs: list[str], problem: Problem
) -> tuple[Floats, Floats]:
    """The designs in a file's columns, and the numbers in some others, which share their decimal mark."""
    named = [variable for variable, _ in problem.variables.named]
    plain = (
        [name for name, one in zip(inputs, named, strict=True) if one.range and not one.size]
        if named
        else inputs
    )
    parsed = numbers(table, plain + outputs, missing=outputs)
    cells: Any = parsed[:, : len(plain)].copy()
    if named:
        cells = [cells[:, plain.index(name)] if name in plain else table[name].tolist() for name in inputs]
    return _designs(cells, problem, str(table.attrs["path"])), parsed[:, len(plain) :]


def initial_designs(given: str | Path | list[Any], problem: Problem) -> Floats:
    """From a table with a column for each variable, or from a list of rows or of mappings by name."""
    if isinstance(given, list):
        return given_designs(given, problem, problem.variables.names, "optimiser.initial")
    names = _tidy(problem.variables.names)
    table = read_table(expanded(given), lambda header: set(names) <= set(header), ", ".join(names[:10]))
    if not problem.variables.named and f"x{len(names) + 1}" in table:
        raise InputError(f"{given} has more variables than the {len(names)} of {problem.name}.")
    return _designs_in(table, names, [], problem)[0]


def _as_table(given: Any) -> Any:
    """Anything with names as a DataFrame. Anything else passes through."""
    if isinstance(given, dict):
        is_one = any(np.ndim(cell) == 0 for cell in given.values()) and not any(
            np.ndim(c) > 1 for c in given.values()
        )
        given = pd.DataFrame([given] if is_one else {name: list(column) for name, column in given.items()})
    elif isinstance(given, list) and given and all(isinstance(row, dict | pd.Series) for row in given):
        given = pd.DataFrame(map(dict, given))
    table = given.to_frame().T if isinstance(given, pd.Series) else given
    return table.rename(columns=tidy_name) if isinstance(table, pd.DataFrame) else given


def _columns(table: pd.DataFrame, names: Sequence[str], what: str, source: str) -> pd.DataFrame:
    for wanted in (_tidy(names), list(map(str, range(len(names))))):
        if set(wanted) <= set(table):
            return table[wanted]
    raise InputError(
        f"{source} needs {what} with the columns {', '.join(names)}, and not {', '.join(table)}. "
        "Rename them, or pass an array in the right order."
    )


def _rows(given: Any, names: Sequence[str], what: str, source: str = "tell") -> Floats:
    if isinstance(given, pd.DataFrame):
        given = (
            _columns(given, names, what, source)
            .replace({None: np.nan, "": np.nan})
            .astype(object)
            .fillna(np.nan)
        )
    try:
        rows = np.atleast_2d(np.array(given, float))
    except (TypeError, ValueError):
        rows = np.empty(0)
    if rows.ndim != 2 or rows.shape[1] != len(names):
        raise InputError(f"{source} needs {what} as rows of {len(names)} numbers.")
    return rows


def given_designs(points: Any, problem: Problem, names: Sequence[str], source: str = "tell") -> Floats:
    """The designs in a table with the columns `names`, or in rows."""
    points = _as_table(points)
    if not problem.variables.named:
        return _designs(_rows(points, names, "points", source), problem, source)
    if not isinstance(points, pd.DataFrame):
        raise InputError(f"{source} needs points with a value under each of the names {', '.join(names)}.")
    columns = _columns(points, names, "points", source)
    return _designs([column.tolist() for _, column in columns.items()], problem, source)


def given_evaluations(
    points: Any, values: Any, violations: Any, problem: Problem, names: Sequence[str]
) -> Evaluation:
    """Tables are matched by their columns' names and by their index. `points` may hold everything."""
    if isinstance(points, pd.DataFrame) and points.index.is_unique:
        values, violations = (
            one.loc[points.index]
            if isinstance(one, pd.DataFrame | pd.Series)
            and one.index.sort_values().equals(points.index.sort_values())
            else one
            for one in (values, violations)
        )
    X, values = given_designs(points, problem, names), _as_table(points if values is None else values)
    if not isinstance(values, pd.DataFrame):
        outputs = problem.objective_names + (problem.constraint_names if violations is None else ())
        values = pd.DataFrame(_rows(values, outputs, "values"), columns=_tidy(outputs))
    F = _rows(values, problem.objective_names, "values")
    total = (
        None
        if violations is None
        else _rows(np.reshape(violations, (-1, 1)), ["violation"], "violations")[:, 0]
    )
    if len(F) != len(X) or (total is not None and len(total) not in (1, len(X))):
        raise InputError(f"tell has {len(X)} points, so it needs as many rows of values or violations.")
    others = values.drop(columns=_tidy([*names, *problem.objective_names]), errors="ignore").infer_objects()
    others = (
        others.reset_index(drop=True) if total is None else others.assign(violation=np.resize(total, len(X)))
    )
    others.attrs = {"path": "tell", "separator": ""}
    return _evaluation(X, F, others, problem, "tell")
