"""Every front that we call known, against feasible samples and long runs."""

import inspect
import re
from pathlib import Path

import moocore
import numpy as np
import pymoo.problems
import pytest
from pymoo.problems.multi.zdt import ZDT1

from paretune import InputError
from paretune.core.front import Front
from paretune.indicators.frame import Frame
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.catalogue import Catalogue
from paretune.problems.known_fronts import _FRONTS

CLASSES = re.findall(r'"(\w+)": (\w+),', inspect.getsource(pymoo.problems.get_problem))
KNOWN = [name for name, cls in CLASSES if cls in _FRONTS]


def problem_of(given, **options):
    return Catalogue(Path, False, False).resolve(given, options)[0]


def small(name, objectives=None):
    """Few variables, so that a short search is a long one."""
    sizes = {"wfg": 6, "bnh": None, "tru": None, "c3d": 6, "zdt": 3}
    options = {"dimension": sizes.get(name[:3], 4), "objectives": objectives}
    return problem_of(name, **{key: value for key, value in options.items() if value})


def optimal_wfg(problem, rng):
    positions = rng.uniform(-0.2, 1.2, (30_000, problem.objectives - 1)).clip(0, 1)
    positions = np.repeat(positions, problem.original.k // positions.shape[1], axis=1)
    positions[::3] = rng.uniform(-0.2, 1.2, positions[::3].shape).clip(0, 1)
    if problem.name in ("wfg5", "wfg9"):  # One end of the front lies in a narrow well.
        wells = rng.random(positions[::3].shape) < 0.7
        positions[1::3] = np.where(
            wells, 0.35 + rng.uniform(-1e-3, 1e-3, wells.shape) * rng.random((len(wells), 1)), positions[::3]
        )
    if problem.name == "wfg1":  # Its bias takes the 50th root, also of the rounding in x / upper.
        problem.original.xu = np.ones(len(problem.lower))
        return problem.original._positional_to_optimal(positions**50)
    return problem.original._positional_to_optimal(positions)


def evidence(problem):
    """The best feasible points of a sample, of a search, and of designs that are known to be optimal."""
    rng, size = np.random.default_rng(0), len(problem.lower)
    points = [rng.uniform(problem.lower, problem.upper, (20_000, size))]
    if "dtlz" in problem.name:
        best = rng.uniform(-0.2, 1.2, (20_000, size)).clip(0, 1) ** (0.01 if "4" in problem.name else 1)
        distances = rng.random((len(best), 1)) ** 0.5 / 2 + 0.5 if "c3" in problem.name else 0.5
        best[:, problem.objectives - 1 :] = 0 if problem.name in ("dtlz6", "dtlz7") else distances
        points.append(best)
    elif "wfg" in problem.name:
        points = [optimal_wfg(problem, rng), *points[problem.name == "wfg1" :]]
    values, violations = problem.evaluate(np.vstack(points))
    if problem.name == "wfg1":  # Only pymoo's version can have other bounds.
        values = problem.original.evaluate(points[0])
    found = [values[violations <= 0]]
    if "dtlz" not in problem.name and "wfg" not in problem.name:
        found.append(
            Optimiser.create({"kind": "nsga2", "population": 150}).run(problem, 15_000, 1).objectives
        )
    return Front.of(np.vstack(found)).objectives


@pytest.mark.parametrize(
    ("name", "objectives"),
    [(name, None) for name in KNOWN]
    + [("wfg1", 3), ("wfg2", 3), ("wfg7", 3), ("dtlz7", 2), ("dtlz5", 2), ("c2dtlz2", 2), ("c3dtlz4", 2)],
)
def test_a_known_front_is_neither_beaten_nor_incomplete_nor_out_of_reach(name, objectives):
    problem = small(name, objectives)
    frame = Frame.of_front(problem.known_front().front.objectives)
    known, found = frame.scale(frame.reference), frame.scale(evidence(problem))
    columns = found.T.copy()
    beaten_by = max(np.minimum.reduce(point[:, None] - columns).max() for point in known)
    spacing = 0.01 if problem.objectives == 2 else 0.05
    assert beaten_by < 1e-3
    assert moocore.epsilon_additive(known, found) < spacing
    if name != "wfg9":  # Its designs are biased by each other, and too few of these reach its far end.
        assert moocore.epsilon_additive(found, known) < 2.5 * spacing


def test_every_listed_front_belongs_to_a_problem():
    assert len(KNOWN) == len(_FRONTS)


@pytest.mark.parametrize(
    ("name", "objectives", "published"),
    # The volume up to 1.1 of the whole front, from its formula.
    [
        ("zdt1", None, 0.21 + 2 / 3),
        ("zdt2", None, 0.21 + 1 / 3),
        ("wfg4", 2, 1.21 - np.pi / 4),
        ("dtlz1", 2, 0.71),
    ],
)
def test_the_frame_is_the_fields(name, objectives, published):
    frame = Frame.of_front(small(name, objectives).known_front().front.objectives)
    volume = moocore.hypervolume(frame.scale(frame.reference), frame.reference_point())
    assert volume == pytest.approx(published, abs=1e-3)


class Moved(ZDT1):
    def _evaluate(self, x, out, *_, **__):
        super()._evaluate(x, out)
        out["F"] = out["F"] - 1


@pytest.mark.parametrize(
    "given",
    [
        *("c3dtlz1", "dc1dtlz1", "dc1dtlz3", "dc3dtlz1", "srn", "kursawe", Moved),
        {"problem": "wfg3", "objectives": 3},
        {"problem": "dtlz5", "objectives": 4},
    ],
)
def test_a_front_that_would_be_wrong_is_not_called_known(given):
    assert problem_of(given).known_front() is None


class Whole(ZDT1):
    def __init__(self):
        super().__init__()
        self.vtype = np.int64


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"problem": "dtlz2", "objective": 5}, "Did you mean 'objectives'"),
        ({"problem": Moved, "dimensions": 5}, "Did you mean 'dimension'"),
        ({"problem": "dtlz2", "objectives": 12}, "at least as many"),
    ],
)
def test_a_problem_that_would_be_another_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        problem_of(given)


@pytest.mark.parametrize(("given", "kind"), [("zdt5", "binary"), (Whole, "integer")])
def test_discrete_variables_are_not_taken_for_reals(given, kind):
    problem = problem_of(given)
    assert set(problem.variables.types) == {kind}
    assert set(problem.evaluate_batch(np.random.default_rng(0).random((5, len(problem.lower)))).X.flat) == {
        0,
        1,
    }
