"""The distances that settle every doubt: float64, by direct subtraction."""

import math

import numpy as np

from paretune.core.arrays import Floats
from paretune.kernels.compiled import kernel, step


@step
def squared_distance(first: Floats, second: Floats) -> float:
    a = b = c = d = 0.0  # Four sums keep the adders busy, and their order is the same on every machine.
    whole = len(first) // 4
    for block in range(whole):
        a += (first[4 * block] - second[4 * block]) ** 2
        b += (first[4 * block + 1] - second[4 * block + 1]) ** 2
        c += (first[4 * block + 2] - second[4 * block + 2]) ** 2
        d += (first[4 * block + 3] - second[4 * block + 3]) ** 2
    for variable in range(4 * whole, len(first)):
        a += (first[variable] - second[variable]) ** 2
    return (a + c) + (b + d)


@kernel(allocates=False)
def _measure(points: Floats, centre: Floats, distances: Floats) -> None:
    for row in range(len(points)):
        distances[row] = math.sqrt(squared_distance(points[row], centre))


def distances_to(centre: Floats, points: Floats) -> Floats:
    distances = np.empty(len(points))
    _measure(points, centre, distances)
    return distances


@kernel(allocates=False)
def farthest_from(centre: Floats, points: Floats) -> float:
    longest = 0.0
    for point in points:
        longest = max(longest, squared_distance(point, centre))
    return math.sqrt(longest)


def centre_of_search(points: Floats) -> Floats:
    """The search is near its latest points."""
    return np.sort(points[-31:], axis=0)[min(len(points), 31) // 2]
