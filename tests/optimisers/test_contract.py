"""The contract of every optimiser."""

import shlex
import sys
from pathlib import Path

import moocore
import numpy as np
import pytest

from paretune import InputError
from paretune.core.errors import RunError
from paretune.installation.package import choices
from paretune.optimisers.choice import create_optimiser
from paretune.problems.catalogue import SETS, Catalogue
from paretune.problems.own import FunctionProblem, Instance
from paretune.runs.optimiser_runs import Player
from tests.jobs.support import SOLVER


def sampling(problem, evaluations, seed, population=10):
    points = np.random.default_rng(seed).uniform(
        problem.lower, problem.upper, (evaluations, len(problem.lower))
    )
    return problem.evaluate(points)[0], points


SETTINGS = {
    "command": {"command": f"{shlex.quote(sys.executable)} solver.py {{problem}} {{seed}} {{parameters}}"},
    "function": {"function": sampling},
    "pymoo": {"algorithm": "pymoo.algorithms.moo.spea2:SPEA2", "population": 12},
    "surrogate_rvea": {"start": 44},
}


def optimiser_of(name, **changes):
    Path("solver.py").write_text(SOLVER)
    settings = {"kind": name} | SETTINGS.get(name, {})
    is_ready = name not in SETTINGS and "population" in dict(create_optimiser(settings, None))
    return create_optimiser(settings | ({"population": 12} if is_ready else {}) | changes, None)


@pytest.mark.parametrize("name", choices("optimiser"))
def test_an_optimiser_gives_a_true_front_within_its_budget_that_follows_its_seed(name):
    optimiser, calls = optimiser_of(name), []

    def objectives(x):
        calls.append(x)
        return x[0], 1 - x[0] + (x[1:] ** 2).sum()

    problem = (
        Instance("p")
        if optimiser.takes_only_instances
        else FunctionProblem(objectives, lower=0, upper=[1, 1, 1])
    )
    optimiser.check(problem, 50)
    front = optimiser.run(problem, 50, 1)
    assert len(front.objectives) and moocore.is_nondominated(front.objectives).all()
    if calls:
        assert len(calls) <= 50
        assert problem.evaluate(front.solutions)[0] == pytest.approx(front.objectives)
    assert np.array_equal(optimiser.run(problem, 50, 1).objectives, front.objectives)
    assert not np.array_equal(optimiser.run(problem, 50, 2).objectives, front.objectives)
    again = create_optimiser(optimiser.settings(), None)
    assert Player.of("a", again).identity == Player.of("b", optimiser).identity


@pytest.mark.parametrize("name", ["moead", "nsga2", "nsga3", "sms_emoa", "rvea"])
def test_on_test_orders_the_order_reported_is_the_order_costed(name):
    (problem,) = Catalogue(Path, False, False).resolve(SETS["bundled"][0], {})
    front = optimiser_of(name, crossover=0.8, mutation=0.5).run(problem, 100, 1)
    orders, costs = problem.evaluate(front.solutions)
    assert np.array_equal(orders, front.solutions) and np.array_equal(costs, front.objectives)


def test_pymoo_runs_as_it_does_directly():
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.operators.crossover.sbx import SBX
    from pymoo.optimize import minimize

    (problem,) = Catalogue(Path, False, False).resolve("zdt1", {})
    direct = minimize(problem.original, NSGA2(12, crossover=SBX(eta=5, prob=0.5)), ("n_eval", 120), seed=3)
    ours = optimiser_of("pymoo", algorithm="nsga2", crossover=0.5, crossover_index=5).run(problem, 120, 3)
    assert ours.objectives == pytest.approx(np.array(sorted(direct.F.tolist())))
    with pytest.raises(InputError, match="Did you mean 'n_offsprings'"):
        optimiser_of("pymoo", algorithm="nsga2", n_ofsprings=3).check(problem, 100)


def test_a_program_gets_active_parameters_with_their_switches():
    optimiser = optimiser_of("command").declaring({"a": "-a ", "b": "--b=", "c": "-c", "d": ""})
    Path("solver.py").write_text("import sys; sys.exit(repr(sys.argv[1:]))")
    with pytest.raises(RunError) as failure:
        optimiser.having({"a": "x y", "b": 0.5, "c": None, "d": "--fast", "e": True}).run(
            Instance("$HOME; p"), 1, 7
        )
    assert str(failure.value).endswith(
        repr(["$HOME; p", "7", "-a", "x y", "--b=0.5", "--fast", "--e", "true"])
    )


def test_the_version_covers_named_and_listed_files():
    optimiser = optimiser_of("command", sources=["table.dat"])
    versions = set()
    for file, text in (("table.dat", "1"), ("table.dat", "2"), ("solver.py", "x = 1"), ("other.py", "")):
        Path(file).write_text(text)
        versions.add(optimiser.version())
    assert len(versions) == 3


@pytest.mark.parametrize("result", ["text", [[1, 2, 3]], [[1, np.nan]], None])
def test_a_function_that_returns_nonsense_fails(result):
    with pytest.raises(RunError):
        create_optimiser(lambda *_: result, None).run(Instance("p", objectives=2), 1, 1)


def test_the_key_covers_imported_modules_and_the_state_of_objects(module):
    from pymoo.operators.selection.tournament import TournamentSelection

    module("tools", "def step(): return 1")
    module("climber", "from tools import step\nimport numpy\ndef climb(*_): return [[step(), 0]]")
    optimiser = create_optimiser("climber:climb", None)
    assert [file.name for file in optimiser.user_files()] == ["climber.py", "tools.py"]
    selections = [TournamentSelection(min, pressure) for pressure in (2, 3, 3)]
    assert (
        len(
            {
                Player.of("a", optimiser_of("pymoo", algorithm="nsga2", selection=one)).identity
                for one in selections
            }
        )
        == 2
    )


def test_a_parameter_may_be_named_like_a_key_of_the_optimiser_and_has_no_exponent():
    optimiser = optimiser_of("command", timeout=60).having({"timeout": 4e-05, "kind": "greedy"})
    assert (optimiser.kind, optimiser.timeout) == ("command", 60)
    Path("solver.py").write_text("import sys; sys.exit(repr(sys.argv[3:]))")
    with pytest.raises(RunError, match=r"\['--timeout', '0.00004', '--kind', 'greedy'\]$"):
        create_optimiser(optimiser.settings(), None).run(Instance("p"), 1, 7)
