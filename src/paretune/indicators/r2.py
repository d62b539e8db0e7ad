"""The mean best Tchebycheff value over evenly spread weights (Hansen and Jaszkiewicz 1998)."""

from typing import Annotated

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.settings import key
from paretune.core.weights import even_weights
from paretune.indicators.indicator import Indicator
from paretune.indicators.outliers import without_strays
from paretune.indicators.spread import corners_of


class R2(Indicator):
    """Mean best Tchebycheff value, from the ideal of the reference."""

    weights: Annotated[int, key("evenly spread", gt=0)] = 100

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        excess = without_strays(front, reference) - corners_of(reference)[0]
        weights = even_weights(self.weights, len(far))
        worst = np.outer(weights[:, 0], excess[:, 0])
        for objective in range(1, len(far)):
            np.maximum(worst, np.outer(weights[:, objective], excess[:, objective]), out=worst)
        return worst.min(axis=1).mean()
