"""Rising maps of an output, under one of which it may be smoother and more nearly Gaussian."""

from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Floats

SHIFTS = 10.0 ** np.arange(-5, 0.6, 0.25)  # of a logarithm's pole from the values, in units of their range
WIDTHS = 10.0 ** np.arange(-5, 0, 0.5)  # of the linear part of a map that is logarithmic on both sides of 0
SHIFT_PENALTY = 2.0  # in log likelihood, since one of so many shifts always fits a little better


class Warp(NamedTuple):
    """asinh((y - centre) / width), standardised. It is linear within the width, and logarithmic beyond."""

    centre: float
    width: float
    mean: float
    deviation: float

    def forward(self, values: Floats | float) -> Floats:
        return (np.arcsinh((values - self.centre) / self.width) - self.mean) / self.deviation

    def inverse(self, warped: Floats) -> Floats:
        return self.centre + self.width * np.sinh((self.mean + self.deviation * warped).clip(-100, 100))


class Warps:
    """The candidates for some values: none, the logarithm, shifted logarithms, and two-sided ones.

    Attributes:
        warped: The values under each, a column each.
        log_weights: The logarithm of each one's Jacobian and prior.
    """

    def __init__(self, values: Floats, lowest: float = np.inf) -> None:
        low, high = min(values.min(), lowest), values.max()
        span = high - low or 1.0
        candidates = [(low, 1e4 * span, 0.0)]
        if low > 0 or high < 0:
            candidates.append((0.0, 1e-6 * np.abs(values).min(), 0.0))
        else:
            candidates += [(0.0, width, SHIFT_PENALTY) for width in span * WIDTHS]
        for shift in span * SHIFTS:
            candidates += [(pole, 1e-6 * shift, SHIFT_PENALTY) for pole in (low - shift, high + shift)]
        centres, widths, penalties = np.transpose(candidates)
        gaps = values[:, None] - centres
        warped = np.arcsinh(gaps / widths)
        means, deviations = warped.mean(axis=0), warped.std(axis=0)
        deviations[deviations < 1e-14] = 1e-4
        self._fields = np.column_stack([centres, widths, means, deviations])
        self.warped = (warped - means) / deviations
        # A pole beside one value would raise the likelihood without end, so it gets the next one's slope.
        reaches = np.hypot(gaps, widths)
        nearest = reaches.min(axis=0)
        next_nearest = np.where(reaches > nearest, reaches, reaches.max(axis=0)).min(axis=0)
        self.log_weights = -np.log(np.maximum(reaches, next_nearest) * deviations).sum(axis=0) - penalties

    def __getitem__(self, column: int) -> Warp:
        return Warp(*self._fields[column])
