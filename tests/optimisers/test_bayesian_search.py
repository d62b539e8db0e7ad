import moocore
import numpy as np
import pytest

import paretune
from paretune import AskTell, InputError
from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.core.variables import Variables
from paretune.optimisers.optimiser import Optimiser
from paretune.optimisers.surrogate import improvement
from paretune.optimisers.surrogate.improvement import SCORES, WEIGHTS, Undominated


class Recorded(Problem):
    def __init__(self, function, variables, objectives=2, **keys):
        super().__init__("recorded", variables, objectives, **keys)
        self.function, self.batches = function, []

    def values(self, X):
        self.batches.append(X.copy())
        values = np.column_stack(self.function(*X.T))
        return Evaluation.of(X, values[:, : self.objectives], values[:, self.objectives :])

    def search(self, evaluations, seed=1, **settings):
        self.front = Optimiser.create({"kind": "surrogate_rvea", **settings}).run(self, evaluations, seed)
        return np.vstack(self.batches)


def beam(units=(1, 1, 1, 1)):
    """Area against deflection. The front runs along both constraints."""

    def function(width, height):
        values = width * height, 100 / (width * height**3), height - 4 * width, 6 / (width * height**2) - 1
        return [unit * value for unit, value in zip(units, values, strict=True)]

    return Recorded(function, Variables.box(0.2, [3, 6]), ["area", "deflection"], constraints=2)


def arc(a, b):
    return a + (b - 0.3) ** 2, (1 - a) ** 2 + (b - 0.3) ** 2


def sphere_front(objectives, size, rng):
    directions = np.abs(rng.normal(size=(size, objectives)))
    return (directions / np.linalg.norm(directions, axis=1, keepdims=True)).round(1)  # with ties


def improvements(front, reference, points):
    before = moocore.hypervolume(front, ref=reference)
    return np.array([moocore.hypervolume(np.vstack([front, one]), ref=reference) - before for one in points])


def certain(points):
    return np.repeat(points.T[:, None], len(SCORES), axis=1)


@pytest.mark.parametrize("objectives", [2, 3, 4, 5])
def test_a_certain_improvement_is_that_of_moocore(objectives):
    rng = np.random.default_rng(objectives)
    front, points = sphere_front(objectives, 30, rng), rng.uniform(-0.2, 1, (40, objectives))
    found = Undominated(front, np.full(objectives, 0.95)).expected_improvement(certain(points))
    np.testing.assert_allclose(found, improvements(front, 0.95, points), atol=1e-12)


def test_with_too_many_boxes_it_errs_on_the_low_side(monkeypatch):
    monkeypatch.setattr(improvement, "MOST_BOXES", 64)
    rng = np.random.default_rng(0)
    front, points = sphere_front(4, 60, rng), rng.uniform(0, 0.3, (20, 4))
    found = Undominated(front, np.full(4, 1.1)).expected_improvement(certain(points))
    exact = improvements(front, 1.1, points)
    assert (found < exact).all()
    assert np.corrcoef(found, exact)[0, 1] > 0.9


def test_an_expected_improvement_is_the_mean_over_draws():
    rng = np.random.default_rng(0)
    front, mean, deviation = sphere_front(3, 10, rng), np.array([0.5, 0.6, 0.4]), np.array([0.1, 0.3, 0.2])
    quantiles = (mean[:, None] + np.outer(deviation, SCORES))[:, :, None]
    drawn = improvements(front, 1.1, mean + deviation * rng.choice(SCORES, (4000, 3), p=WEIGHTS))
    found = Undominated(front, np.full(3, 1.1)).expected_improvement(quantiles)
    assert found[0] == pytest.approx(drawn.mean(), rel=0.06)


def test_units_change_nothing_and_the_front_follows_the_constraints():
    problem = beam()
    np.testing.assert_array_equal(problem.search(18), beam((3e-7, 1234.5, 1e9 / 7, 0.013)).search(18))
    width, height = problem.front.solutions.T
    assert len(width) >= 8
    assert np.median(height / np.minimum(4 * width, 6)) > 0.97


def test_ask_and_tell_proposes_what_a_run_does():
    problem = beam()
    points = problem.search(18, batch=2)
    AskTell("a.json", 0.2, [3, 6], constraints=2, seed=1, batch=2)
    for batch in problem.batches:
        np.testing.assert_array_equal(AskTell("a.json").ask(len(batch)), batch)
        AskTell("a.json").tell(batch, np.column_stack(problem.function(*batch.T)))
    assert len(points) == 18


@pytest.mark.parametrize(
    ("variables", "evaluations", "keys", "first"),
    [(2, 9, {}, 4), (20, 15, {}, 10), (20, 6, {}, 4), (2, 9, {"batch": 3}, 6), (2, 9, {"start": 8}, 8)],
)
def test_the_first_sample_suits_the_variables_the_budget_and_the_batch(variables, evaluations, keys, first):
    problem = Recorded(arc, Variables.box(0, 1, variables))
    search = Optimiser.create({"kind": "surrogate_rvea", **keys}).new_search(problem, evaluations, 1)
    assert len(search.ask(evaluations)) == first


def test_it_learns_where_the_truss_fails():
    def truss(a, b, c, d):
        values = 200 * (2 * a + 2**0.5 * b + c**0.5 + d), 0.02 * (1 / a + 2**0.5 / b - 2**0.5 / c + 1 / d)
        return np.where((b > 2.3) & (c < 2.1), np.nan, values)

    points = Recorded(truss, Variables.box([1, 1.414, 1.414, 1], 3)).search(60)
    assert np.isnan(truss(*points.T)[0]).mean() < 0.15


