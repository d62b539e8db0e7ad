import numpy as np
import pytest

from paretune import InputError, Moead, make_problem
from paretune.io.paths import expanded
from paretune.problems.catalogue import Catalogue
from paretune.problems.jmetal import SUITES

pytest.importorskip("jmetal")


@pytest.mark.parametrize("suite", SUITES)
def test_every_problem_of_a_suite_gives_jmetals_own_values(suite):
    problems = Catalogue(expanded, False, False).resolve(f"jmetal:{suite}", {})
    assert len(problems) >= 9
    for problem in problems:
        solution = problem.original.create_solution()
        ours = problem.evaluate_batch(solution.variables)
        problem.original.evaluate(solution)
        assert ours.F[0].tolist() == pytest.approx(list(solution.objectives), nan_ok=True), problem.name
        assert ours.violation[0] == pytest.approx(-sum(min(value, 0) for value in solution.constraints))


def test_the_four_bar_truss_has_its_published_least_volume():
    front = Moead(population=20, normalise=True).run(make_problem("jmetal:RE21"), 4000, 1)
    assert front.objectives[:, 0].min() == pytest.approx(1237.84, rel=5e-3)  # Tanabe and Ishibuchi 2020


def test_a_users_binary_problem_keeps_its_type():
    from jmetal.problem.multiobjective.unconstrained import OneZeroMax

    problem = make_problem(OneZeroMax(6))
    assert set(problem.variables.types) == {"binary"}
    assert np.abs(problem.evaluate([[1, 1, 0, 0, 0, 0]])[0]).tolist() == [[2, 4]]


def test_an_unknown_name_is_explained():
    with pytest.raises(InputError, match="Did you mean 're21'"):
        make_problem("jmetal:RE21x")
