"""The mean best Tchebycheff value over evenly spread weights (Hansen and Jaszkiewicz 1998)."""

import numpy as np
from pydantic import PositiveInt

from paretune.base.arrays import Floats
from paretune.base.directions import even_weights
from paretune.indicators.indicator import Indicator
from paretune.indicators.outliers import without_strays


class R2(Indicator):
    weights: PositiveInt

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        excess = without_strays(front, reference) - reference.min(axis=0)
        weights = even_weights(self.weights, len(far))
        worst = np.outer(weights[:, 0], excess[:, 0])
        for objective in range(1, len(far)):
            np.maximum(worst, np.outer(weights[:, objective], excess[:, objective]), out=worst)
        return worst.min(axis=1).mean()
