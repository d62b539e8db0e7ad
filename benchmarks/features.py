"""The 49 landscape features, against the plain NumPy and SciPy version that checks them."""

from functools import partial

import numpy as np

from benchmarks.harness import Row, cpu_seconds
from paretune.landscapes.features import compute_features
from tests.landscapes.plain_features import plain_features


def sample(count, variables, shrink=1.0):
    """Two spheres. With `shrink`, later points lie closer together, as those of a search do."""
    points = np.random.default_rng(0).uniform(-5, 5, (count, variables))
    points *= np.geomspace(1, shrink, count)[:, None]
    return points, np.column_stack(
        [np.square(points - centre).sum(axis=1) for centre in (1, np.arange(variables) % 2)]
    )


def measure():
    cases = {
        "200 points, 5 variables": sample(200, 5),
        "2000 points, 20 variables": sample(2000, 20),
        "2000 converging points, 20 variables": sample(2000, 20, shrink=0.01),
        "6000 points, 40 variables": sample(6000, 40),
    }
    for case, (points, values) in cases.items():
        times = cpu_seconds(
            partial(compute_features, points, values, False), partial(plain_features, points, values)
        )
        yield Row(case, *times, "NumPy and SciPy")
