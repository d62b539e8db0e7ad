"""A checkpoint is a run that was stopped there, and costs the run nothing."""

import random
import threading

import moocore
import numpy as np
import pytest

import paretune
from paretune.core.front import Evaluation
from paretune.optimisers.global_generators import seed_global_generators
from paretune.optimisers.loop import Loop
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.ordering.generated import generate_system
from paretune.problems.ordering.problem import OrderProblem


class Logged(paretune.Problem):
    """It is constrained, fails now and then, and remembers every value."""

    def __init__(self):
        super().__init__("logged", {"x": {"type": "real", "range": [0, 1], "size": 4}}, 2, [2], 1)
        self.seen = []

    def values(self, X):
        F = np.column_stack([X[:, 0] + X[:, 1] ** 2, X[:, 0] - X[:, 2] ** 2])
        F[(X[:, 3] * 1000).astype(int) % 11 == 0] = np.nan
        self.seen += np.where(X[:, 3:] > 0.6, np.nan, F * [1, -1]).tolist()
        return Evaluation.of(X, F, X[:, 3] - 0.6)


class Survivors(paretune.Search):
    """It draws from the global generators when it is told, and reorders itself when it is asked."""

    def __init__(self, problem):
        self.members, self.width = None, len(problem.lower)

    def ask(self, left):
        centre = 0.5 if self.members is None else self.members.X[0]
        return np.random.normal(centre, 0.2, (7, self.width)).clip(0, 1)  # noqa: NPY002

    def tell(self, evaluation):
        both = Evaluation.joined([evaluation, *([self.members] if self.members else [])])
        self.members = both.rows(np.argsort(both.F @ [random.random(), np.random.random()])[:5])  # noqa: NPY002

    def population(self):
        self.members = self.members.rows(slice(None, None, -1))
        return self.members


class Own(paretune.Optimiser):
    is_locked: bool = False

    def new_search(self, problem, evaluations, seed):
        search = Survivors(problem)
        search.lock = threading.Lock() if self.is_locked else None
        return search


def sampler(problem, evaluations, seed):
    points = np.random.default_rng(seed).random((evaluations, len(problem.lower)))
    return problem.evaluate(points)[0][-3:]


PROBLEMS = {
    "zdt1": lambda: paretune.make_problem("zdt1"),
    "dtlz2": lambda: paretune.make_problem("dtlz2"),
    "logged": Logged,
    "orders": lambda: OrderProblem(generate_system(24, 1), "small"),
}
SMALL = {"population": 12}
ARCHIVE = {"archive": "nearest", "archive_size": 6}
CASES = [
    ("zdt1", {"kind": "nsga2", **SMALL}, 700),
    ("logged", {"kind": "nsga2", "n_offsprings": 5, **SMALL}, 300),
    ("logged", {"kind": "nsga2", **ARCHIVE, **SMALL}, 300),
    ("dtlz2", {"kind": "nsga3", **SMALL}, 700),
    ("dtlz2", {"kind": "sms_emoa", **SMALL}, 300),
    ("dtlz2", {"kind": "moead", "normalise": True, **SMALL}, 1200),
    ("zdt1", {"kind": "moead", "n_offsprings": 5, **ARCHIVE, **SMALL}, 700),
    ("zdt1", {"kind": "moead", "population": 50}, 40),
    ("logged", {"kind": "moead", "neighbours": 3, **SMALL}, 300),
    ("orders", {"kind": "moead", **SMALL}, 1200),
    ("logged", {"kind": "pymoo", "algorithm": "nsga2", **SMALL}, 50),
    ("zdt1", {"kind": "pymoo", "algorithm": "pymoo_moead", **SMALL}, 30),
    ("logged", {"kind": "surrogate_rvea", "surrogate": "knn", "start": 14, "batch": 5}, 30),
    ("logged", Own(), 50),
]


def run(optimiser, problem, budget, checkpoints=(), archives=False):
    seed_global_generators(3)
    loop = Loop(problem, budget, None, checkpoints, archives)
    front = Optimiser.create(optimiser).drive(loop, 3)
    return front, loop.progress(front)