def test_a_small_mixed_space_is_exhausted_without_a_repeat():
    variables = {"teeth": [1, 3], "alloy": ["a", "b", "c"], "hollow": {"type": "binary"}}
    points = Recorded(lambda n, a, h: (n + a % 2, h - n), variables).search(30, batch=4)
    assert len(points) == len(np.unique(points, axis=0)) == 18


def test_it_finds_the_best_category_and_order_of_magnitude():
    def function(a, rate, alloy):
        loss = (np.log10(rate) + 4) ** 2 / 10 + np.array([1, 0.5, 0, 2])[alloy.astype(int)]
        return a + loss, 1 - a + loss

    rate = {"type": "real", "range": [1e-6, 1], "log": True}
    problem = Recorded(function, {"a": [0.0, 1.0], "rate": rate, "alloy": list("wxyz")})
    problem.search(26)
    assert np.median(problem.front.objectives.sum(axis=1)) < 1.05


def test_pending_points_spread_along_the_front():
    search = AskTell("a.json", 0, [1, 1], start=10)
    search.tell(points := search.ask(10), np.column_stack(arc(*points.T)))
    a, b = np.vstack([search.ask(4) for _ in range(8)]).T
    assert np.abs(b - 0.3).mean() < 0.03
    assert np.diff(np.sort([0, *a, 1])).max() < 0.12


def test_a_region_draws_the_search_in_either_direction():
    def gain(a, b):
        return arc(a, b)[0], -arc(a, b)[1]

    problem = Recorded(gain, Variables.box(0, [1, 1]), ["mass", "gain"], maximise="gain")
    mass, gained = gain(*problem.search(20, region={"mass": 0.5, "gain": -0.4})[10:].T)
    assert ((mass <= 0.5) & (gained >= -0.4)).mean() >= 0.8


def test_a_region_out_of_reach_draws_it_to_the_nearest_end():
    points = Recorded(arc, Variables.box(0, [1, 1])).search(14, region={"f1": -5})
    assert np.median(points[8:, 0]) < 0.1


def test_a_noisy_front_is_not_the_lucky_draws():
    rng = np.random.default_rng(0)
    points = rng.random((100, 2))
    true = np.column_stack(arc(*points.T))
    fronts = []
    for noisy in (False, True):
        search = AskTell(f"{noisy}.json", 0, [1, 1], noisy=noisy)
        search.tell(points, true + np.random.default_rng(1).normal(0, 0.1, true.shape))
        fronts.append(search.front())
    errors = [np.abs(front[["f1", "f2"]] - true[front.index]).mean(axis=None) for front in fronts]
    assert errors[1] < errors[0] / 3
    assert (fronts[1].x2 - 0.3).abs().mean() < (fronts[0].x2 - 0.3).abs().mean()


def test_a_noisy_run_leaves_out_a_poor_design_that_was_lucky():
    points = np.vstack([[0.5, 0.85], np.random.default_rng(0).random((80, 2))])
    values = np.column_stack(arc(*points.T)) + np.random.default_rng(1).normal(0, 0.1, points.shape)
    values[0] = 0.35, 0.2
    np.savetxt("made.csv", np.hstack([points, values]), delimiter=",", header="x1,x2,f1,f2", comments="")
    for noisy in (False, True):
        problem = Recorded(arc, Variables.box(0, [1, 1]), noisy=noisy)
        problem.search(1, initial="made.csv")
        assert ([0.5, 0.85] in problem.front.solutions.tolist()) != noisy


@pytest.mark.parametrize(
    "function",
    [
        lambda a, b: (0 * a, 0 * a + 5, 0 * a - 1),
        lambda a, b: (10 ** (200 * a), -(10 ** (-200 * b)), 0 * a),
        lambda a, b: (np.where(a > 0.6, 1e308, a), 1e9 + b - a, np.sign(b - 0.5)),
        lambda a, b: (a, b, 1.0 * (a + b < 1)),
    ],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_constants_penalties_and_flags_are_ordinary(function):
    problem = Recorded(function, Variables.box(0, [1, 1]), constraints=1)
    assert len(np.unique(problem.search(10), axis=0)) == 10
    assert len(problem.front.objectives)


def test_it_finds_a_small_feasible_island():
    problem = Recorded(
        lambda a, b: (a, b, (a - 0.8) ** 2 + (b - 0.7) ** 2 - 0.002), Variables.box(0, [1, 1]), constraints=1
    )
    problem.search(16)
    assert len(problem.front.objectives)


def test_landscape_observes_the_points_that_it_considered():
    keys = {"evaluations": 14, "checkpoints": 14, "runs": 1, "static": False, "workers": 1}
    study = paretune.landscape("bbob-biobj-1", "gaussian_process", problem_options={"dimension": 2}, **keys)
    correlations = study.features.set_index("landscape")["f_cor"]
    assert correlations["surrogate"] == pytest.approx(correlations["true"], abs=0.1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"region": {"aera": 1}}, "Did you mean 'area'"),
        ({"region": {"area": "small"}}, "region"),
        ({"region": {"area": 1}, "surrogate": "knn"}, "need surrogate=gaussian_process"),
        ({"infill": "expected_gain", "surrogate": "knn"}, "needs surrogate=gaussian_process"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        beam().search(5, **settings)


def test_a_penalty_in_one_objective_is_avoided_like_a_failure():
    problem = Recorded(
        lambda a, b: (a, np.where(a > 0.2, 1 - a**0.5 + 4 * (b - 0.3) ** 2, 1e10)), Variables.box(0, [1, 1])
    )
    assert (problem.search(24, batch=4)[:, 0] <= 0.2).sum() <= 8
