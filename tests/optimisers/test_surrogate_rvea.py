from pathlib import Path

import moocore
import numpy as np
import pytest
from sklearn.linear_model import Ridge

from paretune.core.errors import InputError, RunError
from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.core.variables import Variables
from paretune.indicators.progress import performance
from paretune.installation.package import choices
from paretune.optimisers.loop import Loop
from paretune.optimisers.optimiser import Optimiser
from paretune.optimisers.surrogate.archive import capped_rows
from paretune.optimisers.surrogate.infill import by_hypervolume_improvement
from paretune.problems.bbob import BbobProblem
from paretune.problems.own import FunctionProblem, one_by_one


class Spheres(Problem):
    """Squared distances from unit vectors. It remembers every point that it was asked for."""

    def __init__(self, objectives=2, constrained=False, lower=-3, upper=7, maximise=()):
        super().__init__("spheres", Variables.box(lower, upper, 4), objectives, maximise, int(constrained))
        self.asked = []

    def values(self, X):
        self.asked.append(X.copy())
        F = ((X[:, None] - np.eye(4)[: self.objectives]) ** 2).sum(axis=2)
        return Evaluation.of(X, F, 2 - X[:, 3:] if self.constraint_names else None)


def cycles(optimiser, problem, evaluations):
    search = optimiser.new_search(problem, evaluations, 0)
    return ((spent, search) for spent in Loop(problem, evaluations).steps(search))


def optimiser(surrogate="lr_knn", **settings):
    quick = {"start": 12, "surrogate_evaluations": 320}
    return Optimiser.create({"kind": "surrogate_rvea", "surrogate": surrogate} | quick | settings)


@pytest.mark.parametrize(
    "surrogate",
    [*sorted({*choices("surrogate")} - {"regressor"}), Ridge(), {"kind": "lr_knn", "neighbours": 5}],
)
@pytest.mark.parametrize("objectives", [2, 3])
def test_a_run_repeats_and_pays_once_for_exactly_its_budget(surrogate, objectives):
    problem, search = Spheres(objectives), optimiser(surrogate, batch=7)
    search.check(problem, 50)
    front, again = search.run(problem, 50, 3), search.run(Spheres(objectives), 50, 3)
    paid = np.vstack(problem.asked)
    assert len(paid) == len(np.unique(paid, axis=0)) == 50
    assert ((paid >= -3) & (paid <= 7)).all()
    np.testing.assert_array_equal(front.solutions, again.solutions)
    np.testing.assert_array_equal(front.objectives, problem.evaluate(front.solutions)[0])


