"""The volume that a front dominates, up to a reference point (Zitzler and Thiele 1998)."""

import math
from typing import Annotated, ClassVar

import moocore
import numpy as np

from paretune.core.arrays import Floats
from paretune.core.settings import key
from paretune.indicators.distance import distance_to_box
from paretune.indicators.indicator import Indicator

_THOROUGH_SUBSETS = 10**6  # about half a second


class Hypervolume(Indicator):
    """The volume that the front dominates, up to the frame's reference point."""

    maximise: Annotated[bool, key("whether more is better")] = True

    needs_reference_front: ClassVar[bool] = False

    exact_work: Annotated[
        int, key("exact while points^(objectives/2 - 1) is within this; else an estimate", gt=0)
    ] = 100_000
    samples: Annotated[int, key("of that quasi-random estimate", gt=0)] = 16_384
    thorough: Annotated[bool, key("also exact wherever that takes under about half a second per front")] = (
        False
    )

    def is_exact(self, front: Floats, far: Floats) -> bool:
        points, half = int((front < far).all(axis=1).sum()), (len(far) + 1) // 2
        return points ** (len(far) / 2 - 1) <= self.exact_work or (
            self.thorough and math.comb(points + half, half) <= _THOROUGH_SUBSETS
        )

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        inside = front[(front < far).all(axis=1)]
        if not len(inside):
            return 0.0
        if len(far) < 4 or self.is_exact(inside, far):
            return moocore.hypervolume(inside, far)
        sides = far - inside.min(axis=0)  # The estimate is good only in a cube.
        return (
            moocore.hv_approx((inside - far) / sides, np.zeros(len(far)), nsamples=self.samples)
            * sides.prod()
        )

    def loss(self, front: Floats, reference: Floats, far: Floats) -> float:
        """As in COCO, fronts without any volume are told apart by their distance from having some."""
        return -self.measure(front, reference, far) or distance_to_box(front, far)

    def values(self, losses: Floats) -> Floats:
        return np.maximum(-losses, 0)
