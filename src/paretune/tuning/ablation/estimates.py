"""Intervals from runs on common seeds. A sample has a row per problem and a column per seed."""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, stdtrit

from paretune.core.arrays import Floats
from paretune.rating.resampling import LEVEL

_ROUNDING = 1e-9


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def _covariances(first: Floats, second: Floats) -> Floats:
    """Each problem's part in the covariance of two samples' means. The problems are fixed, and not drawn."""
    problems, seeds = first.shape
    products = (first - first.mean(axis=1, keepdims=True)) * (second - second.mean(axis=1, keepdims=True))
    return products.sum(axis=1) / (seeds - 1) / seeds / problems**2


def _quantile(sample: Floats, level: float) -> float:
    """Of Student's t, with Satterthwaite's degrees of freedom."""
    parts = _covariances(sample, sample) + _ROUNDING**2
    return float(stdtrit((sample.shape[1] - 1) * parts.sum() ** 2 / (parts**2).sum(), 1 - level / 2))


def mean_of(sample: Floats, level: float = LEVEL) -> Interval:
    mean, reach = sample.mean(), _quantile(sample, level) * np.sqrt(_covariances(sample, sample).sum())
    return Interval(mean, mean - reach, mean + reach)


def is_positive(sample: Floats, among: int = 1) -> bool:
    """Whether its mean is shown to be above 0, with Bonferroni's correction if it is one `among` several."""
    return bool(mean_of(sample, LEVEL / among).low > _ROUNDING)


def ratio_of(part: Floats, whole: Floats) -> Interval:
    """The ratio of two means, with Fieller's interval. Missing unless `whole` is shown to be positive."""
    if not is_positive(whole):
        return Interval(np.nan, np.nan, np.nan)
    squared = _quantile(whole, LEVEL) ** 2
    a, b, c = (
        first.mean() * second.mean() - squared * _covariances(first, second).sum()
        for first, second in ((whole, whole), (part, whole), (part, part))
    )
    reach = np.sqrt(max(b**2 - a * c, 0))
    return Interval(part.mean() / whole.mean(), (b - reach) / a, (b + reach) / a)


def share_of(share: float, runs: int) -> Interval:
    """A win share with Clopper and Pearson's interval, which has a width even where every game is won.

    A run's games are not independent, so they count as one trial. That errs on the wide side.
    """
    won, lost = share * runs, (1 - share) * runs
    low = betaincinv(won, lost + 1, LEVEL / 2) if won > 0 else 0.0
    high = betaincinv(won + 1, lost, 1 - LEVEL / 2) if lost > 0 else 1.0
    return Interval(share, float(low), float(high))
