"""The generational distance (Van Veldhuizen 1999), as a plain mean and not as a root of summed squares."""

import moocore

from paretune.core.arrays import Floats
from paretune.indicators.indicator import Indicator


class Gd(Indicator):
    """Mean Euclidean distance from each point of the front to the nearest reference point."""

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        return moocore.igd(reference, front)
