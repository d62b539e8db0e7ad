"""The inverted generational distance (Coello Coello and Reyes Sierra 2004), as a plain mean."""

import moocore

from paretune.core.arrays import Floats
from paretune.indicators.indicator import Indicator


class Igd(Indicator):
    """Mean Euclidean distance from each reference point to the nearest point of the front."""

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        return moocore.igd(front, reference)
