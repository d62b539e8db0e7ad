"""Spearman's correlation with midranks. It is NaN where a side is constant or not finite."""

import numpy as np

from paretune.core.arrays import Array, Floats


def _centred_ranks(level: Array, copies: Array) -> Floats:
    """Each item's midrank less the mean rank, given its level and how often each level occurs."""
    return (copies.cumsum() - (copies + copies.sum()) / 2)[level]


def _ranks(sample: Floats) -> Floats:
    _, level, copies = np.unique(sample, return_inverse=True, return_counts=True)
    return _centred_ranks(level, copies)


def _correlation(product: float, squares: float, other_squares: float) -> float:
    return (
        min(1.0, max(-1.0, product / np.sqrt(squares * other_squares)))
        if squares and other_squares
        else np.nan
    )


def spearman(one: Floats, other: Floats) -> float:
    if not (np.isfinite(one).all() and np.isfinite(other).all()):
        return np.nan
    one, other = _ranks(one), _ranks(other)
    return _correlation((one * other).sum(), (one * one).sum(), (other * other).sum())


def edge_spearman(measure: Floats, neighbours: Array, times_neighbour: Array) -> float:
    """Between point and neighbour over all edges. Only the points are sorted, weighted by their edges."""
    if not np.isfinite(measure).all():
        return np.nan
    _, level, copies = np.unique(measure, return_inverse=True, return_counts=True)
    own = _centred_ranks(level, copies)
    theirs = _centred_ranks(level, np.bincount(level, times_neighbour))
    return _correlation(
        np.einsum("p,pn->", own, theirs[neighbours]),
        neighbours.shape[1] * (own * own).sum(),
        (times_neighbour * theirs * theirs).sum(),
    )
