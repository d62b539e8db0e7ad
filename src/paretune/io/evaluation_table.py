"""The table of evaluations that `solve` and `AskTell` give, which `initial` reads."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from paretune.core.arrays import Array
from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.io.tables import tidy_name

_LONGEST_REASON = 300


def statuses(evaluation: Evaluation) -> Array:
    return np.where(evaluation.succeeded, np.where(evaluation.violation > 0, "infeasible", "ok"), "failed")


def reasons(evaluation: Evaluation) -> Array:
    """One per row, from `errors` if that has one for each failed row."""
    texts, failed = np.full(len(evaluation.X), "", object), ~evaluation.succeeded
    if len(evaluation.errors) == failed.sum():
        texts[failed] = evaluation.errors
    return texts


def brief(reason: str, problem: Problem) -> str:
    """One line, without a traceback's frames or the command that a program's error begins with."""
    lines = reason.strip("\n").splitlines()
    lines = lines[1:] if problem.program and len(lines) > 1 else lines
    text = " ".join(" ".join([line for line in lines if not line.startswith("  ")] or lines).split())
    half = _LONGEST_REASON // 2
    return text if len(text) <= _LONGEST_REASON else f"{text[:half]}…{text[-half:]}"


def column_name(ours: str, problem: Problem) -> str:
    """A column of ours gives way to the user's of that name."""
    taken = {*map(tidy_name, (*problem.variables.names, *problem.objective_names, *problem.constraint_names))}
    while ours in taken:
        ours += "_"
    return ours


def evaluations_table(
    problem: Problem, evaluation: Evaluation, leading: Mapping[str, Any] | None = None, *, cells: bool = False
) -> pd.DataFrame:
    """Variables, objectives with the user's signs, constraints, `violation`, `status` and `reason`.

    Args:
        problem: It names the columns.
        evaluation: The rows. The values of a failed one are left blank.
        leading: Columns to put first.
        cells: Whether the variables are as in a file, with a vector as text and not as a list.
    """
    values = np.column_stack([problem.as_shown(evaluation.F), evaluation.G, evaluation.violation])
    *outputs, violation = np.where(evaluation.succeeded[:, None], np.nan_to_num(values, nan=np.nan), np.nan).T
    closing = {
        "violation": violation,
        "status": statuses(evaluation),
        "reason": np.array([brief(reason, problem) for reason in reasons(evaluation)], str),
    }
    first, last = (
        {column_name(name, problem): column for name, column in ours.items()}
        for ours in (leading or {}, closing)
    )
    variables = (problem.variables.cells if cells else problem.variables.lists)(evaluation.X)
    named = dict(zip((*problem.objective_names, *problem.constraint_names), outputs, strict=True))
    return pd.DataFrame(first | variables | named | last)
