"""The contract of every kind of problem, and the ways of naming one."""

import shlex
import shutil
import sys
from pathlib import Path

import cloudpickle
import numpy as np
import pytest

from paretune import InputError
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.catalogue import SETS, Catalogue
from paretune.problems.ordering import bundled

OWN = """
from pymoo.core.problem import ElementwiseProblem

def beam(x):
    return x[0], x[0] - x[1] ** 2, 0.5 - x[0]

class Wing(ElementwiseProblem):
    def __init__(self, span=1.0):
        super().__init__(n_var=2, n_obj=2, n_ieq_constr=1, xl=0, xu=span)

    def _evaluate(self, x, out):
        out["F"], out["G"] = [x[0], 1 - x[0] + x[1]], [0.5 - x[0]]

wing = Wing()
"""
BOX = {"lower": 0, "upper": [1, 1], "constraints": 1, "maximise": [2]}
SIMULATOR = "import sys; a, b = map(float, sys.argv[1:]); print(a, a - b * b, 0.5 - a)"
KINDS = {
    "test order": {"problem": SETS["bundled"][0], "objectives": 4},
    "bbob": {"problem": "bbob-biobj-3", "dimension": 2, "instance": 2},
    "pymoo by name": {"problem": "dtlz2", "objectives": 8, "dimension": 12},
    "pymoo with constraints": "bnh",
    "pymoo class": {"problem": "own:Wing", "span": 2},
    "pymoo object": "own:wing",
    "function": {"problem": "own:beam", **BOX},
    "program": {"program": f"{shlex.quote(sys.executable)} -S simulator.py {{x}}", **BOX},
}


def resolve(given, **options):
    return Catalogue(Path, False, False).resolve(given, options)


@pytest.fixture(autouse=True)
def own_code(module):
    module("own", OWN)
    module("simulator", SIMULATOR)


@pytest.mark.parametrize("kind", KINDS)
def test_one_moead_serves_every_kind_of_problem(kind):
    (problem,) = resolve(KINDS[kind])
    assert resolve(KINDS[kind])[0].identity == problem.identity
    front = Optimiser.create({"kind": "moead", "population": 8}).run(
        cloudpickle.loads(cloudpickle.dumps(problem)), 16, 1
    )
    assert len(front.objectives) and front.objectives.shape[1] == problem.objectives
    again = problem.evaluate_batch(front.solutions)
    assert not again.violation.any()
    assert ((problem.lower <= front.solutions) & (front.solutions <= problem.upper)).all()
    assert front.objectives == pytest.approx(again.F)


@pytest.mark.parametrize("kind", ["function", "program"])
def test_a_maximised_objective_is_negated_inside_and_shown_as_it_is(kind):
    (problem,) = resolve(KINDS[kind])
    objectives, violation = problem.evaluate(np.array([[0.25, 1.0]]))
    assert (objectives.tolist(), violation.tolist()) == ([[0.25, 0.75]], [0.25])
    assert problem.as_shown(objectives).tolist() == [[0.25, -0.75]]


@pytest.mark.parametrize(
    ("kind", "file"), [("function", "own.py"), ("pymoo class", "own.py"), ("program", "simulator.py")]
)
def test_an_edit_changes_a_problems_identity(kind, file):
    before = resolve(KINDS[kind])[0].identity
    Path(file).write_text(Path(file).read_text() + "\nEDITED = True")
    assert resolve(KINDS[kind])[0].identity != before


def test_sets_folders_and_yaml_files_expand():
    Path("systems").mkdir()
    for name in ("s10.txt", "s2.txt", ".hidden"):
        shutil.copy(next(iter(bundled.FILES.values())), Path("systems", name))
    Path("systems/bridge.yaml").write_text("problem: own:beam\nlower: [0, 0]\nupper: 1\nconstraints: 1")
    names = [problem.name for problem in resolve(["systems", "bundled", "ZDT1", "zdt1"])]
    assert names == ["bridge", "s2", "s10", *bundled.FILES, "zdt1"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("bcell", "Did you mean 'bcel'"),
        ("absent:thing", "Cannot load"),
        ("own:beam", "or the bounds"),
        ({"problem": "own:beam", "lower": [0, 2], "upper": 1}, "variable 2 is above"),
        ({"problem": "own:beam", **BOX, "maximise": [3]}, "by their numbers"),
        ({"problem": "own:beam", **BOX, "colour": 1}, "no option 'colour'"),
        ({"program": "no-such-program {x}", **BOX}, "can be found"),
        ("ackley", "2 to 30 objectives"),
        (["zdt1", {"problem": "zdt2", "name": "zdt1"}], "Two problems"),
        ([], "names no problem"),
    ],
)
def test_a_bad_problem_is_explained(given, message):
    with pytest.raises(InputError, match=message):
        resolve(given)
