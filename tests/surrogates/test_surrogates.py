"""The contract of every surrogate, and each one against its definition."""

import numpy as np
import pytest
from scipy.optimize import check_grad
from scipy.spatial.distance import cdist
from sklearn.ensemble import ExtraTreesRegressor

from paretune.core.errors import InputError, RunError
from paretune.installation.package import choices
from paretune.surrogates.kriging import deviance
from paretune.surrogates.nearest import Neighbours
from paretune.surrogates.regressor import Regressor
from paretune.surrogates.surrogate import Surrogate
from tests.surrogates import plain

SHAPES = ["spread", "converged", "converging", "two_clusters", "shared_coordinates"]


def fitted(name, points, values):
    surrogate = Regressor.of(ExtraTreesRegressor(3)) if name == "regressor" else Surrogate.create(name)
    model = surrogate.model(seed=1)
    model.fit(points, values)
    return model


def archive(shape, size, variables, objectives=2):
    """Points, their values, and queries among, beside and on them."""
    rng = np.random.default_rng([size, variables])
    total = size + 45
    points, noise = rng.random((total, variables)), rng.normal(size=(total, variables))
    if shape == "converged":
        points = 0.97 + 1e-6 * noise
    if shape == "converging":
        points = np.clip(0.9 + noise * np.geomspace(0.3, 1e-6, total)[:, None], 0, 1)
    if shape == "two_clusters":
        points = np.where(points[:, :1] < 0.5, 0.03, 0.98) + 1e-6 * noise
    if shape == "shared_coordinates":
        points[:, 1:] = np.where(noise[:, 1:] > 1.3, points[:, 1:], 0.8)
    known = points[:size]
    values = cdist(known, known[rng.integers(size, size=objectives)] + 1e-6, "sqeuclidean")
    values = values * np.geomspace(1, 1e7, objectives) + 1e3 * np.ptp(values, axis=0)
    beside = np.clip(known[rng.integers(size, size=20)] + 1e-7 * noise[:20], 0, 1)
    return known, values, np.vstack([points[size:], beside, known[:3], known[-3:]])


def error(found, expected, values):
    """Relative to the range of the values, so that an offset hides nothing; or to an extrapolation."""
    scale = np.maximum(np.ptp(values, axis=0), np.abs(expected - values.mean(axis=0)))
    return (np.abs(found - expected) / scale).max()


@pytest.mark.parametrize("name", [*choices("surrogate"), "regressor"])
class TestContract:
    @pytest.mark.parametrize(("size", "variables", "objectives"), [(2, 1, 2), (7, 20, 3), (45, 3, 5)])
    def test_predictions_are_finite_repeatable_and_leave_inputs_alone(
        self, name, size, variables, objectives
    ):
        inputs = archive("spread", size, variables, objectives)
        points, values, queries = copies = [array.copy() for array in inputs]
        first, second = (fitted(name, points, values).predict(queries) for _ in range(2))
        assert first.shape == (len(queries), objectives)
        assert np.isfinite(first).all()
        np.testing.assert_array_equal(first, second)
        assert all(map(np.array_equal, inputs, copies))

    @pytest.mark.parametrize("distinct", [1, 4])
    def test_duplicates_and_constants_are_ordinary(self, name, distinct):
        points, values, queries = archive("spread", distinct, 4)
        points[:, 1], values[:, 0] = 0.25, 7.0
        found = fitted(name, np.tile(points, (10, 1)), np.tile(values, (10, 1))).predict(queries)
        assert np.isfinite(found).all()
        np.testing.assert_allclose(found[:, 0], 7.0)

    def test_a_later_fit_replaces_an_earlier_one(self, name):
        points, values, queries = archive("spread", 40, 3)
        model = fitted(name, points, values)
        model.fit(points[5:], np.full((35, 2), -3.0))
        np.testing.assert_allclose(model.predict(queries), -3.0)


@pytest.mark.parametrize("name", ["knn", "idw", "idwr", "lr_knn"])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("sizes", [(5, 3, 2), (33, 20, 2), (130, 7, 3), (301, 40, 2), (3001, 20, 2)])
def test_agrees_with_plain_float64(name, shape, sizes):
    points, values, queries = archive(shape, *sizes)
    expected = getattr(plain, name)(points, values, queries)
    assert error(fitted(name, points, values).predict(queries), expected, values) < 1e-5


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("sizes", [(9, 6, 3), (120, 20, 2)])
def test_rbf_agrees_with_plain_float64(shape, sizes):
    points, values, queries = archive(shape, *sizes)
    values += np.ptp(values, axis=0) * np.abs(points[:, :1] - points[0, 0]) / np.ptp(points[:, 0])
    expected = plain.rbf(points, values, queries)
    assert error(fitted("rbf", points, values).predict(queries), expected, values) < 1e-5


@pytest.mark.parametrize("logarithm", [False, True])
def test_rbf_interpolates_the_best_and_the_latest_of_a_large_archive(logarithm):
    points, values = np.random.default_rng(0).random((2, 500, 6))
    values = values[:, :2].copy()
    values[7] = -1
    model, rows = fitted({"kind": "rbf", "logarithm": logarithm}, points, values), [7, *range(460, 500)]
    np.testing.assert_allclose(model.predict(points[rows]), values[rows], atol=1e-3)
    assert np.abs(model.predict(points[100:200]) - values[100:200]).mean() > 0.1


