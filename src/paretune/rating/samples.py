"""One indicator's values over the runs on one problem, and the order statistics and tests made of them."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.rating.resampling import LEVEL, holm

_WORST = np.finfo(float).max / 8  # Unlike infinity, it can be interpolated.
_NO_VALUE = 1e300
_BITS_KEPT = 40  # about twelve digits
_MOST_RUNS_FOR_EXACT = 8  # SciPy's own rule


def _denoised(values: Floats) -> Floats:
    """Values that differ only by rounding errors become equal, so that they tie."""
    mantissas, exponents = np.frexp(values)
    return np.ldexp(np.round(mantissas * 2**_BITS_KEPT), exponents - _BITS_KEPT)


@dataclass(frozen=True)
class Samples:
    """A run without a front counts as worse than any run with one.

    Attributes:
        values: Those of each player that has runs. NaN is a run without a front.
        maximise: Whether more is better.
        is_raw: Whether the objectives were left unscaled.
        is_estimate: Whether any value is an estimate.
    """

    values: Mapping[str, Floats]
    maximise: bool = False
    is_raw: bool = False
    is_estimate: bool = False

    @property
    def _sign(self) -> int:
        return -1 if self.maximise else 1

    @cached_property
    def _losses(self) -> list[Floats]:
        return [
            np.clip(np.where(np.isnan(own), _WORST, self._sign * own), -_WORST, _WORST)
            for own in self.values.values()
        ]

    @cached_property
    def _quartiles(self) -> Floats:
        quartiles, counts = np.empty((3, len(self._losses))), np.array(list(map(len, self._losses)))
        for count in set(counts):
            alike = [runs for runs in self._losses if len(runs) == count]
            quartiles[:, counts == count] = np.percentile(alike, [25, 50, 75], axis=1)
        return np.where(quartiles < _NO_VALUE, quartiles, np.nan)

    def medians(self) -> Floats:
        """NaN where half of the runs or more have no front."""
        return self._sign * self._quartiles[1] + 0.0

    def ranges(self) -> Floats:
        """The interquartile ranges. NaN where runs without a front reach a quartile."""
        return self._quartiles[2] - self._quartiles[0]

    def median_losses(self) -> Floats:
        """What orders the players: less is better."""
        return _denoised(np.nan_to_num(self._quartiles[1], nan=_WORST))

    def are_best(self) -> Array:
        return (self.median_losses() == self.median_losses().min()) & ~np.isnan(self.medians())

    def has_too_few_runs(self) -> bool:
        """Whether even the two largest samples, wholly apart and without ties, would get no verdict."""
        sizes = sorted(map(len, self.values.values()))[-2:]
        return len(sizes) == 2 and 2 / math.comb(sum(sizes), sizes[0]) * (len(self.values) - 1) > LEVEL

    def against(self, control: str) -> tuple[Floats, Array]:
        """Wilcoxon's rank-sum test of every other player against one.

        Returns:
            Two-sided p-values with Holm's correction, and whether each player's runs rank as the better.
        """
        from scipy.stats import mannwhitneyu

        losses, at = list(map(_denoised, self._losses)), list(self.values).index(control)
        theirs, batches = losses[at], defaultdict(list)
        p_values, are_ahead = np.ones(len(losses)), np.zeros(len(losses), bool)
        # SciPy is slow to call, and would choose one method for a whole batch.
        for index, own in enumerate(losses):
            distinct = len(np.unique(np.concatenate([own, theirs])))
            is_small = min(len(own), len(theirs)) <= _MOST_RUNS_FOR_EXACT
            if index != at and distinct > 1:
                batches[len(own), is_small and distinct == len(own) + len(theirs)].append(index)
        for (count, is_exact), members in batches.items():
            method = "exact" if is_exact else "asymptotic"
            test = mannwhitneyu(np.array([losses[i] for i in members]), theirs[None], axis=1, method=method)
            p_values[members], are_ahead[members] = test.pvalue, test.statistic < count * len(theirs) / 2
        others = np.arange(len(losses)) != at
        p_values[others], p_values[at] = holm(p_values[others]), np.nan
        return p_values, are_ahead
