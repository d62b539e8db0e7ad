"""Points that are undominated but absurd in one objective, such as those with a penalty value."""

import moocore
import numpy as np

from paretune.core.arrays import Array, Floats

_FAR = 10.0  # times the range of the ordinary points
_VAST = 1e4  # the same, for a penalty
_BARELY = 3e-3  # of that range
# At a smooth end of a front, the loss grows only as the square of the gain. These are margins on the gain.
_EXCHANGE, _EXCHANGE_ACROSS_A_GAP = 1000.0, 100.0
# A gap of d decades above n evenly spread values is a chance of one in 10^(n d).
_LEAST_WITNESSES, _LEAST_SURPRISE = 5, 20


def _gain(points: Floats, core: Floats, units: Floats, objective: int) -> float:
    """The most by which one of the points beats the whole core in the other objectives."""
    low, units = core.min(axis=0), np.maximum(units, np.finfo(float).tiny)
    ours, theirs = (np.clip((part - low) / units, -1e100, 1e100) for part in (points, core))
    ours[:, objective] = theirs[:, objective] = 0
    return moocore.epsilon_additive(theirs, ours)


def _is_edge(core: Floats, rest: Floats, objective: int) -> bool:
    """Whether the core may be only an edge of a surface, along which the objective is all but constant.

    Its range there is then no measure of the rest. A whole front has a point that is good in all the others.
    """
    if core.shape[1] == 2 or not np.ptp(rest[:, objective]):  # One value throughout is a fixed penalty.
        return False
    low, ranges = core.min(axis=0), np.ptp(core, axis=0)
    is_good = np.delete(core - low <= ranges / 4, objective, axis=1).all(axis=1)
    return not is_good.any() or ranges[objective] < 1e-13 * (rest[:, objective].max() - low[objective])


def _is_penalised(rest: Floats, core: Floats, objective: int) -> bool:
    """Whether the points above a gap are penalised, however many. Both parts are sorted by the objective."""
    units = np.ptp(core, axis=0) if len(core) > 1 else np.abs(core[0])  # as in a frame
    unit, low = units[objective], core[0, objective]
    if not unit:
        return len(core) > len(rest) and _gain(rest, core, units, objective) <= _BARELY
    gap, farthest = (rest[[0, -1], objective] - low) / unit
    if farthest < _VAST:
        return False
    gain = _gain(rest, core, units, objective)
    # A lone point has only its own size for a unit. Many that slope down to it are a front's end.
    is_an_end = len(core) == 1 and len(rest) >= _LEAST_WITNESSES and farthest > _FAR * gap
    if gap >= _VAST and gain <= _BARELY and not is_an_end:
        return True
    # The steep end of a real front also lies below a gap, but has few points, spread over many decades.
    witnesses = 1 + len(np.unique(core[core[:, objective] > low + unit / _FAR**2, objective]))
    if witnesses < _LEAST_WITNESSES or witnesses * np.log10(gap) < _LEAST_SURPRISE:
        return False
    gains = np.array([_gain(rest[:1], core, units, objective), gain])
    is_smooth = any(np.sqrt([gap, farthest]) <= _EXCHANGE_ACROSS_A_GAP * gains)
    return not is_smooth and not _is_edge(core, rest, objective)


def _below_the_clearest_gap(points: Floats) -> Floats:
    """The points, less one group of penalised ones, if there is any."""
    cuts = []
    for objective, column in enumerate(points.T):
        order = np.argsort(column)
        values = column[order]
        excess = values - values[0]
        for count in 1 + np.flatnonzero(excess[1:] / _FAR > excess[:-1]):
            if _is_penalised(points[order[count:]], points[order[:count]], objective):
                # Seen from the penalised points, the real ones may lie beyond a gap too. Only numbers and
                # sizes tell which is which.
                size = np.abs(values[:count]).max()
                clarity = count * np.log1p(excess[count] / size) if size else 0.0
                cuts.append((clarity, column < values[count]))
    if not cuts:
        return points
    clearest = max(clarity for clarity, _ in cuts)
    below = np.all([rows for clarity, rows in cuts if clarity == clearest], axis=0)
    return points[below] if below.any() else points


def _is_absurd(point: Floats, objective: int, points: Floats) -> bool:
    """Whether most points are far better in this objective, and hardly worse in the others."""
    values = points[:, objective]
    is_near = values <= values.min() + (point[objective] - values.min()) / _FAR
    core = points[is_near]
    ranges = np.ptp(core, axis=0)
    if 2 * len(core) <= len(points) or not ranges[objective]:
        return False
    with np.errstate(over="ignore"):
        lead = np.divide(core - point, ranges, out=np.where(core > point, np.inf, 0.0), where=ranges > 0)
        loss, gain = -lead[:, objective].max(), lead.max(axis=1).min()
        is_steep = loss > (_EXCHANGE * gain) ** 2
    return is_steep and (gain <= _BARELY or not _is_edge(core, points[~is_near], objective))


def without_absurd_points(front: Floats) -> Floats:
    """A non-dominated set, less the points that must not set its nadir. Units and order don't matter."""
    kept = front
    with np.errstate(over="ignore"):
        while len(kept) > 1 and len(below := _below_the_clearest_gap(kept)) < len(kept):
            kept = below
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
    if front.max() <= _FAR:
        return front
    reach = front.max(axis=1)
    return front[reach <= _FAR * max(1.0, reach.min(), reference.max())]
