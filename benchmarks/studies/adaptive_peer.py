"""pysamoo's surrogate-assisted NSGA-II on one bbob-biobj function. It needs an environment of its own.

python adaptive_peer.py FUNCTION EVALUATIONS SEED FILE writes the objectives in the order of evaluation.
"""

import sys

import cocoex
import numpy as np
from pymoo.core.problem import Problem
from pymoo.optimize import minimize
from pysamoo.algorithms.ssansga2 import SSANSGA2

function, evaluations, seed = map(int, sys.argv[1:4])
suite = cocoex.Suite("bbob-biobj", "instances: 1", f"dimensions: 20 function_indices: {function}")
coco, seen = suite.get_problem(0), []


class Recorded(Problem):
    def _evaluate(self, points, out, *_, **__):
        out["F"] = np.array([coco(point) for point in points])
        seen.extend(out["F"].copy())


problem = Recorded(n_var=20, n_obj=2, xl=-100.0, xu=100.0)
minimize(problem, SSANSGA2(n_initial_doe=32), ("n_evals", evaluations), seed=seed)
np.savetxt(sys.argv[4], seen[:evaluations])
