"""The kernel behind IGD+, which takes most of the time of scoring a front. It equals moocore's."""

import math

import numpy as np

from paretune.core.arrays import Floats
from paretune.kernels.compiled import kernel


@kernel
def mean_shortfall(front: Floats, reference: Floats) -> float:
    """`reference` has a row per objective, so that the inner loops run over its points, several at once."""
    last, count = reference.shape[0] - 1, reference.shape[1]
    least, squares = np.full(count, np.inf), np.zeros(count)
    for point in front:
        for objective in range(last):
            own, others, carried = point[objective], reference[objective], objective > 0
            for other in range(count):
                gap = max(own - others[other], 0.0)
                squares[other] = (squares[other] if carried else 0.0) + gap * gap
        own, others = point[last], reference[last]
        for other in range(count):
            gap = max(own - others[other], 0.0)
            least[other] = min(least[other], squares[other] + gap * gap)
    total = 0.0
    for square in least:
        total += math.sqrt(square)
    return total / count
