"""The surrogates as their definitions read, in float64. The benchmarks use them too."""

import numpy as np
from scipy.spatial.distance import cdist


def knn(points, values, queries):
    return values[cdist(queries, points).argmin(axis=1)]


def _exact_where_touching(distances, values, fitted):
    touching = distances == 0
    for query in np.flatnonzero(touching.any(axis=1)):
        fitted[query] = values[touching[query]].mean(axis=0)
    return fitted


@np.errstate(divide="ignore", invalid="ignore")
def idw(points, values, queries):
    distances = cdist(queries, points)
    weights = 1 / distances
    return _exact_where_touching(distances, values, weights @ values / weights.sum(axis=1, keepdims=True))


@np.errstate(divide="ignore", invalid="ignore")
def idwr(points, values, queries):
    distances, size = cdist(queries, points), len(points)
    weights = 1 / distances
    total = weights.sum(axis=1, keepdims=True)
    mean = weights @ values / total
    denominator = size**2 - distances.sum(axis=1, keepdims=True) * total
    fitted = mean + size * (values.sum(axis=0) - size * mean) / denominator
    return _exact_where_touching(distances, values, fitted)


def lr_knn(points, values, queries, neighbours=32, ridge=1e-6):
    rows = np.argpartition(cdist(queries, points), min(neighbours, len(points)) - 1)[:, :neighbours]
    centre, mean = points[rows].mean(axis=1, keepdims=True), values[rows].mean(axis=1, keepdims=True)
    near = points[rows] - centre
    gram = near.mT @ near
    penalty = ridge * np.trace(gram, axis1=1, axis2=2) / points.shape[1]
    gram += penalty[:, None, None] * np.eye(points.shape[1])
    slopes = np.linalg.solve(gram, near.mT @ (values[rows] - mean))
    return (mean + (queries[:, None] - centre) @ slopes)[:, 0]


def no_structure(points, values, queries):
    return values[np.random.default_rng(len(points)).integers(len(values), size=len(queries))]


def rbf(points, values, queries):
    """Of all the points, which must be fewer than a fit takes."""
    origin = points.mean(axis=0)
    radius = np.sqrt(points.var(axis=0).sum())
    points, queries, variables = (points - origin) / radius, (queries - origin) / radius, points.shape[1]

    def basis(rows):
        return np.column_stack([cdist(rows, points) ** 3, np.ones(len(rows)), rows, rows**2])

    terms = basis(points)[:, len(points) :]
    system = np.vstack([basis(points), np.hstack([terms.T, np.zeros((terms.shape[1],) * 2)])])
    system += np.diag([1e-6] * len(points) + [0] + [-1e-9] * variables + [-1e-6] * variables)
    return basis(queries) @ np.linalg.solve(
        system, np.vstack([values, np.zeros((terms.shape[1], values.shape[1]))])
    )


def kriging(points, targets, queries, theta, nugget):
    """Universal kriging of one standardised objective, from its block system."""

    def correlate(rows):
        return np.exp(-(((rows[:, None] - points) ** 2) @ theta))

    basis = np.column_stack([np.ones(len(points)), points])
    system = np.block(
        [[correlate(points) + nugget * np.eye(len(points)), basis], [basis.T, -1e-8 * np.eye(basis.shape[1])]]
    )
    solution = np.linalg.solve(system, np.concatenate([targets, np.zeros(basis.shape[1])]))
    return np.column_stack([correlate(queries), np.ones(len(queries)), queries]) @ solution
