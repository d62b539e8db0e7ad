"""Which parameters matter: total-effect indices of a model of the runs' win shares (Jansen 1999)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.linalg import cho_solve
from threadpoolctl import threadpool_limits

from paretune.tuning.racing.cube import Cube
from paretune.tuning.racing.evidence import weigh
from paretune.tuning.racing.model import Observations, StrengthModel
from paretune.tuning.search import TuningSearch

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


def importance_table(searches: Sequence[TuningSearch]) -> pd.DataFrame:
    """Each parameter's part in how the win share varies over the whole space.

    A model finds a pattern even in noise, so the parts add up only to what it explains of held-out scores.

    A search drifts, so its best configurations agree even on a parameter that does nothing. The model is
    therefore asked what changing one parameter does, and not where the best configurations lie.
    """
    tried = sorted(
        (c for search in searches for c in search.candidates if c.runs_spent), key=lambda c: c.number
    )
    if len(tried) > _MOST_CANDIDATES:  # The early ones cover the space best.
        early = _MOST_CANDIDATES // 2
        tried = [*tried[:early], *(tried[at] for at in np.linspace(early, len(tried) - 1, early).astype(int))]
    search, rng = replace(searches[0], candidates=tried), np.random.default_rng(0)
    space, cube = search.space, Cube(search.space)
    points = np.nan_to_num([space.encode(candidate.parameters) for candidate in tried], nan=0.5)
    first, second = (cube.anywhere(_SAMPLE, rng) for _ in range(2))
    with threadpool_limits(1):  # Sums must not depend on the number of cores.
        seen = Observations.of(weigh(search), cube.columns(points), cube.axes)
        model = _CheckedModel.fitted(seen, None, _FITTING_STEPS)
        explained = model.share_explained()
        before, effects = model.expected(cube.columns(first)), np.zeros(len(space))
        for axis in range(len(space)):
            after = model.expected(cube.columns(np.where(np.arange(len(space)) == axis, second, first)))
            effects[axis] = np.mean((after - before) ** 2)
    shares = effects / effects.sum() if effects.sum() > 1e-12 else np.zeros(len(space))
    table = pd.DataFrame({"parameter": space.names, "importance": shares * explained})
    return table.iloc[np.argsort(-shares, kind="stable")].reset_index(drop=True).round(4)
