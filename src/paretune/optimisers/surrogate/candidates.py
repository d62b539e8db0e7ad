"""The search of the unit box for the point with the highest score."""

from collections.abc import Callable

import numpy as np

from paretune.core.arrays import Array, Floats

POOL, ROUNDS, CHILDREN, PARENTS = 512, 6, 128, 12
LAST_STEP = 0.05  # of the last round's mutations, against the first's
Box = tuple[Floats, Floats]


def _pick(rows: Floats, count: int, rng: np.random.Generator) -> Floats:
    return rows[rng.integers(len(rows), size=count)]


def _some_variables(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """For each row, from one variable to all of them."""
    draws = rng.random(shape)
    return draws <= np.maximum(shape[1] ** -rng.random((shape[0], 1)), draws.min(axis=1, keepdims=True))


def _mutated(points: Floats, box: Box, steps: tuple[float, float], rng: np.random.Generator) -> Floats:
    """Normal steps, whose size is log-uniform between these shares of the box."""
    sizes = np.exp(rng.uniform(np.log(steps[0]), np.log(steps[1]), (len(points), 1))) * (box[1] - box[0])
    return points + sizes * rng.normal(size=points.shape) * _some_variables(points.shape, rng)


def first_pool(elite: Floats, box: Box, rng: np.random.Generator) -> Floats:
    """Points anywhere, on the faces, near the elite, and on the lines through two of those."""
    count, (lower, upper) = POOL // 4, box
    anywhere = lower + rng.uniform(-0.4, 1.4, (count, len(lower))) * (upper - lower)
    starts, ends = _pick(elite, count, rng), _pick(elite, count, rng)
    between = starts + rng.uniform(-0.5, 1.5, (count, 1)) * (ends - starts)
    near = _mutated(_pick(elite, 2 * count, rng), box, (0.02, 1.0), rng)
    return np.vstack([anywhere, between, near]).clip(*box)


def by_falling_score(
    score: Callable[[Floats], Floats],
    snap: Callable[[Floats], Floats],
    pool: Floats,
    box: Box,
    rng: np.random.Generator,
) -> Floats:
    """The pool and the children of its best points, by falling score. `snap` makes points valid."""
    scores = score(points := pool)
    for shrinking in np.geomspace(1, LAST_STEP, ROUNDS + min(pool.shape[1] // 3, ROUNDS)):
        order = np.unique(-scores, return_index=True)[1][:PARENTS]
        half = CHILDREN // 2
        parents, others = points[order[(len(order) * rng.random(CHILDREN) ** 2).astype(int)]], points[order]
        differences = (_pick(others, half, rng) - _pick(others, half, rng)) * rng.random((half, 1))
        crossed = np.where(rng.random(differences.shape) < 0.5, parents[:half], _pick(others, half, rng))
        children = np.vstack(
            [
                np.where(rng.random((half, 1)) < 0.5, parents[:half] + differences, crossed),
                _mutated(parents[half:], box, (0.03 * shrinking, 0.6 * shrinking**0.5), rng),
            ]
        )
        children = snap(children.clip(*box))
        points, scores = np.vstack([points, children]), np.append(scores, score(children))
    return points[np.argsort(-scores, kind="stable")]
