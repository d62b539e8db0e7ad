"""The features straight from their definitions, in NumPy and SciPy."""

import warnings

import moocore
import numpy as np
from scipy.spatial.distance import pdist, squareform
from scipy.stats import entropy, spearmanr


def correlation(one, other):
    usable = len(one) > 1 and np.isfinite(one).all() and np.isfinite(other).all()
    return spearmanr(one, other).statistic if usable else np.nan


def dominates(one, other):
    return (one <= other).all(axis=-1) & (one < other).any(axis=-1)


def non_dominated(values):
    return ~dominates(values[:, None], values[None]).any(axis=0)


def supported(values, front):
    """A point of the front is supported if the steepest way in is no flatter than the steepest way on."""
    across, up = (values[front] - values[:, None]).transpose(2, 0, 1)
    slope = up / across
    way_in = np.where(across < 0, slope, -np.inf).max(axis=1)
    return front & (way_in <= np.where(across > 0, slope, np.inf).min(axis=1))


def spread(prefix, *samples):
    distances = [pdist(sample) for sample in samples if len(sample) > 1]
    return {
        f"{prefix}_avg": np.mean([each.mean() for each in distances]),
        f"{prefix}_max": np.mean([each.max() for each in distances]),
    }


def ranks_of(values):
    beats, ranks = dominates(values[:, None], values[None]), np.full(len(values), -1)
    beaten = beats.sum(axis=0)
    while (ranks < 0).any():
        front = (beaten == 0) & (ranks < 0)
        ranks[front] = ranks.max() + 1
        beaten -= beats[front].sum(axis=0)
    return ranks


def walk(point, neighbours, better):
    moves = inspected = 0
    while better[point].any():
        first = better[point].argmax()
        point, moves, inspected = neighbours[point, first], moves + 1, inspected + first + 1
    return moves, inspected + neighbours.shape[1]


def measures_at(point, neighbours, distances, values, reference):
    own, theirs = values[point], values[neighbours]
    group = np.vstack([theirs, own])
    front, volumes = non_dominated(group), (reference - group).prod(axis=1)
    found = {
        "sup": dominates(theirs, own).mean(),
        "inf": dominates(own, theirs).mean(),
        "inc": (~dominates(theirs, own) & ~dominates(own, theirs)).mean(),
        "lnd": front[:-1].mean(),
        "lsupp": supported(group, front)[:-1].mean(),
        "dist_x": distances[neighbours].mean(),
        "dist_f": np.linalg.norm(theirs - own, axis=1).mean(),
        "diff_f": np.abs(theirs - own).mean(axis=1).mean(),
        "hv": volumes[-1],
        "hvd": np.abs(volumes[:-1] - volumes[-1]).mean(),
        "nhv": moocore.hypervolume(theirs, ref=reference),
    }
    return found | {f"{name}_dist_x": found[name] / found["dist_x"] for name in ("dist_f", "diff_f")}


def _features(points, values):
    count, size = points.shape
    distances = squareform(pdist(points))
    np.fill_diagonal(distances, np.inf)
    neighbours = distances.argsort(axis=1, kind="stable")[:, :size]
    ranks, reference = ranks_of(values), values.max(axis=0)
    front, better = ranks == 0, dominates(values[neighbours], values[:, None])
    single, pareto = (values[neighbours] >= values[:, None]).all(axis=1).T, ~better.any(axis=1)
    moves, inspected = np.mean([walk(point, neighbours, better) for point in range(count)], axis=0)
    found = {
        "f_cor": correlation(*values.T),
        **spread("dist_x", points),
        **spread("dist_f", values),
        "nd_n": front.mean(),
        "supp_n": supported(values, front)[front].mean(),
        "hv": moocore.hypervolume(values, ref=reference),
        **spread("dist_x_nd", points[front]),
        "fdc": correlation(pdist(points[front]), pdist(values[front])),
        "rank_avg": ranks.mean(),
        "rank_max": ranks.max(),
        "rank_ent": entropy(np.bincount(ranks), base=2),
        "slo_n": single.mean(),
        **spread("slo_dist", *(points[optima] for optima in single)),
        "plo_n": pareto.mean(),
        **spread("plo_dist", points[pareto]),
        "nd_per_plo": front.mean() / pareto.mean(),
        "length_aws": moves,
        "eval_aws": inspected,
    }
    local = [measures_at(at, neighbours[at], distances[at], values, reference) for at in range(count)]
    for name in local[0]:
        measure = np.array([each[name] for each in local])
        found[f"{name}_avg_neig"] = measure.mean()
        found[f"{name}_cor_neig"] = correlation(measure.repeat(size), measure[neighbours].ravel())
    for name in ("dist_f", "diff_f"):
        found[f"{name}_dist_x_avg_neig"] = found[f"{name}_avg_neig"] / found["dist_x_avg_neig"]
    return found


def plain_features(points, values):
    with warnings.catch_warnings(action="ignore"):
        return {
            name: value if np.isfinite(value) else np.nan for name, value in _features(points, values).items()
        }
