from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from paretune.core.errors import InputError, RunError
from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.core.variables import Variables
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.ordering.generated import generate_system
from paretune.problems.ordering.problem import OrderProblem
from paretune.problems.own import Instance
from tests.problems.ordering.plain import costs, random_costs, random_system

ORDERS = OrderProblem(generate_system(60, 2), "orders")


def moead(**settings):
    return Optimiser.create({"kind": "moead", **settings})


class Recorded(Problem):
    """A function of one point that gives its objectives and its violation."""

    def __init__(self, function, variables=4, objectives=2):
        super().__init__("recorded", Variables.box(0, 1, variables), objectives, constraints=1)
        self.function, self.points = function, []

    def values(self, X):
        self.points.extend(X)
        values = np.array([self.function(point) for point in X], float)
        return Evaluation.of(X, values[:, :-1], values[:, -1:])


def line(x, violation=0.0):
    """Its front is f1 + f2 = 1."""
    return x[0], 1 - x[0] + ((x[1:] - 0.3) ** 2).sum(), violation


@pytest.mark.parametrize(
    "problem",
    [
        ORDERS,
        OrderProblem(ORDERS.system, "three", 3),
        OrderProblem(random_system(1, 40, 150, 10**6), "heavy"),
    ],
    ids=lambda problem: problem.name,
)
def test_a_front_holds_valid_orders_with_their_true_costs(problem):
    objectives, orders, _ = moead().run(problem, 5000, 1)
    assert (problem.evaluate(orders)[0] == orders).all()
    assert objectives.tolist() == [costs(problem.system, order)[: problem.objectives] for order in orders]
    assert (objectives.min(axis=0) < random_costs(problem, 5000, 1).min(axis=0)).all()


def test_a_seed_fixes_the_run_in_any_thread():
    def run(seed):
        return moead().run(ORDERS, 5000, seed).solutions.tolist()

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(run, [1, 2, 1])) == [run(1), run(2), run(1)]
    assert run(1) != run(2)
    assert not moead().needs_process(ORDERS)


def test_a_small_system_is_solved_exactly():
    problem = OrderProblem(random_system(3, 8, 40), "tiny")
    front = moead(mutation=1).run(problem, 20_000, 1)
    assert front.objectives.tolist() == problem.known_front().front.objectives.tolist()


def test_two_units_with_no_dependency():
    assert moead().run(OrderProblem(random_system(0, 2, 0), "pair"), 500, 1).objectives.tolist() == [[0, 0]]


@pytest.mark.parametrize("evaluations", [1, 2, 99, 100, 101, 1234])
def test_the_budget_is_spent_exactly_even_below_one_population(evaluations):
    problem = Recorded(line)
    assert len(moead().run(problem, evaluations, 1).objectives) > 0
    assert len(problem.points) == evaluations
    assert 0 <= np.min(problem.points) <= np.max(problem.points) <= 1
    assert len(moead().run(ORDERS, evaluations, 1).objectives) > 0


@pytest.mark.parametrize("scalarising", ["tchebycheff", "pbi"])
def test_a_real_front_is_reached_and_covered(scalarising):
    objectives, points, _ = moead(population=20, scalarising=scalarising).run(Recorded(line), 4000, 1)
    assert objectives.tolist() == [list(line(point)[:2]) for point in points]
    assert np.median(objectives.sum(axis=1)) < 1.005
    assert np.diff([0, *objectives[:, 0], 1]).max() < 0.15


def test_normalising_spreads_a_front_whose_objectives_differ_in_scale():
    def largest_gap(normalise):
        problem = Recorded(lambda x: np.multiply(line(x), [1, 1000, 1]))
        front = moead(population=20, normalise=normalise).run(problem, 4000, 1)
        return np.diff([0, *front.objectives[:, 0], 1]).max()

    assert largest_gap(True) < 0.2 < 0.5 < largest_gap(False)


def test_the_search_finds_a_small_feasible_region():
    problem = Recorded(lambda x: line(x, max(np.abs(x[1:] - 0.8).max() - 0.01, 0)))
    _, points, _ = moead(population=20).run(problem, 4000, 1)
    assert np.abs(points[:, 1:] - 0.8).max() <= 0.01
    assert np.ptp(points[:, 0]) > 0.8


@pytest.mark.parametrize("failure", [(np.nan, 0, 0), (0, -np.inf, 0), (0, 0, np.nan)])
def test_values_that_are_not_finite_lose(failure):
    front = moead(population=20).run(Recorded(lambda x: failure if x[0] > 0.5 else line(x)), 3000, 1)
    assert 0.45 < front.solutions[:, 0].max() <= 0.5
    assert np.median(front.objectives.sum(axis=1)) < 1.005
    with pytest.raises(RunError, match="All 300 evaluations failed"):
        moead().run(Recorded(lambda x: failure), 300, 1)


def test_eight_objectives():
    def simplex(x):
        shares = x[:8] + 0.01
        return *(shares / shares.sum() * (1 + x[8])), 0

    objectives, _, _ = moead(population=60, scalarising="pbi").run(Recorded(simplex, 9, 8), 5000, 1)
    assert np.median(objectives.sum(axis=1)) < 1.05
    assert set(objectives.argmax(axis=1)) == set(range(8))


def test_the_default_mutates_one_variable_of_a_child_on_average():
    problem = Recorded(lambda x: (0, 0, 0), variables=20)
    moead(population=2, crossover=0).run(problem, 4000, 1)
    parents, children = np.array(problem.points[:2]), np.array(problem.points[2:])
    assert (children[:, None] != parents).sum(axis=2).min(axis=1).mean() == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_error_in_the_problem_ends_the_run(error):
    def failing(x):
        if len(problem.points) >= 150:
            raise error("mine")
        return line(x)

    problem = Recorded(failing)
    with pytest.raises(error, match="mine"):
        moead().run(problem, 1000, 1)
    assert 150 <= len(problem.points) < 170


@pytest.mark.parametrize(
    "setting", [{"population": 1}, {"population": 10**6}, {"mutation": 1.5}, {"scalarising": "sum"}]
)
def test_bad_settings_are_named(setting):
    with pytest.raises(InputError, match=f"optimiser.{next(iter(setting))}"):
        moead(**setting)


def test_problems_that_it_cannot_run_are_refused():
    instance = Instance("instance.cnf")
    with pytest.raises(InputError, match=r"instance\.cnf"):
        moead().check(instance, 1000)
    with pytest.raises(InputError, match=r"optimiser\.population may be at most 999 "):
        moead(population=2000).check(Recorded(line, variables=100_000), 1000)


def test_insertion_leaves_the_padding_of_a_row_for_pmx():
    """Without hard dependencies no repair rewrites a row, and 21 units leave 11 lanes of padding."""
    system = generate_system(21, 1)
    problem = OrderProblem(replace(system, kinds=np.full(len(system.kinds), "Us")), "loose")
    optimiser = moead(order_mutation="insertion", mutation=1, population=30)
    for seed in range(40):
        front = optimiser.run(problem, 400, seed)
        assert problem.evaluate(front.solutions)[1].tolist() == front.objectives.tolist()
