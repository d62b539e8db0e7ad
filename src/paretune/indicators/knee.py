"""The knee of a front: the design to look at first."""

from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.indicators.outliers import without_absurd_points

LEAST_BULGE = 0.05


class Knee(NamedTuple):
    """Its row in the front. A front that does not bulge has no true knee, and gives its most balanced row."""

    row: int
    bulges: bool


def _are_ends(scaled: Floats) -> Array:
    """The points with the least sum of all objectives but one.

    Past two objectives that is often a straggler behind the front, so points near its axis count too.
    """
    others = scaled.sum(axis=1, keepdims=True) - scaled
    excess = (others - others.min(axis=0)).round(9)
    is_near = (excess <= LEAST_BULGE) & (scaled.round(9) > 0.5) & (scaled.shape[1] > 2)
    return ((excess == 0) | is_near).any(axis=1)


def knee_of(front: Floats) -> Knee:
    """The point with the least sum of objectives, once each is scaled from the front's ideal to its nadir.

    With two objectives, that is the point farthest below the line between the front's ends. On a flat or
    concave front it would be an end, or any point at all. So unless its sum is `LEAST_BULGE` below that of
    every end, the point whose worst scaled objective is least is taken. Units, offsets and the order of rows
    don't matter.

    Args:
        front: Distinct non-dominated points, minimised. Those that look like penalties set no scale.

    Examples:
        >>> knee_of(np.array([[0, 900], [1, 200], [4, 100], [10, 0]]))
        Knee(row=1, bulges=True)
    """
    front = np.asarray(front, float) - np.min(front, axis=0)  # Far from 0, a real front can look penalised.
    ordinary = without_absurd_points(front)
    rows = np.flatnonzero((front <= ordinary.max(axis=0)).all(axis=1))
    ranges = np.ptp(ordinary, axis=0)
    scaled = (front[rows] - ordinary.min(axis=0)) / np.where(ranges > 0, ranges, 1)
    # Rounded, so that the rounding errors of other units settle no tie.
    total, worst = scaled.sum(axis=1).round(9), scaled.max(axis=1).round(9)
    bulges = bool(total.min() < total[_are_ends(scaled[:, ranges > 0])].min(initial=np.inf) - LEAST_BULGE)
    order = np.lexsort([*front[rows].T[::-1], *((worst, total) if bulges else (total, worst))])
    return Knee(int(rows[order[0]]), bulges)
