"""The tasks of a landscape study: runs that are observed at checkpoints, and static samples."""

import json
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from paretune.base.arrays import Floats
from paretune.base.digests import digest
from paretune.base.source import source_digest
from paretune.landscapes.feature_names import FEATURES
from paretune.landscapes.features import compute_features
from paretune.optimisers.surrogate_rvea import SurrogateRvea, evaluate_each
from paretune.optimisers.surrogate_search import Search
from paretune.optimisers.surrogate_start import latin_hypercube
from paretune.problems.problem import RealProblem
from paretune.runs.optimiser_runs import Player, user_code_of
from paretune.runs.runner import Runner
from paretune.runs.saved_evaluations import SavedEvaluations
from paretune.runs.task import Result, Task

CURVE_POINTS = 64


class Sampling(NamedTuple):
    """What is made of a sample. In a result, its features are under `features/<landscape>/<evaluations>`."""

    scale: bool
    keep: bool

    def describe(self, problem: RealProblem, name: str, points: Floats, values: Floats) -> Result:
        usable = np.isfinite(values).all(axis=1)
        points, values = points[usable], values[usable]
        features = [np.nan] * len(FEATURES)
        if len(points) > points.shape[1]:
            features = [
                *compute_features(points, values, self.scale, (problem.lower, problem.upper)).values()
            ]
        kept = {f"sample/{name}": np.hstack([points, values])} if self.keep else {}
        return {f"features/{name}": np.array(features)} | kept


class Plan(NamedTuple):
    evaluations: int
    checkpoints: tuple[int, ...]
    true_landscape: bool
    sampling: Sampling

    def marks(self) -> list[int]:
        """The evaluation counts at which the front is noted."""
        every = math.ceil(self.evaluations / CURVE_POINTS)
        return sorted({*range(every, self.evaluations, every), *self.checkpoints, self.evaluations})


def _observe_cycle(search: Search, problem: RealProblem, checkpoint: int, plan: Plan) -> Result:
    if search.sample is None:  # So many evaluations have failed that there is no model yet.
        return {}
    units, predicted = search.sample
    points = search.archive.to_points(units)
    distinct = np.sort(np.unique(points, axis=0, return_index=True)[1])
    landscapes = {"surrogate": predicted[distinct, : problem.objectives]}
    if plan.true_landscape:
        landscapes["true"] = evaluate_each(problem, points[distinct])[0]
    result: Result = {}
    for landscape, values in landscapes.items():
        result |= plan.sampling.describe(problem, f"{landscape}/{checkpoint}", points[distinct], values)
    return result


def observe_run(problem: RealProblem, optimiser: SurrogateRvea, plan: Plan, seed: int) -> Result:
    """Features, switches, the last front, and each point of any front with the mark that first saw it."""
    result: Result = {}
    first_seen: dict[tuple[float, ...], int] = {}
    switches: list[dict[str, Any]] = []
    marks, before = plan.marks(), 0
    for spent, search in optimiser.cycles(problem, plan.evaluations, seed):
        switches += [new.as_row(before, problem.objectives) for new in search.model.switches[len(switches) :]]
        before = spent
        while marks and marks[0] <= spent:
            mark = marks.pop(0)
            for values in search.archive.front(without_last=spent - mark).objectives.tolist():
                first_seen.setdefault(tuple(values), mark)
            if mark in plan.checkpoints:
                result |= _observe_cycle(search, problem, mark, plan)
    result["switches"] = np.array(json.dumps(switches).encode())
    history = np.array([[mark, *values] for values, mark in first_seen.items()])
    return (
        result | search.archive.front()._asdict() | {"history": history.reshape(-1, 1 + problem.objectives)}
    )


def observe_static(problem: RealProblem, count: int, sampling: Sampling, seed: int) -> Result:
    points = problem.lower + latin_hypercube(count, len(problem.lower), seed) * (
        problem.upper - problem.lower
    )
    return sampling.describe(problem, "static/0", points, evaluate_each(problem, points)[0])


def _task(label: str, function: Callable, problem: RealProblem, runner: Runner, *arguments: Any) -> Task:
    """The problem is the function's first argument. A player stands for its optimiser."""
    code = source_digest(__name__), source_digest(type(problem).__module__)
    identities = [item.identity if isinstance(item, Player) else item for item in arguments]
    given = [item.optimiser if isinstance(item, Player) else item for item in arguments]
    return Task(
        digest(function.__name__, code, problem.identity, identities),
        f"{label} on {problem.name}, seed {arguments[-1]}",
        function,
        (SavedEvaluations(problem, runner) if problem.costly else problem, *given),
        is_run=function is observe_run,
        user_code=user_code_of(problem, next((item for item in arguments if isinstance(item, Player)), None)),
        repeats=not problem.noisy,
        asks_for_tasks=problem.costly,
    )


def run_task(problem: RealProblem, player: Player, plan: Plan, seed: int, runner: Runner) -> Task:
    return _task(player.name, observe_run, problem, runner, player, plan, seed)


def static_task(problem: RealProblem, count: int, sampling: Sampling, seed: int, runner: Runner) -> Task:
    return _task("the static sample", observe_static, problem, runner, count, sampling, seed)
