"""The landscape features of a sample with two minimised objectives. docs/features.md defines each."""

from typing import NamedTuple

import moocore
import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.errors import InputError
from paretune.landscapes.correlation import edge_spearman, spearman
from paretune.landscapes.feature_names import FEATURES, PAPER_FEATURES
from paretune.landscapes.fronts import front_and_hull, hypervolumes
from paretune.landscapes.pairs import Neighbours, Spread, scan_pairs, spread

__all__ = ["FEATURES", "PAPER_FEATURES", "compute_features"]

MOST_POINTS = 200_000
MOST_CELLS = 10_000_000
FDC_POINTS = 2000  # Ranking all pairs of more non-dominated points would take gigabytes.


class _Landscape(NamedTuple):
    """A sample in lexicographic order of its objectives. Arrays per edge are points × neighbours."""

    points: Floats
    values: Floats
    neighbours: Neighbours
    change: Floats  # per objective and edge: the neighbour's value less the point's
    dominating: Array  # per edge: the neighbour dominates the point
    dominated: Array


def check_sample(points: Floats, values: Floats) -> None:
    if points.ndim != 2 or not points.shape[1] or values.ndim != 2 or len(points) != len(values):
        raise InputError(
            f"Features need one row of variables and one of objectives per point, "
            f"not arrays of shapes {points.shape} and {values.shape}."
        )
    count, variables = points.shape
    if values.shape[1] != 2:
        raise InputError(f"Features need exactly two objectives, not {values.shape[1]}.")
    if count <= variables:
        raise InputError(
            f"Features in {variables} variables need at least {variables + 1} points, not {count}."
        )
    if count > MOST_POINTS or points.size > MOST_CELLS:
        raise InputError(
            f"Features take at most {MOST_POINTS:,} points and {MOST_CELLS:,} coordinates, "
            f"not {count:,} and {points.size:,}. Use a part of the sample."
        )
    finite = np.isfinite(points).all(axis=1) & np.isfinite(values).all(axis=1)
    if not finite.all():
        raise InputError(
            f"Point {finite.argmin() + 1} has a missing or infinite value. Remove or correct it."
        )


def _in_unit_box(points: Floats, bounds: tuple[Floats, Floats] | None) -> Floats:
    lower, upper = (points.min(axis=0), points.max(axis=0)) if bounds is None else np.asarray(bounds, float)
    return (points - lower) / np.where(upper > lower, upper - lower, 1)


def _landscape(points: Floats, values: Floats, neighbours: Neighbours) -> _Landscape:
    order = np.lexsort(values.T[::-1])
    rows, values = order.argsort()[neighbours.rows[order]], values[order]
    change = np.stack([objective[rows] - objective[:, None] for objective in values.T])
    gains, loses = change.min(axis=0) < 0, change.max(axis=0) > 0
    neighbours = Neighbours(rows, neighbours.distances[order])
    return _Landscape(points[order], values, neighbours, change, gains & ~loses, loses & ~gains)


def _named(prefix: str, distances: Spread) -> dict[str, float]:
    return {f"{prefix}_avg": distances.average, f"{prefix}_max": distances.largest}


def _fitness_distance_correlation(points: Floats, values: Floats) -> float:
    from scipy.spatial.distance import pdist

    kept = np.linspace(0, len(points) - 1, min(len(points), FDC_POINTS)).round().astype(int)
    return spearman(pdist(points[kept]), pdist(values[kept]))


def _global_features(land: _Landscape) -> dict[str, float]:
    everyone = np.arange(len(land.values))[None]
    (on_front,), (on_hull,) = front_and_hull(land.values, everyone)
    ranks = moocore.pareto_rank(land.values)
    shares = np.bincount(ranks) / len(ranks)
    return {
        "f_cor": spearman(*land.values.T),
        **_named("dist_f", spread(land.values)),
        "nd_n": on_front.mean(),
        "supp_n": on_hull.sum() / on_front.sum(),
        "hv": hypervolumes(land.values, everyone, land.values.max(axis=0))[0],
        **_named("dist_x_nd", spread(land.points[on_front])),
        "fdc": _fitness_distance_correlation(land.points[on_front], land.values[on_front]),
        "rank_avg": ranks.mean(),
        "rank_max": ranks.max(),
        "rank_ent": (shares * np.log2(1 / shares)).sum(),
    }


