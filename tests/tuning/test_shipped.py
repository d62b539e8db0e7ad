"""Every shipped optimiser, with its usual space, under every tuner."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from paretune.installation.package import choices
from paretune.optimisers.choice import create_optimiser
from paretune.optimisers.pymoo import ALGORITHMS
from paretune.problems.catalogue import Catalogue
from paretune.problems.own import FunctionProblem
from paretune.tuning import history
from paretune.tuning.importance import importance_table
from paretune.tuning.spaces.choice import check_space, create_space
from tests.faults import cases
from tests.tuning.support import searched

BOX = {"lower": 0, "upper": [1, 1, 1]}
PROBLEMS = {
    "plain": FunctionProblem(cases._spheres, **BOX),
    "constrained": FunctionProblem(cases.tied_constraint, **BOX, constraints=1),
    "undefined": FunctionProblem(cases.undefined_objective, **BOX),
}
READY = sorted(set(choices("optimiser")) - {"command", "function", "pymoo"})
OPTIMISERS = READY + sorted(ALGORITHMS.keys() - READY)


def set_up(name, problem, space=None):
    optimiser = create_optimiser(name if name in READY else {"kind": "pymoo", "algorithm": name}, None)
    return optimiser, create_space(space, optimiser, Path, [problem])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("name", "kind"),
    [
        (name, kind)
        for name in OPTIMISERS
        for kind in PROBLEMS
        if (name, kind) != ("pymoo_moead", "constrained") and (kind != "plain" or name in READY)
    ],
)
def test_every_tuner_ends_and_repeats_and_every_bound_runs(name, kind):
    problem, evaluations = PROBLEMS[kind], 34 if name == "surrogate_rvea" else 45
    optimiser, space = set_up(name, problem)
    check_space(space, optimiser, [problem], evaluations)

    def run(parameters, seed):
        return optimiser.having(parameters).run(problem, evaluations, seed)

    remembered, tried = cache(lambda values, seed: run(dict(values), seed)), []

    def play(parameters, seed):
        tried.append((parameters, seed))
        return remembered(tuple(parameters.items()), seed)

    for tuner in choices("tuner"):
        one, again = (searched(tuner, space, problem, play, 7, population=4) for _ in range(2))
        assert history.history_table([one]).equals(history.history_table([again]))
        assert all(run.front for candidate in one.candidates for run in candidate.played[0])
        assert importance_table([one]).importance.notna().all()
    assert np.array_equal(run(*tried[-1]).objectives, play(*tried[-1]).objectives)
    for end in (0.0, 1.0):
        corner = space.decode(np.full(len(space), end))
        assert space.decode(space.encode(corner)) == corner and np.nanmax(space.encode(corner)) <= 1
        front = run(corner, 1).objectives
        assert (len(front) or kind == "constrained") and np.array_equal(front, run(corner, 1).objectives)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("name", "space", "problem"),
    [(name, None, "dtlz2") for name in OPTIMISERS]
    + [("moead", space, problem) for space in ("moead_wide", "moead_real") for problem in ("dtlz2", "rich")]
    + [(name, None, "rich") for name in ("moead", "nsga2", "rvea", "moea")],
)
def test_each_parameter_of_a_shipped_space_acts(name, space, problem):
    (problem,) = Catalogue(Path, False, False).resolve(problem, {})
    optimiser, space = set_up(name, problem, space)
    evaluations = 70 if name == "surrogate_rvea" else 200

    def front(point):
        return optimiser.having(space.decode(point)).run(problem, evaluations, 1).objectives.tolist()

    # A conditional parameter needs a configuration in which it is active.
    rng = np.random.default_rng(0)
    points = [
        np.where(np.array(space.names) == "population", 0.1, rng.random(len(space))) for _ in range(300)
    ]
    points.insert(
        0, np.array([0.1 if p.name == "population" else 0.9 if p.values else 0.5 for p in space.parameters])
    )
    for axis, parameter in enumerate(space.names):
        active = [point for point in points if space.decode(point)[parameter] is not None][:6]
        ends = ([np.where(np.arange(len(space)) == axis, end, point) for end in (0, 1)] for point in active)
        assert any(front(low) != front(high) for low, high in ends), parameter
