"""Indicators, ratings and verdicts for fronts in arrays, with no job, folder or MLflow."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from paretune.core.errors import InputError
from paretune.core.front import Front
from paretune.core.problem import Problem
from paretune.indicators.frame import Frame
from paretune.indicators.indicator import DEFAULT_ENSEMBLE, create_ensemble
from paretune.indicators.scorer import Played, Scorer
from paretune.problems.own import Instance
from paretune.rating.contest import Contest
from paretune.rating.standings import Standings, check_size

Runs = Sequence[ArrayLike | None]
Maximise = Sequence[int | str]


def _front(points: Any, problem: Problem, what: str) -> Front:
    if isinstance(points, pd.DataFrame) and len(points):
        points = points.rename(columns=str)
        if set(points) != set(problem.objective_names):
            raise InputError(
                f"{what} has the columns {list(points)}, and not {list(problem.objective_names)}."
            )
        points = points[list(problem.objective_names)]
    try:
        rows = np.array(points, float, ndmin=2)
    except (TypeError, ValueError):
        raise InputError(
            f"{what} must be numbers, with a row per point and a column per objective."
        ) from None
    if not rows.size:
        return Front.of(np.empty((0, problem.objectives)))
    if rows.shape[1:] != (problem.objectives,):
        raise InputError(
            f"{what} has the shape {rows.shape}, but needs rows of {problem.objectives} objectives."
        )
    return Front.of(problem.as_shown(rows))


def _scorer(name: str, fronts: Sequence[Any], reference: Any, maximise: Maximise, indicators: Any) -> Scorer:
    """The first table among the reference and the fronts names the objectives."""
    given = [points for points in (reference, *fronts) if points is not None and len(points)] or [[0, 0]]
    named = (list(map(str, points)) for points in given if isinstance(points, pd.DataFrame))
    problem = Instance(name, name, next(named, len(np.array(given[0], object, ndmin=2)[0])), maximise)
    known = None if reference is None else _front(reference, problem, "The reference front").objectives
    if known is not None and not len(known):
        raise InputError("The reference front has no finite point.")
    return Scorer(problem, create_ensemble(indicators), None if known is None else Frame.of_front(known))


def measure(
    front: ArrayLike,
    reference: ArrayLike,
    *,
    indicators: Any = DEFAULT_ENSEMBLE,
    maximise: Maximise = (),
) -> dict[str, float]:
    """Each indicator's value for one front, as a job would give it.

    Args:
        front: A row per point, and a column per objective. DataFrames are matched by their columns' names.
        reference: The Pareto front or the best known, likewise. Its ideal and nadir scale the objectives.
        indicators: As in the key of that name.
        maximise: The objectives to maximise, by name or by number from 1.

    Examples:
        >>> round(measure([[0, 20], [1, 10]], [[0, 20], [1, 10]], indicators="hypervolume")["hypervolume"], 2)
        0.21
    """
    scorer = _scorer("the front", [front], reference, maximise, indicators)
    values = scorer.values(scorer.losses(_front(front, scorer.problem, "The front").objectives)[None])[0]
    return {
        indicator.name: value for indicator, value in zip(scorer.indicators, values.tolist(), strict=True)
    }


def tournament(
    fronts: Mapping[str, Runs] | Mapping[str, Mapping[str, Runs]],
    *,
    reference: ArrayLike | Mapping[str, ArrayLike] | None = None,
    indicators: Any = DEFAULT_ENSEMBLE,
    maximise: Maximise = (),
) -> Standings:
    """The leaderboard and the verdicts that `rank` would give these runs.

    Args:
        fronts: By player, a front for each run, or such a list for each problem. None is a run that failed.
        reference: The Pareto front, or one for each problem. By default it is the best of all the runs.
        indicators: As in the key of that name.
        maximise: The objectives to maximise, by name or by number from 1.

    Examples:
        >>> near = [np.array([[0, 1], [1, 0]]) + run / 100 for run in range(6)]
        >>> far = [front + 0.2 for front in near]
        >>> tournament({"near": near, "far": far}).between("near", "far").verdict
        'better'
    """
    runs: dict[str, list[tuple[str, Any]]] = {}
    for player, own in fronts.items():
        for name, listed in (own if isinstance(own, Mapping) else {"the problem": own}).items():
            runs.setdefault(name, []).extend((player, points) for points in listed)
    check_size(len(fronts), max(map(len, runs.values()), default=0))
    references = reference if isinstance(reference, Mapping) else dict.fromkeys(runs, reference)
    if not runs or references.keys() - runs.keys():
        raise InputError(
            f"The fronts are of the problems {list(runs)}, and the references of {list(references)}."
        )
    scorers = {}
    for name, own_runs in runs.items():
        scorers[name] = _scorer(
            name, [points for _, points in own_runs], references.get(name), maximise, indicators
        )
    contest = Contest(list(fronts), list(scorers.values()))
    for name, scorer in scorers.items():
        own_fronts = [
            (
                player,
                None if points is None else _front(points, scorer.problem, f"A front of {player} on {name}"),
            )
            for player, points in runs[name]
        ]
        scorer.admit([front.objectives for _, front in own_fronts if front])
        for player, front in own_fronts:
            contest.add(player, Played(scorer, front))
    return contest.standings()
