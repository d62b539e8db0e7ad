"""The prior of a Gaussian process, and the choice of its hyperparameters.

The covariance is a Matérn 5/2 kernel plus a random quadratic trend. Both see each input times its own weight.
`theta` holds logarithms: of the variances of the Matérn part, the linear terms, the squares and the products,
of the nugget, and then of the weights.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri
from scipy.optimize import fmin_l_bfgs_b

from paretune.core.arrays import Floats
from paretune.surrogates.gaussian.warps import Warps

PARTS, NUGGET, WEIGHTS = slice(4), 4, slice(5, None)
CONSTANT = 1.0  # the variance of the mean
JITTER = 1e-10  # of each variance
PART_MEANS, PART_DEVIATION = np.array([0.0, 0.0, -1.0, -2.0]), 3.0
SHARED_DEVIATION = 0.7


class Prior(NamedTuple):
    """Normal distributions of `theta`."""

    nugget_mean: float = -12.0
    nugget_deviation: float = 5.0
    weight_mean: float = -0.7
    weight_deviation: float = 1.0

    def means(self, inputs: int) -> Floats:
        return np.concatenate([PART_MEANS, [self.nugget_mean], np.full(inputs, self.weight_mean)])

    def negative_log(self, theta: Floats) -> tuple[float, Floats]:
        """With its gradient. The weights share a term, so that they can move together."""
        gaps = theta - self.means(inputs := len(theta[WEIGHTS]))
        shared = gaps[WEIGHTS].sum() / (inputs + (self.weight_deviation / SHARED_DEVIATION) ** 2)
        gradient = gaps / PART_DEVIATION**2
        gradient[NUGGET] = gaps[NUGGET] / self.nugget_deviation**2
        gradient[WEIGHTS] = (gaps[WEIGHTS] - shared) / self.weight_deviation**2
        return float(gaps @ gradient) / 2, gradient


EXACT, NOISY = Prior(), Prior(nugget_mean=-3.0, nugget_deviation=2.0)
# A yes or no says little, and loose weights would explain it by the wrong variable.
FLAG = Prior(nugget_mean=-6.0, nugget_deviation=2.0, weight_mean=0.0, weight_deviation=0.2)


def _matern(products: Floats, left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """From inner products and squared lengths: the kernel, and (1 + r) exp(-r), which its slope needs."""
    squares = -10 * products  # Working in place saves a third of the time.
    squares += 5 * right
    squares += 5 * left[:, None]
    linear = np.sqrt(np.abs(squares, out=squares))
    decay = np.exp(-linear)
    linear += 1
    linear *= decay
    squares *= decay
    squares *= 1 / 3
    squares += linear
    return squares, linear


def _curved(squares: Floats) -> Floats:
    """The squares' coefficients are correlated, so that a few points can show a bowl in many variables."""
    return squares + squares.sum(axis=1, keepdims=True)


def covariance(theta: Floats, left: Floats, right: Floats) -> Floats:
    """Between two sets of rows, without the nugget."""
    (smooth, linear, square, product), weights = np.exp(theta[PARTS]), np.exp(theta[WEIGHTS])
    left, right = left * weights, right * weights
    products, left, right = left @ right.T, left**2, right**2
    matern = _matern(products, left.sum(axis=1), right.sum(axis=1))[0]
    return (
        smooth * matern
        + products * (linear + product * products)
        + (square * _curved(left)) @ right.T
        + CONSTANT
    )


def variance(theta: Floats, inputs: Floats) -> Floats:
    """The diagonal of `covariance`."""
    (smooth, linear, square, product), squares = np.exp(theta[PARTS]), (inputs * np.exp(theta[WEIGHTS])) ** 2
    lengths = squares.sum(axis=1)
    return (
        smooth
        + lengths * (linear + product * lengths)
        + square * (_curved(squares) * squares).sum(axis=1)
        + CONSTANT
    )


def inverse_factor(matrix: Floats, noise: Floats | float) -> Floats:
    """The inverse of the lower Cholesky factor of the matrix with noise on its diagonal."""
    jitter, failed = JITTER, True
    while failed and jitter < 1e3:
        padded = matrix.copy()
        padded.flat[:: len(matrix) + 1] += noise + jitter * matrix.diagonal()
        factor, failed = dpotrf(padded.T, lower=True, overwrite_a=True)
        jitter *= 100
    return dtrtri(factor, lower=True, overwrite_c=True)[0]


def warp_losses(whitened: Floats, warps: Warps) -> tuple[Floats, Floats]:
    """Each warp's part of the negative log likelihood, at the overall variance that is best for it."""
    scales = (whitened**2).mean(axis=0) + 1e-12
    return len(whitened) / 2 * np.log(scales) - warps.log_weights, scales


def negative_log_posterior(theta: Floats, inputs: Floats, warps: Warps, prior: Prior) -> tuple[float, Floats]:
    """Under the best warp, up to a constant, with its gradient."""
    variances = np.exp(theta)
    (smooth, linear, square, product), weighted = variances[PARTS], inputs * variances[WEIGHTS]
    products, squares = weighted @ weighted.T, weighted**2
    matern, falling = _matern(products, products.diagonal(), products.diagonal())
    curved = _curved(squares)
    parts = np.array([matern, products, curved @ squares.T, products**2]).reshape(4, -1)
    inverse = inverse_factor((variances[PARTS] @ parts + CONSTANT).reshape(products.shape), variances[NUGGET])
    losses, scales = warp_losses(whitened := inverse @ warps.warped, warps)
    best = losses.argmin()
    alpha = whitened[:, best] @ inverse
    # Twice the derivative by each entry of the covariance: Rasmussen and Williams, equation 5.9.
    slopes = inverse.T @ inverse - alpha[:, None] * (alpha / scales[best])
    radial = 5 / 3 * smooth * slopes * falling
    by_product = (radial + slopes * (linear + 2 * product * products)) @ weighted
    by_square = 2 * square * (slopes @ curved) - radial.sum(axis=1)[:, None]
    loss, gradient = prior.negative_log(theta)
    gradient[PARTS] += variances[PARTS] * (parts @ slopes.ravel()) / 2
    gradient[NUGGET] += variances[NUGGET] * slopes.trace() / 2
    gradient[WEIGHTS] += (weighted * by_product + squares * by_square).sum(axis=0)
    return loss + losses[best] - np.log(inverse.diagonal()).sum(), gradient


def most_probable(
    start: Floats, inputs: Floats, warps: Warps, prior: Prior, steps: int
) -> tuple[float, Floats]:
    """The negative log posterior and `theta`, after about so many steps of L-BFGS-B."""
    # The variances range wider than the weights, and the search is quicker in units that make them alike.
    units = np.concatenate([np.full(5, 3.0), np.ones(inputs.shape[1])])
    bounds = np.array([(-16, 8)] * 4 + [(-20, 3)] + [(-6, 4)] * inputs.shape[1]) / units[:, None]

    def scaled(point: Floats) -> tuple[float, Floats]:
        loss, gradient = negative_log_posterior(point * units, inputs, warps, prior)
        return loss / len(inputs), gradient * units / len(inputs)

    point, loss, _ = fmin_l_bfgs_b(scaled, start / units, bounds=bounds, maxfun=steps, factr=1e12, maxls=5)
    return loss * len(inputs), point * units
