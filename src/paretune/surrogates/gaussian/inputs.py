"""How a Gaussian process sees points of the unit box."""

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.variables import Variables

MOST_LEVELS = 50  # A category with more is seen as a number.
LEAST_OFFSET = 0.01  # keeps the logarithm of a range that starts at 0 finite


class Encoding:
    """A column for each level of a category, and one for each other variable.

    With `logarithmic`, positive variables are seen by their logarithms, which suits products of powers.
    """

    def __init__(self, variables: Variables, logarithmic: bool) -> None:
        lower, width = variables.search_lower, variables.search_upper - variables.search_lower
        is_category = (variables.types == "categorical") & (width > 2) & (width <= MOST_LEVELS)
        self._levels = {column: int(width[column]) for column in np.flatnonzero(is_category)}
        self._numbers = np.flatnonzero(~is_category)
        is_positive = (
            np.isin(variables.types, ["real", "integer"]) & ~variables.is_log & (lower >= 0) & (width > 0)
        )
        self.logged = np.flatnonzero(is_positive & logarithmic)
        offsets = lower[self.logged] / width[self.logged]
        self._offsets = np.where(offsets > 0, offsets, LEAST_OFFSET)

    def __call__(self, points: Floats) -> Floats:
        if len(self.logged):
            points = points.copy()
            points[:, self.logged] = np.log1p(points[:, self.logged].clip(0) / self._offsets) / np.log1p(
                1 / self._offsets
            )
        if not self._levels:
            return points
        levels = [
            np.eye(count)[(points[:, at] * count).astype(int)] * 0.5 for at, count in self._levels.items()
        ]
        return np.hstack([points[:, self._numbers], *levels])


class Inputs:
    """An encoding, centred on some points and scaled so that they lie at a distance of about 1."""

    def __init__(self, encoding: Encoding, points: Floats) -> None:
        self._encoding, encoded = encoding, encoding(points)
        self._centre, self._radius = encoded.mean(axis=0), max(np.sqrt(encoded.var(axis=0).sum()), 1e-9)
        self.known = (encoded - self._centre) / self._radius

    def __call__(self, points: Floats) -> Floats:
        return (self._encoding(points) - self._centre) / self._radius
