"""Maximum spread: how much of the reference's range a front's range overlaps (Goh and Tan 2007)."""

from typing import Annotated

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.settings import key
from paretune.indicators.indicator import Indicator
from paretune.indicators.outliers import without_strays


def corners_of(points: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest of each objective. NumPy is ten times quicker along rows."""
    columns = np.ascontiguousarray(points.T)
    return columns.min(axis=1), columns.max(axis=1)


class MaximumSpread(Indicator):
    """Overlap with the range of the reference."""

    maximise: Annotated[bool, key("whether more is better")] = True

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        (own_low, own_high), (low, high) = corners_of(without_strays(front, reference)), corners_of(reference)
        overlap = np.minimum(own_high, high) - np.maximum(own_low, low)
        shares = np.maximum(overlap, 0)[high > low] / (high - low)[high > low]
        return np.sqrt((shares**2).mean()) if len(shares) else 0.0
