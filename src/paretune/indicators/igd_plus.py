"""The modified inverted generational distance (Ishibuchi and others 2015)."""

import moocore

from paretune.core.arrays import Floats
from paretune.indicators.indicator import Indicator


class IgdPlus(Indicator):
    """Mean distance from each reference point to what the front dominates."""

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        return moocore.igd_plus(front, reference)
