import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import multivariate_normal, norm
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern

from paretune.core.variables import Variables
from paretune.surrogates.gaussian import warps
from paretune.surrogates.gaussian.covariance import EXACT, NOISY, covariance, negative_log_posterior, variance
from paretune.surrogates.gaussian.inputs import Encoding
from paretune.surrogates.gaussian.output import Output, choose_hyperparameters
from paretune.surrogates.gaussian.posterior import Posterior, censored_rows
from paretune.surrogates.gaussian.warps import Warps

RNG = np.random.default_rng(0)
POINTS, QUERIES = RNG.random((25, 3)), RNG.random((200, 3))
VALUES = np.sin(4 * POINTS[:, 0]) + POINTS[:, 1] * POINTS[:, 2]
THETA = np.array([0.3, -1, -0.5, -2, -6, 0.4, -0.2, 0.1])
NONE = np.zeros(25, bool)


def fitted(values, lower=1, upper=10):
    encodings = [Encoding(Variables.box(lower, upper, 3), logarithmic) for logarithmic in (False, True)]
    return Output(choose_hyperparameters(encodings, POINTS, values, False), POINTS, values, False, 0)


def test_without_its_trend_it_is_the_process_of_scikit_learn():
    theta = np.concatenate([[0.3, -40, -40, -40], THETA[4:]])
    ours = Posterior(theta, POINTS, VALUES, NONE)
    kernel = ours.scale * (np.exp(0.3) * Matern(np.exp(-theta[5:]), nu=2.5) + 1)
    theirs = GaussianProcessRegressor(kernel, alpha=ours.noise**2, optimizer=None)
    expected = theirs.fit(POINTS, ours.warp.forward(VALUES)).predict(QUERIES, return_std=True)
    np.testing.assert_allclose(ours.predict(QUERIES), expected, atol=1e-6)


def test_the_variance_is_the_diagonal_of_the_covariance():
    np.testing.assert_allclose(variance(THETA, POINTS), covariance(THETA, POINTS, POINTS).diagonal())


@pytest.mark.parametrize("prior", [EXACT, NOISY])
def test_the_gradient_agrees_with_differences(prior):
    arguments = POINTS, Warps(np.exp(2 * VALUES)), prior
    expected = approx_fprime(THETA, lambda theta: negative_log_posterior(theta, *arguments)[0], 1e-6)
    np.testing.assert_allclose(negative_log_posterior(THETA, *arguments)[1], expected, atol=1e-3)


def test_the_loss_follows_the_density_of_the_warped_values(monkeypatch):
    monkeypatch.setattr(warps, "SHIFTS", np.empty(0))  # That leaves two warps, of equal prior.

    def gap(values):
        values = np.maximum(
            values, np.sort(values)[1] * (1 - 1e-6)
        )  # The least value gets the next one's slope.
        posterior = Posterior(THETA, POINTS, values, NONE)
        matrix = posterior.scale * covariance(THETA, POINTS, POINTS) + posterior.noise**2 * np.eye(25)
        density = multivariate_normal(cov=matrix).logpdf(posterior.warp.forward(values))
        slopes = (posterior.warp.forward(values * (1 + 1e-6)) - posterior.warp.forward(values)) / (
            1e-6 * values
        )
        return negative_log_posterior(THETA, POINTS, Warps(values), EXACT)[0] + density + np.log(slopes).sum()

    assert gap(np.exp(5 * POINTS[:, 0])) == pytest.approx(gap(7 + POINTS.sum(axis=1)), abs=0.01)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_product_of_powers_is_learned_over_orders_of_magnitude(sign):
    def stress(points):
        return sign * ((1 + 9 * points) ** [-3, 2, 0.5]).prod(axis=1)

    np.testing.assert_allclose(fitted(stress(POINTS)).median(QUERIES), stress(QUERIES), rtol=0.01)


def test_a_kink_at_zero_is_found():
    def excess(points):
        return np.maximum(points @ [1, 1, -1] - 0.5, 0)

    found = fitted(excess(POINTS), lower=-1).median(QUERIES)
    assert np.abs(found - excess(QUERIES)).max() < 0.02
    assert not censored_rows(np.array([0, 1, 2, 3.0])).any()  # One zero may be chance.
    assert not censored_rows(np.array([0, 0, -1, 1, 2, 3.0])).any()


def test_censored_values_act_as_in_rejection_sampling():
    points, values = np.linspace(-1, 1, 6)[:, None], np.array([0, 0, 0.3, 0.9, 0.4, 1.2])
    theta = EXACT.means(1) + np.array([0, 0, 0, 0, 0, 1.5])
    ours, plain = Posterior(theta, points, values, values == 0), covariance(theta, points, points)
    weights = np.linalg.solve(plain[2:, 2:], plain[2:, :2]).T
    mean, spread = weights @ ours.warp.forward(values[2:]), plain[:2, :2] - weights @ plain[2:, :2]
    draws = np.random.default_rng(1).multivariate_normal(mean, ours.scale * spread, 200_000)
    kept = draws[(draws <= ours.warp.forward(0.0)).all(axis=1)]
    np.testing.assert_allclose(ours.predict(points[:2]), [kept.mean(axis=0), kept.std(axis=0)], rtol=0.08)


def test_believing_is_conditioning_on_the_prediction():
    posterior = Posterior(THETA, POINTS, VALUES, NONE)
    before = posterior.predict(QUERIES)[0]
    posterior.believe(QUERIES[0])
    known = np.vstack([POINTS, QUERIES[0]])
    matrix, cross = (
        covariance(THETA, known, known) + np.exp(THETA[4]) * np.eye(26),
        covariance(THETA, known, QUERIES),
    )
    left = variance(THETA, QUERIES) - (cross * np.linalg.solve(matrix, cross)).sum(axis=0)
    np.testing.assert_allclose(
        posterior.predict(QUERIES), [before, np.sqrt(posterior.scale * left)], atol=1e-5
    )


def test_its_doubt_is_about_as_large_as_its_errors():
    truth = np.sin(4 * QUERIES[:, 0]) + QUERIES[:, 1] * QUERIES[:, 2]
    low, high = fitted(VALUES).quantiles(QUERIES, norm.ppf([0.05, 0.95]))
    assert ((low < truth) & (truth < high)).mean() > 0.7
    assert np.median(high - low) < 0.1 * np.ptp(truth)
