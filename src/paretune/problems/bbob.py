"""The 55 bbob-biobj problems (Brockhoff and others 2022), through coco-experiment."""

from functools import lru_cache
from importlib.metadata import version
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from paretune.core.arrays import Floats
from paretune.core.digests import digest
from paretune.core.errors import InputError
from paretune.core.front import Evaluation
from paretune.core.problem import Problem
from paretune.core.variables import Variables

PAIRS = tuple(combinations_with_replacement((1, 2, 6, 8, 13, 14, 15, 17, 20, 21), 2))
FUNCTIONS = range(1, len(PAIRS) + 1)
DIMENSIONS = (2, 3, 5, 10, 20, 40)
INSTANCES = range(1, 16)
_IRREGULAR_INSTANCES = {1: (2, 4), 2: (3, 5), 9: (19, 21), 15: (31, 34)}


@lru_cache(maxsize=128)
def _coco_problem(function: int, dimension: int, instance: int) -> tuple[Any, Any]:
    """COCO's objects cannot be pickled, so each process builds its own. A problem needs its suite alive."""
    import cocoex

    options = f"dimensions: {dimension} function_indices: {function}"
    suite = cocoex.Suite("bbob-biobj", f"instances: {instance}", options)
    return suite.get_problem(0), suite


class BbobProblem(Problem):
    """Two single-objective BBOB functions over [-100, 100] in each variable."""

    def __init__(self, function: int, dimension: int = 20, instance: int = 1) -> None:
        if function not in FUNCTIONS:
            raise InputError(f"bbob-biobj has functions 1 to {FUNCTIONS[-1]}, not {function}.")
        if dimension not in DIMENSIONS:
            raise InputError(f"bbob-biobj has dimensions {', '.join(map(str, DIMENSIONS))}, not {dimension}.")
        if instance not in INSTANCES:
            raise InputError(f"bbob-biobj has instances 1 to {INSTANCES[-1]}, not {instance}.")
        self.function, self.dimension, self.instance = int(function), int(dimension), int(instance)
        suffix = (f"-d{dimension}" if dimension != 20 else "") + (f"-i{instance}" if instance != 1 else "")
        super().__init__(f"bbob-biobj-{function}{suffix}", Variables.box(-100, 100, self.dimension))
        self.identity = digest(self.name, version("coco-experiment"))

    def values(self, X: Floats) -> Evaluation:
        problem, _ = _coco_problem(self.function, self.dimension, self.instance)
        return Evaluation.of(X, np.array([problem(point) for point in X]).reshape(-1, 2))

    def corners(self) -> tuple[Floats, Floats]:
        import cocoex

        instances = _IRREGULAR_INSTANCES.get(self.instance, (2 * self.instance + 1, 2 * self.instance + 2))
        ideal = [
            cocoex.BareProblem("bbob", base, self.dimension, instance).best_value()
            for base, instance in zip(PAIRS[self.function - 1], instances, strict=True)
        ]
        problem, _ = _coco_problem(self.function, self.dimension, self.instance)
        return np.array(ideal), np.array(problem.largest_fvalues_of_interest)
