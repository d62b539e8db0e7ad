"""The modified inverted generational distance (Ishibuchi and others 2015)."""

import sys

import moocore
import numpy as np

from paretune.core.arrays import Floats
from paretune.indicators.indicator import Indicator


class IgdPlus(Indicator):
    """Mean distance from each reference point to what the front dominates."""

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        if "numba" not in sys.modules:  # Loading it would cost more than the kernel saves.
            return moocore.igd_plus(front, reference)
        from paretune.indicators.shortfalls import mean_shortfall

        return mean_shortfall(np.array(front, float, order="C"), np.array(reference.T, float, order="C"))
