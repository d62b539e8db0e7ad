"""Columns beside the objectives, which may be left out only if that changes no front."""

import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from paretune.core.errors import InputError

STATUSES = ("", "ok", "failed", "infeasible")
_SAYS_IF_FEASIBLE = re.compile(r"(is_)?(in)?feasible|valid|(g|c|con|constraint)_?\d+")
_SAYS_WHICH_RUN = re.compile(
    r"dim(ension)?s?|n_?(var|obj)s?|size|config(uration)?|variant|gen(eration)?|iter(ation)?|eval(uation)?s?|budget"
    r"|rep(eat|etition|licate)?|trial|set|problem|instance|player|algorithm"
)


def may_mark_infeasible(name: str, cells: pd.Series) -> bool:
    """One value throughout may also say that no point is feasible."""
    if not _SAYS_IF_FEASIBLE.fullmatch(name):
        return False
    holds = (
        r"1([.,]0*)?|true|yes" if name in ("feasible", "is_feasible", "valid") else r"-.*|[0.,e+]+|false|no"
    )
    values = [str(value).lower() for value in cells.dropna().unique()[:2]]
    return len(values) > 1 or any(value and not re.fullmatch(holds, value) for value in values)


def check_is_idle(path: Path, cells: pd.Series, runs: list[pd.Series], keys: Collection[str]) -> None:
    """Refuse a further column that would merge fronts, or let infeasible points in, if it were left out.

    `runs` tell the rows' runs apart, and `keys` are those of `columns` that the user can set for this file.
    """
    name = str(cells.name)

    def refusal(cause: str, **remedies: str) -> InputError:
        remedies["ignore"] = f"To leave it out, add columns.ignore={name}."
        advice = [remedy for key, remedy in remedies.items() if key in keys]
        return InputError(" ".join([f"{path}: the column '{name}' {cause}", *advice]))

    if may_mark_infeasible(name, cells):
        raise refusal(
            "may say which points are feasible. Remove the infeasible rows and the column.",
            violation="Or, if it holds at 0 or below, list it in columns.violation.",
        )
    by_run = cells.groupby(runs, observed=True)
    kinds = by_run.nunique()
    in_blocks = (kinds == cells.nunique()).all() and (2 * kinds <= by_run.size()).all()
    if kinds.max() > 1 and (in_blocks or _SAYS_WHICH_RUN.fullmatch(name)):
        raise refusal(
            "seems to tell several fronts of one run apart. Keep only the rows of one value, or remove it.",
            problem=f"Or make it part of a name, as in columns.problem=[problem,{name}].",
        )
