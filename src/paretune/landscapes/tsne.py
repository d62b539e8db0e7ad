"""Dynamic t-SNE (Rauber, Falcão and Telea 2016), with exact gradients. With one frame it is plain t-SNE.

It minimises Σ_t KL(P_t‖Q_t) + λ/(2N) Σ_t Σ_i ‖y_i^t − y_i^(t+1)‖². A point need not be in every frame.
"""

from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import kernel

_BISECTIONS = 40
_EARLY_EPOCHS, _EXAGGERATION = 250, 12.0


class Frames(NamedTuple):
    """What the cost depends on. Positions are 2 × rows, where a row is one point in one frame."""

    members: list[Array]  # per frame: its rows
    affinities: list[Floats]  # per frame: P
    earlier: Array  # rows whose point is in a later frame too
    later: Array  # and that point's next row
    stiffness: float  # λ/N


def affinities(features: Floats, perplexity: float) -> Floats:
    """The symmetric P, with each point's bandwidth found by bisection."""
    from scipy.spatial.distance import cdist

    count = len(features)
    gaps = cdist(features, features, "sqeuclidean")
    np.fill_diagonal(gaps, np.nan)
    gaps = np.nan_to_num(gaps - np.nanmin(gaps, axis=1, keepdims=True))
    gaps /= gaps.mean() or 1
    log_precision, stride = np.zeros((count, 1)), 16.0
    for _ in range(_BISECTIONS):
        exponents = np.maximum(gaps * -np.exp(log_precision), -200)  # Subnormal numbers are slow.
        weights = np.exp(exponents)
        np.fill_diagonal(weights, 0)
        totals = weights.sum(axis=1)
        entropy = np.log(totals) - np.einsum("ij,ij->i", weights, exponents) / totals
        log_precision += np.where(entropy > np.log(perplexity), stride, -stride)[:, None]
        stride /= 2
    conditional = weights / totals[:, None]
    return (conditional + conditional.T) / (2 * count)


def frames_of(features: Floats, frame: Array, point: Array, perplexity: float, penalty: float) -> Frames:
    """`frame` and `point` number each row. In a small frame, the perplexity is a third of the others."""
    members = [np.flatnonzero(frame == number) for number in np.unique(frame)]
    order = np.lexsort((frame, point))
    linked = point[order[:-1]] == point[order[1:]]
    return Frames(
        members,
        [affinities(features[rows], min(perplexity, (len(rows) - 1) / 3)) for rows in members],
        order[:-1][linked],
        order[1:][linked],
        penalty / len(np.unique(point)),
    )


@kernel(allocates=False, fastmath={"reassoc", "contract", "nsz"})
def _forces(affinities: Floats, x: Floats, y: Floats, forces: Floats) -> float:
    """Fill in each point's pull and push in x and y, and return the sum that turns closeness into Q."""
    total = 0.0
    for one in range(len(x)):
        pull_x = pull_y = push_x = push_y = 0.0
        for other in range(len(x)):
            across, up = x[one] - x[other], y[one] - y[other]
            closeness = 1.0 / (1.0 + across * across + up * up)
            pull, push = affinities[one, other] * closeness, closeness * closeness
            pull_x, pull_y = pull_x + pull * across, pull_y + pull * up
            push_x, push_y = push_x + push * across, push_y + push * up
            total += closeness
        forces[0, one], forces[1, one], forces[2, one], forces[3, one] = pull_x, pull_y, push_x, push_y
    return total - len(x)


def gradient(frames: Frames, positions: Floats, exaggeration: float = 1.0) -> Floats:
    slope = np.empty_like(positions)
    for rows, joint in zip(frames.members, frames.affinities, strict=True):
        forces = np.empty((4, len(rows)))
        total = _forces(joint, positions[0, rows], positions[1, rows], forces)
        slope[:, rows] = 4 * (exaggeration * forces[:2] - forces[2:] / total)
    tension = frames.stiffness * (positions[:, frames.earlier] - positions[:, frames.later])
    slope[:, frames.earlier] += tension
    slope[:, frames.later] -= tension
    return slope


def shared_start(features: Floats, point: Array, seed: int) -> Floats:
    """Each point starts, in every frame, near the first two principal components of its mean features."""
    means = np.zeros((point.max() + 1, max(2, features.shape[1])))
    np.add.at(means[:, : features.shape[1]], point, features / np.bincount(point)[point, None])
    left, lengths, _ = np.linalg.svd(means - means.mean(axis=0), full_matrices=False)
    start = left[:, :2] * lengths[:2]
    start = start / (start.std() or 1) + np.random.default_rng(seed).normal(0, 0.01, start.shape)
    return 1e-4 * start[point].T


def descend(frames: Frames, start: Floats, epochs: int) -> Floats:
    """Gradient descent with momentum, and a gain per coordinate that grows while its direction holds."""
    positions, velocity, gains = start.copy(), np.zeros_like(start), np.ones_like(start)
    rate = max(map(len, frames.members)) / _EXAGGERATION
    for epoch in range(epochs):
        early = epoch < min(_EARLY_EPOCHS, epochs // 4)
        slope = gradient(frames, positions, _EXAGGERATION if early else 1.0)
        gains = np.maximum(np.where(velocity * slope < 0, gains + 0.2, gains * 0.8), 0.01)
        velocity = (0.5 if early else 0.8) * velocity - rate * gains * slope
        positions += velocity
    return positions
