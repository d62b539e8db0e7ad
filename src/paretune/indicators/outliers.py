"""Points that are barely undominated and absurd in one objective, such as those with a penalty value."""

import numpy as np

from paretune.base.arrays import Array, Floats

_FAR = 10.0  # times the range of the ordinary points
_EXCHANGE = 100.0  # At a smooth end of a front, the loss grows only as the square of the gain.


def _is_absurd(point: Floats, objective: int, points: Floats) -> bool:
    """Whether most points are far better in this objective, and hardly worse in the others."""
    values = points[:, objective]
    core = points[values <= values.min() + (point[objective] - values.min()) / _FAR]
    ranges = np.ptp(core, axis=0)
    if 2 * len(core) <= len(points) or not ranges[objective]:
        return False
    with np.errstate(over="ignore"):
        lead = np.divide(core - point, ranges, out=np.where(core > point, np.inf, 0.0), where=ranges > 0)
        loss, gain = -lead[:, objective].max(), lead.max(axis=1).min()
        return loss > (_EXCHANGE * gain) ** 2


def without_absurd_points(front: Floats) -> Floats:
    """A non-dominated set, less the points that must not set its nadir. Units and order don't matter."""
    kept = front
    while len(kept) > 2:
        absurd = np.zeros(len(kept), bool)
        for objective, values in enumerate(kept.T):
            far = np.flatnonzero(values - values.min() >= _FAR * np.ptp([values.min(), np.median(values)]))
            # A wilder point is judged against a core that holds the milder ones, so it may need another
            # round.
            for row in _extremes_first(far, values):
                absurd[row] |= _is_absurd(kept[row], objective, kept)
        if not absurd.any() or absurd.all():
            break
        kept = kept[~absurd]
    return front[(front <= kept.max(axis=0)).all(axis=1)]


def _extremes_first(rows: Array, values: Floats, most: int = 64) -> Array:
    """Only the worst few can set the nadir, which keeps a round short."""
    return rows[np.argsort(-values[rows], kind="stable")[:most]]


def without_strays(front: Floats, reference: Floats) -> Floats:
    """A scaled front, less the points that lie ten times as far out as both the reference and its best point.

    Such a point is never the nearest to a reference point, so only indicators of extent could reward it.
    """
    reach = front.max(axis=1)
    return front if reach.max() <= _FAR else front[reach <= _FAR * max(1.0, reach.min(), reference.max())]
