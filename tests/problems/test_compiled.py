from collections import namedtuple

import numba
import numpy as np
import pytest

from paretune import Moead, Nsga2, make_problem
from paretune.optimisers.loop import Loop
from paretune.problems.catalogue import SETS

SIZES = [{}, {"n_obj": 2, "n_var": 8}, {"n_obj": 5, "n_var": 34}, {"n_obj": 12, "n_var": 100}]
CASES = [(name, size) for name in SETS["zdt"] for size in ({}, {"n_var": 2}, {"n_var": 100})]
CASES += [(name, size) for name in SETS["dtlz"] + SETS["wfg"] for size in SIZES]
CASES += [("dtlz4", {"alpha": 3}), ("wfg9", {"n_obj": 3, "n_var": 20, "k": 10})]


@pytest.mark.parametrize(("name", "options"), CASES)
def test_a_benchmark_equals_pymoos(name, options):
    problem, rng = make_problem(name, **options), np.random.default_rng(1)
    shares = rng.random((60, len(problem.lower)))
    shares[:20] = rng.choice([0, 1e-30, 0.3495, 0.5, 0.8, 1], shares[:20].shape)
    points = problem.lower + shares * (problem.upper - problem.lower)
    theirs = problem.original
    assert problem.is_compiled
    np.testing.assert_allclose(problem.evaluate(points)[0], theirs.evaluate(points), rtol=1e-11, atol=1e-11)


def run(optimiser, function, **options):
    """The front, and how many evaluations went through Python."""
    loop = Loop(make_problem(function, **options), 600)
    return optimiser.drive(loop, 1), loop


def vector(x):
    if x[1] > 0.9:
        raise ValueError("too far")
    x[2] *= 2  # The function may spoil its argument.
    return np.array([x[0], x[0] - x[2] if x[2] < 1.5 else np.nan, x[1] - 0.5])


Values = namedtuple("Values", ["g1", "f2", "f1"])


def named(order, metal, bits, count, size, rate):
    weight = (order * np.arange(4)).sum() + bits.sum() + count + len(metal)
    return Values(count - 2, weight * size * rate, weight)


VARIABLES = {
    "count": [0, 5],
    "metal": ["tin", "bronze"],
    "order": {"type": "permutation", "size": 4},
    "size": {"type": "ordinal", "values": [0.5, 2.0, 8.0]},
    "rate": {"type": "integer", "range": [1, 99], "log": True},
    "bits": {"type": "binary", "size": 3},
}


@pytest.mark.parametrize(
    ("function", "options"), [(vector, {"lower": 0, "upper": [1, 1, 1]}), (named, {"variables": VARIABLES})]
)
def test_a_numba_function_runs_without_python_and_gives_the_same_front(function, options):
    compiled, options = numba.njit(function), options | {"constraints": 1, "maximise": [2]}
    for optimiser in (Nsga2(population=20), Moead(population=20, real_crossover="de", archive="pruning")):
        (ours, quick), (plain, slow) = (run(optimiser, one, **options) for one in (compiled, function))
        assert len(plain.objectives) and all(map(np.array_equal, ours, plain))
        assert (quick.errors, slow.asked) == (slow.errors, 600) and quick.asked < quick.errors + 5
        assert ("too far" in quick.first_error) == (function is vector)


def test_a_numba_function_that_cannot_be_linked_is_called_from_python():
    def keywords(a, *, b):
        return a, 1 - a + b

    variables = {"a": [0.0, 1.0], "b": [0.0, 1.0]}
    ours, plain = (run(Nsga2(), one, variables=variables)[0] for one in (numba.njit(keywords), keywords))
    assert np.array_equal(ours.objectives, plain.objectives)


def test_a_noisy_numba_function_follows_the_seed_and_keeps_its_key():
    def noisy(x):
        return x[0] + np.random.random(), 1 - x[0]  # noqa: NPY002

    one, other = (make_problem(numba.njit(noisy), lower=0, upper=[1], noisy=True) for _ in range(2))
    assert one.identity == other.identity
    assert np.array_equal(*(Nsga2(population=8).run(one, 80, 1).objectives for _ in range(2)))


@pytest.mark.parametrize("optimiser", [Nsga2(population=50), Moead(population=50, n_offsprings=50)])
def test_a_vectorised_function_is_called_once_a_generation(optimiser):
    calls = []

    def line(X):
        calls.append(len(X))
        return X[:, 0], 1 - X[:, 0] + X[:, 1]

    run(optimiser, line, lower=0, upper=[1, 1], vectorised=True)
    assert calls == [50] * 12
