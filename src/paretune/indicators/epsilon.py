"""The additive epsilon indicator (Zitzler and others 2003)."""

import moocore

from paretune.core.arrays import Floats
from paretune.indicators.indicator import Indicator


class Epsilon(Indicator):
    """The least shift that makes the front cover the reference."""

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        return moocore.epsilon_additive(front, reference)
