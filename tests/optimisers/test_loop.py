"""The same rules for every player."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

from paretune import InputError
from paretune.core.errors import RunError
from paretune.optimisers.choice import create_optimiser
from paretune.optimisers.pymoo import ALGORITHMS
from paretune.problems.catalogue import Catalogue
from paretune.problems.own import FunctionProblem, Instance
from tests.faults import cases


def problem_of(name):
    return Catalogue(Path, False, False).resolve(name, {})[0]


def front_of(optimiser, problem="tnk", evaluations=200, seed=1):
    problem = problem_of(problem) if isinstance(problem, str) else problem
    return create_optimiser(optimiser, None).run(problem, evaluations, seed).objectives.tolist()


def sampled(change):
    return lambda problem, evaluations, seed: change(*cases._sample(problem, evaluations, seed))


def one_by_one(problem, evaluations, seed):
    points = np.random.default_rng(seed).uniform(problem.lower, problem.upper, (3 * evaluations, 2))
    return [problem.evaluate(point)[0][0] for point in points]


def with_own_copy(problem, evaluations, seed):
    points, values, _ = cases._sample(problem_of("tnk"), 5 * evaluations, seed)
    return values - 1, points


@pytest.mark.parametrize(
    "function",
    [
        *(cases.careless, cases.greedy, one_by_one, with_own_copy),
        sampled(lambda points, values, _: values.astype(np.float32)),
        sampled(lambda points, values, _: (values.round(1), points)),
        sampled(lambda points, values, violation: values + 1e3 * violation[:, None]),
        sampled(lambda points, values, _: np.vstack([values, [0, 0], [np.nan, 0]])),
    ],
)
def test_only_feasible_points_that_were_paid_for_count(function):
    assert front_of(function) == front_of(cases.honest) != []


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (
            lambda problem, *_: problem.evaluate(np.full((3, 30), [0.5, *[-0.01] * 29]))[0],
            "outside the bounds",
        ),
        (lambda problem, *_: problem.evaluate(np.zeros((3, 30)))[0] - 1, "as evaluate gives them"),
        (
            lambda problem, *_: [problem.evaluate(np.ones((99, 30)) / n)[0] for n in (1, 2, 3, 4)][-1],
            "first 200",
        ),
        (lambda problem, *_: [problem.evaluate(np.ones((9999, 30))) for _ in iter(int, 1)], "kept asking"),
        (lambda problem, *_: problem.evaluate(np.ones((2, 3))), "rows of 30"),
    ],
)
def test_a_run_in_which_nothing_counts_says_why(function, message):
    with pytest.raises((RunError, InputError), match=message):
        front_of(function, "zdt1")


def test_test_orders_are_counted_too():
    def shuffling(factor):
        def search(problem, evaluations, seed):
            rng = np.random.default_rng(seed)
            return problem.evaluate([rng.permutation(problem.size) for _ in range(factor * evaluations)])[1]

        return search

    assert front_of(shuffling(20), "rich", 10) == front_of(shuffling(1), "rich", 10)


def test_nan_is_a_failed_point_also_where_we_cannot_watch():
    assert front_of(lambda *_: [[np.nan, 0], [1, 2]], Instance("p")) == [[1, 2]]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_cut_generation_leaves_at_most_a_population(algorithm):
    problem, calls = problem_of("dtlz2"), []
    values, problem.values = problem.values, lambda X: calls.append(len(X)) or values(X)
    assert len(front_of({"kind": "pymoo", "algorithm": algorithm, "population": 21}, problem, 400)) <= 21
    assert sum(calls) == 400


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    "function", [cases.undefined_objective, cases.undefined_constraint, cases.tied_constraint]
)
def test_a_run_goes_on_past_failed_points_and_repeats(algorithm, function):
    constraints = int(function is not cases.undefined_objective)
    problem = FunctionProblem(function, lower=0, upper=[1, 1, 1], constraints=constraints)
    optimiser = {"kind": "pymoo", "algorithm": algorithm, "population": 12}
    if algorithm == "pymoo_moead" and constraints:
        with pytest.raises(InputError, match="constraints"):
            create_optimiser(optimiser, None).check(problem, 240)
    else:
        front = front_of(optimiser, problem, 240)
        assert len(front) > 2 and np.min(front) < 0.1 and front == front_of(optimiser, problem, 240)


def drawn(problem, count):
    return np.random.default_rng(0).random((count, len(problem.lower)))


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])
def test_a_copy_of_the_problem_shares_the_budget(copied):
    def search(problem, evaluations, seed):
        points = drawn(problem, 3 * evaluations)
        return np.vstack([copied(problem).evaluate(part)[0] for part in np.split(points, 6)]), points

    assert front_of(search, "zdt1") == front_of(
        lambda problem, count, _: problem.evaluate(drawn(problem, count))[0], "zdt1"
    )


def test_the_problem_cannot_escape_to_another_process():
    with pytest.raises(RunError, match="would escape the budget"):
        front_of(lambda problem, *_: pickle.dumps(problem), "zdt1")


@pytest.mark.parametrize(
    "returned", [lambda F, X: (F.round(6), X.round(6)), lambda F, X: [F, X], lambda F, X: F.round(4)]
)
def test_rounding_what_is_returned_loses_no_point(returned):
    def search(change):
        return lambda problem, count, _: change(problem.evaluate(X := drawn(problem, count))[0], X)

    assert front_of(search(returned), "zdt1") == front_of(search(lambda F, X: F), "zdt1")
