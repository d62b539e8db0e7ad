"""One rating period of Glicko-2. The steps are those of Glickman's "Example of the Glicko-2 system"."""

from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Floats

SCALE = 173.7178
TAU = 0.5
_TOLERANCE = 1e-6


class Ratings(NamedTuple):
    rating: Floats
    deviation: Floats
    volatility: Floats

    @classmethod
    def of_newcomers(cls, shape: tuple[int, ...]) -> "Ratings":
        return cls(np.full(shape, 1500.0), np.full(shape, 350.0), np.full(shape, 0.06))


def _new_volatility(volatility: Floats, phi: Floats, v: Floats, delta: Floats) -> Floats:
    """Step 5, by Newton's method on the same equation."""
    a = np.log(volatility**2)
    x = a.copy()
    for _ in range(50):
        total = phi**2 + v + np.exp(x)
        pull = np.exp(x) * (delta**2 - total) / (2 * total**2)
        slope = pull * (1 - 2 * np.exp(x) / total) - np.exp(2 * x) / (2 * total**2) - 1 / TAU**2
        step = (pull - (x - a) / TAU**2) / slope
        x -= step
        if np.abs(step).max() < _TOLERANCE:
            break
    return np.exp(x / 2)


def rate(before: Ratings, games: Floats, scores: Floats) -> Ratings:
    """`games[..., i, j]` is how often i met j, and `scores[..., i, j]` is i's mean score in those games."""
    mu, phi = (before.rating - 1500) / SCALE, before.deviation / SCALE  # step 2
    g = 1 / np.sqrt(1 + 3 * phi[..., None, :] ** 2 / np.pi**2)
    expected = 1 / (1 + np.exp(-g * (mu[..., :, None] - mu[..., None, :])))
    v = 1 / np.maximum((games * g**2 * expected * (1 - expected)).sum(axis=-1), 1e-12)  # step 3
    surplus = (games * g * (scores - expected)).sum(axis=-1)
    volatility = _new_volatility(before.volatility, phi, v, v * surplus)  # steps 4 and 5
    new_phi = 1 / np.sqrt(1 / (phi**2 + volatility**2) + 1 / v)  # steps 6 and 7
    return Ratings(1500 + SCALE * (mu + new_phi**2 * surplus), SCALE * new_phi, volatility)  # step 8
