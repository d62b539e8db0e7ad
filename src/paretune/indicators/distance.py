"""How far a front is from scoring any hypervolume."""

from typing import ClassVar

import numpy as np

from paretune.core.arrays import Floats
from paretune.indicators.indicator import Indicator


def distance_to_box(front: Floats, far: Floats | float) -> float:
    return float(np.linalg.norm(np.maximum(front - far, 0), axis=1).min())


class Distance(Indicator):
    """Distance from the nearest point to the box that hypervolume counts."""

    needs_reference_front: ClassVar[bool] = False

    def measure(self, front: Floats, reference: Floats, far: Floats) -> float:
        return distance_to_box(front, far)
