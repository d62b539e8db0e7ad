"""The volume that a front dominates, up to the far corner (Zitzler and Thiele 1998)."""

import moocore
from pydantic import PositiveInt

from paretune.base.arrays import Floats
from paretune.indicators.indicator import Indicator


class Hypervolume(Indicator):
    exact_work: PositiveInt
    samples: PositiveInt

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        inside = front[(front < far).all(axis=1)]
        if not len(inside):
            return 0.0
        if len(inside) ** (len(far) / 2 - 1) <= self.exact_work:
            return moocore.hypervolume(inside, far)
        return moocore.hv_approx(inside, far, nsamples=self.samples)
