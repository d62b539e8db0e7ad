"""What earlier searches found, as one more column for the model."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import rankdata

from paretune.core.arrays import Floats
from paretune.tuning.head_start import History
from paretune.tuning.racing.cube import Cube
from paretune.tuning.racing.evidence import Evidence
from paretune.tuning.racing.model import Observations, StrengthModel
from paretune.tuning.spaces.space import Configuration, Space

_MOST_CONFIGURATIONS = 300  # of one history


class WarmCube(Cube):
    """Its last column is the strength that the histories promise.

    Their runs are no observations of this search. It learns from its own how much that column is worth, and
    so can outgrow a history that misleads.
    """

    def __init__(self, space: Space, histories: Sequence[History]) -> None:
        super().__init__(space)
        self._tried: list[Configuration] = []
        self._models = [self._fitted(history) for history in histories]
        self.axes, self.promises = np.append(self.axes, len(space)), True

    def _fitted(self, history: History) -> tuple[StrengthModel, float, float]:
        """A model of the history, and the middle and the width of what it expects there."""
        kept = np.arange(len(history.shares))[:: -(-len(history.shares) // _MOST_CONFIGURATIONS)]
        self._tried += (tried := [history.configurations[at] for at in kept])
        # Shares against random configurations crowd near 1, and their ranks don't.
        shares = rankdata(history.shares[kept]) / len(kept)
        spreads = np.array([shares.std() or 1])
        evidence = Evidence(history.runs[kept, None], shares, shares - shares.mean(), spreads, np.ones(1))
        columns = super().columns(self.points_of(tried))
        model = StrengthModel.fitted(Observations.of(evidence, columns, self.axes), None)
        expected = model.expected(columns)
        return model, (expected.max() + expected.min()) / 2, np.ptp(expected) or 1

    def columns(self, points: Floats) -> Floats:
        own = super().columns(points)
        promised = [(model.expected(own) - middle) / width for model, middle, width in self._models]
        return np.column_stack([own, np.mean(promised, axis=0).round(9)])

    def most_promising(self, count: int) -> list[Configuration]:
        """Of the configurations that the earlier searches tried: some from all over their best quarter."""
        order = np.argsort(-self.columns(self.points_of(self._tried))[:, -1], kind="stable")
        turns = np.unique((np.linspace(0, 1, count) ** 2 * (len(order) // 4)).astype(int))
        return [self._tried[at] for at in order[turns]]
