"""What to predict from what: one case per surrogate, sample and pool of features."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from paretune.landscapes.study import Study
from paretune.problems.bbob import FUNCTIONS, PAIRS

FEWEST_PROBLEMS = 10
MOST_PROBLEMS = 5000
_FEWEST_SCORING = 0.1  # the share of the problems on which the hypervolume must be above 0
_LARGEST_VALUE = float(np.finfo(np.float32).max) / 2**16  # scikit-learn sums tables in single precision


class Case(NamedTuple):
    surrogate: str
    sample: str  # a checkpoint, or "static"
    pool: str  # "both", "surrogate" or "true"
    table: pd.DataFrame  # by problem, with columns such as true_nd_n and surrogate_nd_n
    target: pd.Series  # final hypervolume, by problem
    dropped: list[str]  # columns with missing or huge values

    @property
    def label(self) -> str:
        return f"{self.surrogate}, {self.sample}, {self.pool}"


def base_functions(problem: str) -> set[int]:
    """What a problem is made of, as far as its name tells."""
    match = re.fullmatch(r"bbob-biobj-f?(\d+)(-d\d+)?(-i\d+)?", problem.lower())
    return set(PAIRS[int(match[1]) - 1]) if match and int(match[1]) in FUNCTIONS else set()


def _pools(study: Study, surrogate: str) -> Iterator[tuple[str, str, pd.DataFrame]]:
    for evaluations in study.checkpoints().get(surrogate, []):
        pools = {
            kind: study.sample(kind, surrogate, evaluations).add_prefix(f"{kind}_")
            for kind in ("surrogate", "true")
        }
        pools = {"both": pools["true"].join(pools["surrogate"], how="inner")} | pools
        yield from ((str(evaluations), pool, table) for pool, table in pools.items())
    yield "static", "true", study.sample("static").add_prefix("static_")


def _why_not(target: pd.Series) -> str | None:
    """Why no model of this target would mean anything."""
    if not FEWEST_PROBLEMS <= len(target) <= MOST_PROBLEMS:
        return f"It has {len(target)} problems, and a model takes {FEWEST_PROBLEMS} to {MOST_PROBLEMS}."
    if (scoring := (target != 0).sum()) <= max(2, _FEWEST_SCORING * len(target)):
        return f"Its final hypervolume is 0 on {len(target) - scoring} of {len(target)} problems."
    if target.nunique() == 1:
        return "Its final hypervolume is the same on every problem."
    return None


def _case(surrogate: str, sample: str, pool: str, table: pd.DataFrame, target: pd.Series) -> Case:
    table = table.loc[table.index.intersection(target.index)]
    usable = (table.abs() <= _LARGEST_VALUE).all()
    return Case(
        surrogate, sample, pool, table.loc[:, usable], target[table.index], list(table.columns[~usable])
    )


def cases_of(study: Study) -> tuple[list[Case], pd.DataFrame]:
    """The cases that can be modelled, and a table of what is skipped and why."""
    cases, skipped = [], []
    for surrogate, rows in study.final_performance().groupby("surrogate", sort=False):
        # A run that stopped early has no target.
        rows = rows[rows["evaluations"] == rows["evaluations"].max()]
        target = rows.set_index("problem")["hypervolume"].dropna()
        if reason := _why_not(target):
            skipped.append((surrogate, "all", "all", reason))
            continue
        offered = [_case(surrogate, *pool, target) for pool in _pools(study, surrogate) if len(pool[2])]
        if not offered:
            skipped.append((surrogate, "all", "all", "It has no features."))
        for case in offered:
            reason = _why_not(case.target) if case.table.shape[1] else "Every feature has missing values."
            if reason:
                skipped.append((surrogate, case.sample, case.pool, reason))
            else:
                cases.append(case)
    return cases, pd.DataFrame(skipped, columns=["surrogate", "sample", "pool", "reason"])
