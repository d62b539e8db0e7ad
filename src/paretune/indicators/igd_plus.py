"""The modified inverted generational distance (Ishibuchi and others 2015)."""

import moocore

from paretune.base.arrays import Floats
from paretune.indicators.indicator import Indicator


class IgdPlus(Indicator):
    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        return moocore.igd_plus(front, reference)