def _local_optima(land: _Landscape) -> dict[str, float]:
    single, pareto = land.change.min(axis=2) >= 0, ~land.dominating.any(axis=1)
    defined = [spread(land.points[optima]) for optima in single if optima.sum() > 1]
    return {
        "slo_n": single.mean(),
        **_named("slo_dist", Spread(*np.mean(defined or [Spread(np.nan, np.nan)], axis=0))),
        "plo_n": pareto.mean(),
        **_named("plo_dist", spread(land.points[pareto])),
    }


def _adaptive_walks(land: _Landscape) -> dict[str, float]:
    """All walks advance together, by pointer doubling: each round doubles the steps that are summed."""
    count, size = land.dominating.shape
    start, first = np.arange(count), land.dominating.argmax(axis=1)
    moving = land.dominating[start, first]
    target = np.where(moving, land.neighbours.rows[start, first], start)
    moves, inspected = moving * 1, moving * (first + 1)
    while moving[target].any():
        moves, inspected, target = moves + moves[target], inspected + inspected[target], target[target]
    return {"length_aws": moves.mean(), "eval_aws": inspected.mean() + size}


def _measures(land: _Landscape) -> dict[str, Floats]:
    rows, reference = land.neighbours.rows, land.values.max(axis=0)
    count, size = rows.shape
    own = np.arange(count)[:, None]
    groups = np.sort(np.hstack([own, rows]), axis=1)
    others = groups != own
    on_front, on_hull = front_and_hull(land.values, groups)
    volume = (reference - land.values).prod(axis=1)
    measures = {
        "sup": land.dominating.mean(axis=1),
        "inf": land.dominated.mean(axis=1),
        "inc": (~(land.dominating | land.dominated)).mean(axis=1),
        "lnd": (on_front & others).sum(axis=1) / size,
        "lsupp": (on_hull & others).sum(axis=1) / size,
        "dist_x": land.neighbours.distances.mean(axis=1),
        "dist_f": np.sqrt(np.square(land.change).sum(axis=0)).mean(axis=1),
        "diff_f": np.abs(land.change).mean(axis=0).mean(axis=1),
        "hv": volume,
        "hvd": np.abs(volume[rows] - volume[:, None]).mean(axis=1),
        "nhv": hypervolumes(land.values, groups[others].reshape(count, size), reference),
    }
    return measures | {f"{name}_dist_x": measures[name] / measures["dist_x"] for name in ("dist_f", "diff_f")}


def _neighbourhood_features(land: _Landscape) -> dict[str, float]:
    rows = land.neighbours.rows
    times_neighbour = np.bincount(rows.ravel(), minlength=len(rows))
    found = {}
    for name, measure in _measures(land).items():
        found[f"{name}_avg_neig"] = measure.mean()
        found[f"{name}_cor_neig"] = edge_spearman(measure, rows, times_neighbour)
    for name in ("dist_f", "diff_f"):
        found[f"{name}_dist_x_avg_neig"] = found[f"{name}_avg_neig"] / found["dist_x_avg_neig"]
    return found


def compute_features(
    points: Floats, values: Floats, scale: bool, bounds: tuple[Floats, Floats] | None = None
) -> dict[str, float]:
    """All of `FEATURES`, in that order. An undefined feature is NaN.

    With `scale`, each variable is first mapped to [0, 1] by `bounds` (lower, upper) or else by its range.
    """
    points, values = np.asarray(points, np.float64), np.asarray(values, np.float64)
    check_sample(points, values)
    with np.errstate(all="ignore"):
        points = _in_unit_box(points, bounds) if scale else points
        distances, neighbours = scan_pairs(points, neighbours=points.shape[1])
        land = _landscape(points, np.ascontiguousarray(values), neighbours)
        found = _named("dist_x", distances)
        for family in (_global_features, _local_optima, _adaptive_walks, _neighbourhood_features):
            found |= family(land)
    found["nd_per_plo"] = found["nd_n"] / found["plo_n"]
    return {name: float(found[name]) if np.isfinite(found[name]) else np.nan for name in FEATURES}