def best_of(points):
    points = np.reshape(points, (-1, 2))
    points = points[np.isfinite(points).all(axis=1)]
    return sorted(moocore.filter_dominated(points).tolist()) if len(points) else []


@pytest.mark.parametrize(("name", "optimiser", "budget"), CASES)
def test_a_checkpoint_is_a_run_that_was_stopped_there(name, optimiser, budget):
    drawn = np.random.default_rng(budget).integers(13, budget, 3).tolist()
    stops = sorted({2, 7, 12, 13, 24, 100, 524, budget - 1, *drawn} & set(range(budget)))
    watched, plain = PROBLEMS[name](), PROBLEMS[name]()
    front, earlier = run(optimiser, watched, budget, stops)
    np.testing.assert_equal(front, run(optimiser, plain, budget)[0])
    np.testing.assert_equal(getattr(watched, "seen", 0), getattr(plain, "seen", 0))
    for stop, points in zip(stops, earlier, strict=True):
        assert points.tolist() == run(optimiser, plain, stop)[0].objectives.tolist(), stop


@pytest.mark.parametrize("settings", [{"kind": "rvea"}, {"kind": "nsga2", "lenient_until": 0.8}])
def test_checkpoints_leave_a_run_that_plans_by_its_budget_as_it_was(settings):
    fronts = [run(settings | SMALL, Logged(), 400, stops)[0] for stops in ((), range(1, 400, 7))]
    np.testing.assert_equal(*fronts)


@pytest.mark.parametrize("optimiser", [{"kind": "function", "function": sampler}, Own(is_locked=True)])
def test_what_cannot_be_asked_has_the_front_of_all_so_far(optimiser):
    _, earlier = run(optimiser, problem := Logged(), 60, stops := (1, 9, 28, 59))
    assert [points.tolist() for points in earlier] == [best_of(problem.seen[:stop]) for stop in stops]


@pytest.mark.parametrize("optimiser", [case[1] for case in CASES if case[0] == "logged"])
def test_an_archive_is_the_front_of_all_that_was_evaluated(optimiser):
    front, earlier = run(optimiser, problem := Logged(), 30, stops := (1, 9, 29), archives=True)
    expected = [best_of(problem.seen[:stop]) for stop in (*stops, 30)]
    assert expected == [points.tolist() for points in (*earlier, front.objectives)]
    again = problem.evaluate_batch(front.solutions)
    np.testing.assert_equal((again.F, again.G), (front.objectives, front.constraints))


@pytest.mark.parametrize(("name", "kind"), [("zdt1", "nsga2"), ("zdt1", "moead"), ("orders", "moead")])
def test_an_archive_sees_what_kernels_evaluate(name, kind):
    problem, optimiser, stops = PROBLEMS[name](), {"kind": kind, **SMALL}, (5, 2048, 2100)
    front, earlier = run(optimiser, problem, 2200, stops, archives=True)
    np.testing.assert_allclose(problem.evaluate_batch(front.solutions).F, front.objectives)
    for stop, points in zip(stops, earlier, strict=True):
        assert points.tolist() == run(optimiser, problem, stop, archives=True)[0].objectives.tolist()
    ever_held = np.vstack(run(optimiser, problem, 2200, range(1, 2200, 3))[1])
    best = best_of(np.vstack([ever_held, front.objectives]))
    assert front.objectives.tolist() == best
    assert earlier[0].tolist() == run(optimiser, problem, 5)[0].objectives.tolist()


def test_checkpoints_leave_a_search_alone_whose_state_is_in_a_closure():
    class Counting(Survivors):
        def __init__(self, problem):
            super().__init__(problem)
            self.note = lambda evaluation: told.append(len(evaluation.X))

        def tell(self, evaluation):
            self.note(evaluation)
            super().tell(evaluation)

    told, problem = [], paretune.make_problem("zdt1")
    loop = Loop(problem, 70, None, (10, 30))
    assert list(loop.steps(Counting(loop.metered())))[-1] == sum(told) == 70
