"""One output's Gaussian process, given its values."""

import numpy as np
from scipy.special import erfcx

from paretune.core.arrays import Array, Floats
from paretune.surrogates.gaussian.covariance import NUGGET, covariance, inverse_factor, variance, warp_losses
from paretune.surrogates.gaussian.warps import Warps

FEWEST_AT_KINK, FEWEST_ABOVE_KINK = 2, 3
PROPAGATION_ROUNDS, DAMPING = 10, 0.6


def censored_rows(values: Floats) -> Array:
    """Where an output rests at 0 and is positive elsewhere, it is taken for max(0, something smooth)."""
    zeros = values == 0
    rests = values.min() == 0 and zeros.sum() >= FEWEST_AT_KINK
    return zeros & (rests and len(np.unique(values[~zeros])) >= FEWEST_ABOVE_KINK)


def warps_of(values: Floats, censored: Array) -> Warps:
    return Warps(values[~censored], values.min())


class Posterior:
    """Predicts the warped output.

    Args:
        theta: The hyperparameters.
        inputs: A row for each value.
        values: The output.
        censored: Which values are only known to be 0 or less.
    """

    def __init__(self, theta: Floats, inputs: Floats, values: Floats, censored: Array) -> None:
        self.theta, self.inputs, self.floor = theta, inputs, 0.0 if censored.any() else -np.inf
        self._prior, self._nugget = covariance(theta, inputs, inputs), float(np.exp(theta[NUGGET]))
        warps = warps_of(values, censored)
        self._inverse = inverse_factor(self._prior[~censored][:, ~censored], self._nugget)
        losses, scales = warp_losses(self._inverse @ warps.warped, warps)
        self.warp, self.scale = warps[int(losses.argmin())], scales[losses.argmin()]
        targets, self._noise = self.warp.forward(values), np.full(len(values), self._nugget)
        if censored.any():
            self._propagate(targets, np.flatnonzero(censored))
        self._whitened = self._inverse @ targets

    @property
    def noise(self) -> float:
        """The standard deviation of a warped value about the process."""
        return float(np.sqrt(self.scale * self._nugget))

    def _propagate(self, targets: Floats, rows: Array) -> None:
        """Expectation propagation: noisy stand-ins for the censored values, that act as the bound would."""
        bound = targets[rows[0]]
        self._noise[rows] = self._prior.diagonal()[rows]
        for _ in range(PROPAGATION_ROUNDS):
            inverse = inverse_factor(self._prior, self._noise)
            noise, left_out = self._noise[rows], 1 / (inverse[:, rows] ** 2).sum(axis=0)
            mean = targets[rows] - (inverse @ targets) @ inverse[:, rows] * left_out
            spread = np.maximum(left_out - noise, 1e-6 * noise) + self._nugget
            z = ((bound - mean) / np.sqrt(self.scale * spread)).clip(-30, 5)
            hazard = np.sqrt(2 / np.pi) / erfcx(-z / np.sqrt(2))
            shrinkage = hazard * (z + hazard)
            precision = DAMPING / (spread * (1 / shrinkage - 1) + self._nugget)
            target = mean - np.sqrt(self.scale * spread) / (z + hazard)
            self._noise[rows] = 1 / (precision + (1 - DAMPING) / noise)
            targets[rows] = (precision * target + (1 - DAMPING) * targets[rows] / noise) * self._noise[rows]
        self._inverse = inverse_factor(self._prior, self._noise)

    def predict(self, inputs: Floats) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of the warped output, without its noise."""
        projected = covariance(self.theta, inputs, self.inputs) @ self._inverse.T
        left = variance(self.theta, inputs) - np.einsum("ij,ij->i", projected, projected)
        return projected @ self._whitened, np.sqrt(self.scale * np.maximum(left, 1e-14))

    def values_at(self, warped: Floats) -> Floats:
        return np.maximum(self.warp.inverse(warped), self.floor)

    def believe(self, point: Floats) -> None:
        """Take the prediction at one row for a value. That leaves the mean, and lessens the doubt nearby."""
        row = self._inverse @ covariance(self.theta, point[None], self.inputs)[0]
        prior = variance(self.theta, point[None])[0]
        pivot = np.sqrt(max(prior - row @ row, 0) + self._nugget + 1e-9 * prior)
        self._inverse = np.block(
            [[self._inverse, np.zeros((len(row), 1))], [-row @ self._inverse / pivot, 1 / pivot]]
        )
        self.inputs, self._whitened = np.vstack([self.inputs, point]), np.append(self._whitened, 0)
