"""Evenly spread weight vectors."""

from functools import lru_cache

import numpy as np

from paretune.core.arrays import Floats


@lru_cache(maxsize=64)
def even_weights(count: int, objectives: int) -> Floats:
    """`count` rows that each sum to 1, spread over the simplex. Do not change the result."""
    if objectives == 2:
        share = np.linspace(0, 1, count)
        return np.column_stack([share, 1 - share])
    from pymoo.util.ref_dirs.das_dennis import DasDennis

    partitions = 1
    while DasDennis(partitions, objectives).number_of_points() < count:
        partitions += 1
    lattice = DasDennis(partitions, objectives).next()
    # A lattice has only certain sizes. Thin the next larger one, farthest point first, from the corners.
    chosen = list(np.flatnonzero(lattice.max(axis=1) == 1)[:count])
    gap = np.linalg.norm(lattice[:, None] - lattice[chosen], axis=2).min(axis=1)
    while len(chosen) < count:
        chosen.append(gap.round(12).argmax())
        gap = np.minimum(gap, np.linalg.norm(lattice - lattice[chosen[-1]], axis=1))
    return lattice[sorted(chosen)]
