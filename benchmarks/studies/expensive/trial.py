"""One run of one player, and its row of results."""

from time import process_time

import numpy as np

from benchmarks.studies.expensive.frames import REFERENCE, frame, shortfall
from benchmarks.studies.expensive.problems import NOISE, problem_named
from paretune.core.front import Evaluation

COUNTS = (25, 50, 100)


class Trial:
    def __init__(self, name, budget, seed):
        self.name, self.problem, self.budget, self.seed = name, problem_named(name), budget, seed
        ideal, nadir, _ = frame(name)
        self.reference = ideal + REFERENCE * (nadir - ideal)
        self._deviation = NOISE * (nadir - ideal) * self.problem.noisy
        self._rng = np.random.default_rng([seed, 1])
        self.true, self.seen, self._seconds = [], [], []

    def evaluate(self, X):
        true = self.problem.evaluate_batch(X)
        self.true.append(true)
        self.seen.append(true._replace(F=true.F + self._deviation * self._rng.normal(size=true.F.shape)))
        self._seconds += [process_time()] * len(true.X)
        return self.seen[-1]

    def results(self):
        """`seconds` is the CPU time of a proposal, from the 26th to the 50th."""
        true = Evaluation.joined(self.true)
        row = {f"at_{n}": shortfall(self.name, true.rows(slice(n))) for n in COUNTS if n <= self.budget}
        seconds = (self._seconds[49] - self._seconds[24]) / 25 if len(self._seconds) >= 50 else np.nan
        return row | {"failed": 1 - true.succeeded.mean(), "seconds": seconds}
