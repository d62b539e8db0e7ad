"""An even sample of a front that has too many points."""

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.front import Front

MAX_REFERENCE_POINTS = 1000


def thinned_rows(points: Floats, count: int = MAX_REFERENCE_POINTS) -> Array:
    """The rows to keep: the extremes of each objective, and then always the farthest from those chosen."""
    if len(points) <= count:
        return np.arange(len(points))
    extremes = list(dict.fromkeys([*points.argmin(axis=0), *points.argmax(axis=0)]))
    ranges = np.ptp(points, axis=0)
    # Single precision hides the rounding of other units, which would otherwise settle ties.
    columns = np.array(((points - points.min(axis=0)) / np.where(ranges, ranges, 1)).T, np.float32, order="C")
    gaps, chosen = np.full(len(points), np.inf, np.float32), []
    for turn in range(count):
        chosen.append(extremes[turn] if turn < len(extremes) else gaps.argmax())
        np.minimum(gaps, ((columns - columns[:, chosen[-1], None]) ** 2).sum(axis=0), out=gaps)
    return np.unique(chosen)


def thinned_points(points: Floats, count: int | None) -> Floats:
    """At most `count` of a front's points, which are in the order that `Front.of` gives them."""
    return points if count is None else points[thinned_rows(points, count)]


def thinned_front(front: Front, count: int | None) -> Front:
    if count is None:
        return front
    rows = thinned_rows(front.objectives, count)
    return Front(*(part[rows] for part in front))