def test_worked_example():
    points, values, query = np.array([[0.0], [1], [3]]) / 4, np.array([[0.0], [1], [9]]), np.array([[0.5]])
    assert fitted("idw", points, values).predict(query) == pytest.approx(4)
    assert fitted("idwr", points, values).predict(query) == pytest.approx(10)


def test_idwr_is_idw_at_equal_distances():
    model = fitted("idwr", np.array([[0.25], [0.75]]), np.array([[1.0], [3]]))
    assert model.predict(np.array([[0.5]])) == pytest.approx(2)


@pytest.mark.parametrize("seed", range(40))
def test_neighbours_are_exact_and_ties_go_to_the_earlier_row(seed):
    rng = np.random.default_rng(seed)
    size, variables, count = (int(rng.integers(1, most)) for most in (700, 50, 40))
    step = [1, 2**-2, 2**-13, 2**-20][seed % 4]  # from corners of the box to far below the grid's step
    points, queries = (np.minimum(rng.integers(4, size=(rows, variables)) * step, 1.0) for rows in (size, 21))
    expected = np.argsort(cdist(queries, points, "sqeuclidean"), kind="stable")[:, :count]
    np.testing.assert_array_equal(np.sort(Neighbours(points, count).of(queries)), np.sort(expected))


@pytest.mark.parametrize("shape", ["converged", "converging", "two_clusters", "shared_coordinates"])
@pytest.mark.parametrize(("variables", "count"), [(1, 5), (2, 1), (20, 32)])
def test_neighbours_stay_exact_as_queries_stray_from_the_search(shape, variables, count):
    points, _, queries = archive(shape, 900, variables)
    queries = np.vstack([queries, np.zeros(variables), np.ones(variables)])
    neighbours = Neighbours(points, count)
    for query in queries[cdist(queries, points[-1:])[:, 0].argsort(), None]:
        (distances,), (found,) = cdist(query, points), neighbours.of(query)
        np.testing.assert_allclose(np.sort(distances[found]), np.sort(distances)[:count], rtol=1e-12)


def test_no_structure_draws_whole_rows_evenly():
    values = np.array([[0.0, 10], [1, 11], [2, 12]])
    drawn = fitted("no_structure", np.eye(3), values).predict(np.zeros((3000, 3)))
    np.testing.assert_array_equal(drawn[:, 1], drawn[:, 0] + 10)
    np.testing.assert_allclose(np.bincount(drawn[:, 0].astype(int)), 1000, atol=90)


@pytest.mark.parametrize("shape", SHAPES)
def test_updated_kriging_agrees_with_a_plain_solve(shape):
    points, values, queries = archive(shape, 100, 6)
    model = fitted("kriging", points[:80], values[:80])
    processes = list(model.processes)
    for size in (81, 90, 100):
        model.fit(points[:size], values[:size])
    assert model.processes == processes  # updated, not refitted
    inputs, asked = (
        (rows - points[:80].mean(axis=0)) / points[:80].std(axis=0) for rows in (points, queries)
    )
    mean, deviation = values[:80].mean(axis=0), values[:80].std(axis=0)
    columns = zip(((values - mean) / deviation).T, processes, strict=True)
    expected = [plain.kriging(inputs, targets, asked, process.theta, 1e-8) for targets, process in columns]
    assert error(model.predict(queries), mean + deviation * np.transpose(expected), values) < 1e-5


def test_kriging_learns_which_variable_matters():
    points, queries = np.random.default_rng(0).random((2, 60, 5))
    model = fitted("kriging", points, np.sin(9 * points[:, :1]))
    assert model.processes[0].theta[0] > 100 * model.processes[0].theta[1:].max()
    np.testing.assert_allclose(model.predict(queries), np.sin(9 * queries[:, :1]), atol=0.02)


def test_the_likelihoods_gradient_matches_differences():
    points = np.random.default_rng(0).normal(size=(30, 3))
    data = points, np.sin(points).sum(axis=1), 1e-8
    parts = (lambda at, part=part: deviance(at, *data)[part] for part in (0, 1))
    assert check_grad(*parts, np.log([0.5, 1, 2])) < 1e-3


def test_a_regressor_by_name_fits_each_objective():
    points, _, queries = archive("spread", 20, 3)
    model = Regressor.of("sklearn.linear_model:LinearRegression").model(seed=0)
    model.fit(points, points[:, :2] * [2, -5])
    np.testing.assert_allclose(model.predict(queries), queries[:, :2] * [2, -5], atol=1e-9)


@pytest.mark.parametrize("reference", ["math:pi", "sklearn.pipeline:Pipeline", "nowhere:model", 3])
def test_what_is_no_regressor_is_refused(reference):
    with pytest.raises(InputError, match=r"regressor|Cannot load"):
        Regressor.of(reference)


def test_a_regressor_that_predicts_nan_fails_the_run():
    class Broken:
        def fit(self, points, values):
            return self

        def predict(self, points):
            return np.full(len(points), np.nan)

    model = Regressor.of(Broken).model(seed=0)
    model.fit(np.eye(2), np.eye(2))
    with pytest.raises(RunError, match="Broken must predict a finite number"):
        model.predict(np.eye(2))
