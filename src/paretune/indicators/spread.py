"""Maximum spread: how much of the reference's range a front's range overlaps (Goh and Tan 2007)."""

from typing import Annotated

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.settings import key
from paretune.indicators.indicator import Indicator
from paretune.indicators.outliers import without_strays


class MaximumSpread(Indicator):
    """Overlap with the range of the reference."""

    maximise: Annotated[bool, key("whether more is better")] = True

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        front = without_strays(front, reference)
        low, high = reference.min(axis=0), reference.max(axis=0)
        overlap = np.minimum(front.max(axis=0), high) - np.maximum(front.min(axis=0), low)
        shares = np.maximum(overlap, 0)[high > low] / (high - low)[high > low]
        return np.sqrt((shares**2).mean()) if len(shares) else 0.0