def test_it_starts_from_a_latin_hypercube_then_asks_in_batches():
    problem = Spheres()
    optimiser(batch=5).run(problem, 24, 0)
    assert [len(points) for points in problem.asked] == [12, 5, 5, 2]
    assert (np.sort((problem.asked[0] + 3) // (10 / 12), axis=0) == np.arange(12)[:, None]).all()


def test_the_chosen_point_is_from_the_better_half_of_its_cycle():
    for _, search in list_cycles(optimiser("idw"), Spheres(), 40):
        points, predicted = search.sample
        ranks = moocore.pareto_rank(predicted)
        assert (
            ranks[np.abs(points - search.archive.normalised[-1]).sum(axis=1).argmin()] <= np.sort(ranks)[159]
        )


def list_cycles(search, problem, evaluations):
    return (cycle for cycle in cycles(search, problem, evaluations) if cycle[1].sample)


def test_models_beat_the_control():
    problem = BbobProblem(2, 5, 2)

    def loss(surrogate):
        fronts = (optimiser(surrogate, start=32).run(problem, 100, seed) for seed in range(3))
        return np.median([np.diff(performance(front.objectives, *problem.corners())) for front in fronts])

    assert loss("adaptive") < -0.5 < loss("lr_knn")
    assert loss("kriging") < loss("no_structure")


@pytest.mark.parametrize("objectives", [2, 3])
def test_infill_by_gain_is_greedy_in_the_exact_hypervolume(objectives):
    rng = np.random.default_rng(objectives)
    directions = np.abs(rng.normal(size=(45, objectives)))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    front, promised, predicted = directions[:4], 0.9 * directions[4:5], 0.9 * directions[5:]
    rows = list(by_hypervolume_improvement(predicted, np.zeros(40), front, promised, rng))
    assert 3 <= len(rows) == len(set(rows))
    held, reference = np.vstack([front, promised]), front.max(axis=0) + 0.1
    for row in rows[:3]:
        volumes = [moocore.hypervolume(np.vstack([held, one]), ref=reference) for one in predicted]
        improvements = np.array(volumes) - moocore.hypervolume(held, ref=reference)
        assert improvements[row] > 0.7 * improvements.max()
        held = np.vstack([held, predicted[row]])
    assert not list(by_hypervolume_improvement(front + 0.01, np.zeros(4), front, promised, rng))


def test_failures_are_paid_for_once_and_never_learned():
    class Flaky(Spheres):
        def values(self, X):
            F = np.where(X[:, 1:2] > 4, [np.nan, -1], np.where(X[:, 2:3] > 5, -np.inf, super().values(X).F))
            return one_by_one(self, X, lambda row: F[row] if X[row, 0] <= 4 else 1 / 0)

    problem = Flaky()
    *_, (spent, search) = cycles(optimiser(batch=4), problem, 80)
    paid = np.vstack(problem.asked)
    assert spent == len(paid) == len(np.unique(paid, axis=0)) == 80
    assert len(search.archive) == (paid[:, :3] <= [4, 4, 5]).all(axis=1).sum() < 80
    assert np.isfinite(search.sample[1]).all()


def test_a_problem_that_always_fails_stops_early():
    problem = FunctionProblem(lambda x: 1 / 0, lower=0, upper=[1, 1])
    with pytest.raises(RunError, match=r"(?s)evaluations all failed.*ZeroDivisionError"):
        optimiser().run(problem, 10_000, 0)


def test_a_box_of_one_point_costs_one_evaluation():
    problem = Spheres(upper=np.full(4, -3.0))
    assert len(optimiser().run(problem, 50, 0).objectives) == len(problem.asked) == 1


@pytest.mark.parametrize("surrogate", ["lr_knn", "adaptive"])
def test_constraints_steer_the_search(surrogate):
    problem = Spheres(constrained=True)
    front = optimiser(surrogate).run(problem, 200, 0)
    assert (front.solutions[:, 3] >= 2).all()
    assert (np.vstack(problem.asked)[100:, 3] > 1.8).mean() > 0.7  # Left alone, it would go to 0.
    assert front.objectives.sum(axis=1).min() < 11  # The least possible is 9.


def write_initial(points, values, header="x1,x2,x3,x4,f1,f2"):
    np.savetxt("made.csv", np.hstack([points, values]), delimiter=",", header=header, comments="")
    return "made.csv"


def test_initial_evaluations_are_kept_and_replace_the_start():
    points = np.vstack([np.random.default_rng(0).uniform(-3, 7, (14, 4)), [0.5, 0.5, 0, 0]])
    values = Spheres().evaluate(points)[0] * [1, -1]
    search = optimiser(
        initial=write_initial(points, values, "a,b,c,d,cost,gain"),
        objectives=["cost", "gain"],
        variables=list("abcd"),
    )
    problem = Spheres(maximise=2)
    front, version = search.run(problem, 3, 0), search.version()
    assert [len(asked) for asked in problem.asked] == [1, 1, 1]
    assert [0.5, 0.5] in front.objectives.tolist()
    write_initial(points[1:], values[1:])
    assert search.version() != version
    assert search.user_files() == [Path("made.csv")]


@pytest.mark.parametrize(
    ("row", "header", "constrained", "message"),
    [
        ([0, 9, 0, 0, 1, 1], "x1,x2,x3,x4,f1,f2", False, "point 1: variable 2 is 9.0"),
        ([0, 0, 1, 1], "x1,x2,f1,f2", False, "has 2 variables"),
        ([0, 0, 0, 0, 1, 1], "x1,x2,x3,x4,f1,f2", True, "violation"),
    ],
)
def test_initial_evaluations_must_fit_the_problem(row, header, constrained, message):
    search = optimiser(initial=write_initial([row], [[]], header))
    with pytest.raises(InputError, match=message):
        search.check(Spheres(constrained=constrained), 10)


@pytest.mark.parametrize(
    ("surrogate", "message"), [("krigging", "Did you mean 'kriging'"), ("kriging", "set optimiser.archive")]
)
def test_bad_surrogates_are_refused_before_the_run(surrogate, message):
    with pytest.raises(InputError, match=message):
        optimiser(surrogate).check(Spheres(), 50_000)


@pytest.mark.parametrize("cap", [4, 7, 20])
def test_a_capped_archive_keeps_the_best_and_the_latest(cap):
    values = np.random.default_rng(cap).random((90, 2))
    values[2] = -1
    for size in range(cap + 1, 90):
        rows = capped_rows(values[:size], 2, cap).tolist()
        assert cap * 0.7 <= len(set(rows)) == len(rows) <= cap
        assert {2, size - 1} <= set(rows)
    *_, (_, search) = cycles(optimiser(archive=cap), Spheres(), 40)
    assert len(search.model.points) <= cap
