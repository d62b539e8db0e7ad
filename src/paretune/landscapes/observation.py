"""The tasks of a landscape study: runs that are observed at checkpoints, and static samples."""

import json
import math
from typing import Any, NamedTuple

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.problem import Problem
from paretune.installation.source import source_digest
from paretune.landscapes.feature_names import FEATURES
from paretune.landscapes.features import compute_features
from paretune.operators.sampling import latin_hypercube
from paretune.optimisers.loop import Evaluate, Loop
from paretune.optimisers.surrogate.search import SurrogateSearch
from paretune.optimisers.surrogate_rvea import SurrogateRvea
from paretune.runs.optimiser_runs import problem_task
from paretune.runs.runner import Runner
from paretune.runs.task import Result, Task

CURVE_POINTS = 64


class Sampling(NamedTuple):
    """What is made of a sample. In a result, its features are under `features/<landscape>/<evaluations>`."""

    scale: bool
    keep: bool

    def describe(self, problem: Problem, name: str, points: Floats, values: Floats) -> Result:
        usable = np.isfinite(values).all(axis=1)
        points, values = points[usable], values[usable]
        features = [np.nan] * len(FEATURES)
        if len(points) > points.shape[1]:
            variables = problem.variables
            bounds = variables.to_search(variables.lower), variables.to_search(variables.upper)
            features = [*compute_features(variables.to_search(points), values, self.scale, bounds).values()]
        kept = {f"sample/{name}": np.hstack([points, values])} if self.keep else {}
        return {f"features/{name}": np.array(features)} | kept


class Plan(NamedTuple):
    """The observer of a run."""

    evaluations: int
    checkpoints: tuple[int, ...]
    true_landscape: bool
    sampling: Sampling

    def marks(self) -> list[int]:
        """The evaluation counts at which the front is noted."""
        every = math.ceil(self.evaluations / CURVE_POINTS)
        return sorted({*range(every, self.evaluations, every), *self.checkpoints, self.evaluations})

    def evaluations_of_its_own(self, optimiser: SurrogateRvea) -> int:
        return self.true_landscape * len(self.checkpoints) * optimiser.surrogate_evaluations

    def _observe_cycle(
        self, search: SurrogateSearch, problem: Problem, evaluate: Evaluate, checkpoint: int
    ) -> Result:
        if (sample := search.last_sample()) is None:  # So many evaluations failed that there is no model yet.
            return {}
        normalised, predicted = sample
        points = search.archive.to_points(normalised)
        distinct = np.sort(np.unique(points, axis=0, return_index=True)[1])
        landscapes = {"surrogate": predicted[distinct, : problem.objectives]}
        if self.true_landscape:
            landscapes["true"] = evaluate(points[distinct]).F
        result: Result = {}
        for landscape, values in landscapes.items():
            result |= self.sampling.describe(problem, f"{landscape}/{checkpoint}", points[distinct], values)
        return result

    def drive(self, optimiser: SurrogateRvea, loop: Loop, evaluate: Evaluate, seed: int) -> Result:
        """Features, switches, the last front, and each point of any front with the mark that first saw it."""
        result: Result = {}
        first_seen: dict[tuple[float, ...], int] = {}
        switches: list[dict[str, Any]] = []
        problem, marks, before = loop.problem, self.marks(), 0
        search = optimiser.new_search(problem, loop.budget, seed)
        for spent in loop.steps(search):
            switches += [
                new.as_row(before, problem.objectives) for new in search.model.switches[len(switches) :]
            ]
            before = spent
            while marks and marks[0] <= spent:
                mark = marks.pop(0)
                for values in loop.history.front(mark).objectives.tolist():
                    first_seen.setdefault(tuple(values), mark)
                if mark in self.checkpoints:
                    result |= self._observe_cycle(search, problem, evaluate, mark)
        result["switches"] = np.array(json.dumps(switches).encode())
        history = np.array([[mark, *values] for values, mark in first_seen.items()])
        return (
            result
            | loop.front_of(search)._asdict()
            | {"history": history.reshape(-1, 1 + problem.objectives)}
        )


def _observe_static(
    problem: Problem, saved: Evaluate | None, count: int, sampling: Sampling, seed: int
) -> Result:
    lower, upper = problem.variables.search_lower, problem.variables.search_upper
    points = problem.variables.from_search(lower + latin_hypercube(count, len(lower), seed) * (upper - lower))
    return sampling.describe(problem, "static/0", points, (saved or problem.evaluate_batch)(points).F)


def static_task(problem: Problem, count: int, sampling: Sampling, seed: int, runner: Runner) -> Task:
    label, arguments = f"the static sample on {problem.name}, seed {seed}", (count, sampling, seed)
    key = arguments, source_digest(__name__)
    return problem_task(
        label, _observe_static, problem, arguments, key, saving=runner, evaluations=count, is_run=False
    )
