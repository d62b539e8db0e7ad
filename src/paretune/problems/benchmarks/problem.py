"""A benchmark whose size, bounds and options are pymoo's, and whose values come from our kernels."""

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.front import Evaluation
from paretune.kernels.simd import DOUBLES, padded
from paretune.problems.benchmarks.dtlz import SCRATCH, dtlz
from paretune.problems.benchmarks.wfg import wfg
from paretune.problems.benchmarks.zdt import zdt
from paretune.problems.native import Native, native
from paretune.problems.pymoo_problem import PymooProblem

_KERNELS = {"ZDT": zdt, "DTLZ": dtlz, "WFG": wfg}


class BenchmarkProblem(PymooProblem):
    is_compiled = True

    def native(self, columns: Array | None = None) -> Native:
        name, size = type(self.original).__name__, len(self.variables)
        constants = np.zeros(DOUBLES + max(size, SCRATCH))
        parameter = self.original.k if name.startswith("WFG") else getattr(self.original, "alpha", 0)
        constants[:4] = int(name[-1]), size, self.objectives, parameter
        return native(_KERNELS[name[:-1]], constants)

    def values(self, X: Floats) -> Evaluation:
        (_, constants, kernel), first = self.native(), padded(X.shape[1])
        rows = np.zeros((len(X), first + self.objectives))
        rows[:, : X.shape[1]] = X
        kernel(rows, np.arange(len(X)), first, constants)
        return Evaluation.of(X, rows[:, first:].copy())
