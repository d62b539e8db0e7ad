"""Which of a cycle's points are worth a true evaluation. Each rule yields rows, the most wanted first."""

from collections.abc import Iterator

import numpy as np

from paretune.core.arrays import Array, Floats

RAYS = 256
MOST_CANDIDATES = 512
BEYOND_FRONT = 0.1  # where the reference point lies, in units of the scaled objectives


def better_half(rank: Array, rng: np.random.Generator) -> Iterator[int]:
    """The better half in random order, and then the rest."""
    standing = rank + 1e-6 * rng.random(len(rank))  # The noise settles ties at the median rank.
    half = (len(rank) + 1) // 2
    better = standing <= np.partition(standing, half - 1)[half - 1]
    for part in (better, ~better):
        yield from rng.permutation(np.flatnonzero(part))


def _volumes(values: Floats, reference: Floats, rays: Floats) -> Floats:
    """For each point and each ray from the reference, the dominated length to the power of the dimension."""
    gaps = np.maximum(reference - values, 0)
    lengths = np.full((len(values), rays.shape[1]), np.inf)
    for gap, ray in zip(gaps.T, rays, strict=True):
        np.minimum(lengths, np.outer(gap, 1 / ray), out=lengths)
    return lengths ** len(reference)


def by_hypervolume_improvement(
    predicted: Floats, rank: Array, front: Floats, promised: Floats, rng: np.random.Generator
) -> Iterator[int]:
    """Points by the hypervolume that they would add to the front and to each other, while they add any.

    `promised` has the predictions of points that are still being evaluated.
    Random rays estimate it for any number of objectives: it is proportional to their mean greatest volume.
    """
    rays = np.abs(rng.normal(size=(front.shape[1], RAYS))) + 1e-12
    rays /= np.linalg.norm(rays, axis=0)
    rows, reference = np.flatnonzero(rank == rank.min())[-MOST_CANDIDATES:], front.max(axis=0) + BEYOND_FRONT
    volumes, covered = (
        _volumes(predicted[rows], reference, rays),
        _volumes(np.vstack([front, promised]), reference, rays).max(axis=0),
    )
    while (improvements := np.maximum(volumes - covered, 0).sum(axis=1)).max() > 0:
        yield rows[improvements.argmax()]
        covered = np.maximum(covered, volumes[improvements.argmax()])
