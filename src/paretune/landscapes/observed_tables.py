"""The tables of a landscape study, from its tasks' results."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from paretune.core.arrays import Floats
from paretune.core.front import Front, KnownFront
from paretune.core.problem import Problem
from paretune.indicators.outliers import without_absurd_points
from paretune.indicators.progress import performance
from paretune.landscapes.feature_names import FEATURES
from paretune.rating.contest import fronts_table
from paretune.runs.optimiser_runs import front_in
from paretune.runs.task import Result

KEYS = ["problem", "surrogate", "run"]
Corners = tuple[Floats, Floats]


class Observed(NamedTuple):
    """One run, or one static sample, which has no surrogate."""

    problem: Problem
    surrogate: str
    run: int
    result: Result

    def keys(self) -> list[object]:
        return [self.problem.name, self.surrogate, self.run]

    def samples(self, part: str) -> Iterator[tuple[int, str, Floats]]:
        """Evaluations, landscape and array, for the part `features` or `sample`."""
        names = [name.split("/") for name in self.result if name.startswith(f"{part}/")]
        for evaluations, landscape in sorted((int(count), landscape) for _, landscape, count in names):
            yield evaluations, landscape, self.result[f"{part}/{landscape}/{evaluations}"]


def features_table(observed: Sequence[Observed]) -> pd.DataFrame:
    rows = [[*one.keys(), *sample[:2], *sample[2]] for one in observed for sample in one.samples("features")]
    return pd.DataFrame(rows, columns=[*KEYS, "evaluations", "landscape", *FEATURES])


def corners_of(problem: Problem, known: KnownFront | None, runs: Sequence[Observed]) -> Corners:
    """The prescribed ideal and nadir; or those of the known front; or those of all the runs' front."""
    if prescribed := problem.corners():
        return prescribed
    found = [run.result["objectives"] for run in runs if run.problem is problem]
    front = known.front if known else Front.of(np.vstack([np.empty((0, problem.objectives)), *found]))
    if not len(front.objectives):
        return np.full(problem.objectives, np.nan), np.full(problem.objectives, np.nan)
    points = front.objectives if known else without_absurd_points(front.objectives)
    return points.min(axis=0), points.max(axis=0)


def corners_table(problems: Sequence[Problem], corners: Mapping[str, Corners]) -> pd.DataFrame:
    rows = [
        [problem.name, name, *problem.as_shown(corner)]
        for problem in problems
        for name, corner in zip(("ideal", "nadir"), corners[problem.name], strict=True)
    ]
    return pd.DataFrame(rows, columns=["problem", "corner", "f1", "f2"])


def progress_table(
    runs: Sequence[Observed], marks: Sequence[int], corners: Mapping[str, Corners]
) -> pd.DataFrame:
    rows = []
    for run in runs:
        seen, values = run.result["history"][:, 0], run.result["history"][:, 1:]
        for mark in marks:
            rows.append([*run.keys(), mark, *performance(values[seen <= mark], *corners[run.problem.name])])
    table = pd.DataFrame(rows, columns=[*KEYS, "evaluations", "hypervolume", "distance"])
    return table.replace(np.inf, np.nan)  # No distance until a point is feasible.


def fronts_of(runs: Sequence[Observed]) -> pd.DataFrame:
    return fronts_table((*run[:3], front_in(run.result)) for run in runs)


def switches_table(runs: Sequence[Observed]) -> pd.DataFrame:
    rows = [
        dict(zip(KEYS, run.keys(), strict=True)) | switch
        for run in runs
        for switch in json.loads(run.result["switches"].item())
    ]
    return pd.DataFrame(rows, columns=None if rows else [*KEYS, "evaluations", "objective", "in_charge"])


def sample_table(sample: Floats) -> pd.DataFrame:
    """In the form that `paretune features` reads, so its objectives are minimised."""
    return pd.DataFrame(
        sample, columns=[*(f"x{number}" for number in range(1, sample.shape[1] - 1)), "f1", "f2"]
    )
