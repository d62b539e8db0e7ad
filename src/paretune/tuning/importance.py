"""Which parameters matter: total-effect indices of a model of the runs' win shares (Jansen 1999)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.linalg import cho_solve
from threadpoolctl import threadpool_limits

from paretune.core.arrays import Floats
from paretune.tuning.racing.cube import Cube
from paretune.tuning.racing.evidence import weigh
from paretune.tuning.racing.model import Observations, StrengthModel
from paretune.tuning.search import Candidate, TuningSearch

_MOST_CANDIDATES = 300
_FITTING_STEPS = 60
_SAMPLE = 256


class _CheckedModel(StrengthModel):
    def share_explained(self) -> float:
        """Of the variance of the scores, each held out in turn (Rasmussen and Williams 2006, eq. 5.12)."""
        margins, trust = self.seen.margins, 1 / self.seen.noise_share
        misses = self._weights / cho_solve((self._cholesky, True), np.eye(len(margins))).diagonal()
        variance = trust @ (margins - np.average(margins, weights=trust)) ** 2
        return max(0.0, 1 - trust @ misses**2 / variance) if variance > 1e-12 else 0.0


def _sample_of(searches: Sequence[TuningSearch]) -> list[Candidate]:
    tried = sorted(
        (c for search in searches for c in search.candidates if c.runs_spent), key=lambda c: c.number
    )
    if len(tried) > _MOST_CANDIDATES:  # The early ones cover the space best.
        early = _MOST_CANDIDATES // 2
        tried = [*tried[:early], *(tried[at] for at in np.linspace(early, len(tried) - 1, early).astype(int))]
    return tried


class SearchModel:
    """A model of the win share, fitted to the configurations that the searches tried.

    Attributes:
        tried, shares: Those configurations, and their win shares against the searches' runs.
        importance: Each parameter's part in how the win share varies over the whole space. A model finds a
            pattern even in noise, so the parts add up only to what it explains of held-out scores.
    """

    def __init__(self, searches: Sequence[TuningSearch]) -> None:
        search = replace(searches[0], candidates=_sample_of(searches))
        self.cube, self.tried = Cube(search.space), [candidate.parameters for candidate in search.candidates]
        points = self.cube.points_of(self.tried)
        with threadpool_limits(1):  # Sums must not depend on the number of cores.
            evidence = weigh(search)
            seen = Observations.of(evidence, self.cube.columns(points), self.cube.axes)
            self._model, self.shares = _CheckedModel.fitted(seen, None, _FITTING_STEPS), evidence.shares
            self.importance = self._total_effects() * self._model.share_explained()

    def _total_effects(self) -> Floats:
        """A search drifts, so its best configurations agree even on a parameter that does nothing.

        The model is therefore asked what changing one parameter does, and not where the best ones lie.
        """
        cube, rng, axes = self.cube, np.random.default_rng(0), np.arange(len(self.cube.space))
        first, second = (cube.anywhere(_SAMPLE, rng) for _ in range(2))
        before, effects = self._model.expected(cube.columns(first)), np.zeros(len(axes))
        for axis in axes:
            after = self._model.expected(cube.columns(np.where(axes == axis, second, first)))
            effects[axis] = np.mean((after - before) ** 2)
        return effects / effects.sum() if effects.sum() > 1e-12 else np.zeros(len(axes))

    def mean_share(self, points: Floats) -> tuple[float, float]:
        """The expected mean win share of these points of the cube, and its standard deviation."""
        seen = self._model.seen
        strengths, covariance = self._model.belief(np.zeros(0, int), self.cube.columns(points))
        slope, level = np.polyfit(seen.margins, self.shares, 1)  # The model has a unit of its own.
        slope *= seen.load.mean()
        return level + slope * strengths.mean(), abs(slope) * np.sqrt(max(covariance.mean(), 0))


def importance_table(searches: Sequence[TuningSearch], model: SearchModel | None = None) -> pd.DataFrame:
    """The parameters by their importance. `model` is that of the searches, if it is fitted already."""
    model = model or SearchModel(searches)
    table = pd.DataFrame({"parameter": model.cube.space.names, "importance": model.importance})
    return table.iloc[np.argsort(-model.importance, kind="stable")].reset_index(drop=True).round(4)
