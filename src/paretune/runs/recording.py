"""What is kept of a run besides, or in place of, the front that it returns."""

from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.front import Front
from paretune.core.thinning import thinned_front, thinned_points
from paretune.optimisers.loop import Loop
from paretune.runs.task import Result


class Recording(NamedTuple):
    """It is plain data, and part of a run's key."""

    checkpoints: tuple[int, ...] = ()  # rising, and below the budget
    archive: bool = False
    front_size: int | None = None

    def result(self, loop: Loop, front: Front) -> Result:
        result = thinned_front(front, self.front_size)._asdict()
        if self.checkpoints and (earlier := loop.progress(front)) is not None:
            earlier = [thinned_points(points, self.front_size) for points in earlier]
            result |= {"progress": np.vstack(earlier), "progress_sizes": np.array(list(map(len, earlier)))}
        return result


def progress_in(result: Result) -> list[Floats] | None:
    """The objectives of the front at each checkpoint, if the run has them."""
    if "progress" not in result:
        return None
    return np.split(result["progress"], np.cumsum(result["progress_sizes"])[:-1])
