"""How far a run has come on a problem with a prescribed ideal and nadir."""

import numpy as np

from paretune.core.arrays import Floats
from paretune.indicators.distance import distance_to_box
from paretune.indicators.frame import Frame
from paretune.indicators.hypervolume import Hypervolume


def performance(objectives: Floats, ideal: Floats, nadir: Floats) -> tuple[float, float]:
    """The scaled hypervolume up to the nadir, and the distance from the nearest point to that box.

    The hypervolume is 0 until a point dominates the nadir, and the distance is 0 from then on.
    """
    if not len(objectives):
        return 0.0, np.inf
    frame = Frame.of_front(np.array([ideal, nadir]))._replace(margin=0)
    scaled, far = frame.scale(objectives), frame.reference_point()
    return float(Hypervolume().measure(scaled, scaled, far)), distance_to_box(scaled, far)
