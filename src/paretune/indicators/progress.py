"""How far a run has come on a problem with a prescribed ideal and nadir."""

import moocore
import numpy as np

from paretune.base.arrays import Floats
from paretune.indicators.distance import distance_to_box


def performance(objectives: Floats, ideal: Floats, nadir: Floats) -> tuple[float, float]:
    """The scaled hypervolume up to the nadir, and the distance from the nearest point to that box.

    The hypervolume is 0 until a point dominates the nadir, and the distance is 0 from then on.
    """
    if not len(objectives):
        return 0.0, np.inf
    scaled = (objectives - ideal) / np.where(nadir > ideal, nadir - ideal, 1.0)
    return float(moocore.hypervolume(scaled, ref=np.ones(len(ideal)))), distance_to_box(scaled, 1.0)
