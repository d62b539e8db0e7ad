"""Which parameters matter: total-effect indices of a model of the runs' win shares (Jansen 1999)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from paretune.tuning.racing.cube import Cube
from paretune.tuning.racing.evidence import weigh
from paretune.tuning.racing.model import Model, Observations
from paretune.tuning.search import Search

_MOST_CANDIDATES = 300
_FITTING_STEPS = 60
_SAMPLE = 256


def importance_table(searches: Sequence[Search]) -> pd.DataFrame:
    """Each parameter's part in how the win share varies over the whole space. The parts add up to 1.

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
        model = Model.fitted(seen, None, _FITTING_STEPS)
        before, effects = model.expected(cube.columns(first)), np.zeros(len(space))
        for axis in range(len(space)):
            after = model.expected(cube.columns(np.where(np.arange(len(space)) == axis, second, first)))
            effects[axis] = np.mean((after - before) ** 2)
    shares = effects / effects.sum() if effects.sum() > 1e-12 else np.zeros(len(space))
    table = pd.DataFrame({"parameter": space.names, "importance": shares})
    return table.sort_values("importance", ascending=False, kind="stable", ignore_index=True).round(4)
