"""ZDT, DTLZ and WFG with two objectives, compiled so that a whole run of MOEA/D takes milliseconds."""

import math
from functools import partial

import numba
import numpy as np

from paretune.core.front import Front
from paretune.optimisers.loop import Loop
from paretune.optimisers.moead import Moead
from paretune.problems.pymoo_problem import PymooProblem, build_named

VARIABLES, WFG_POSITIONS = 10, 4
NAMES = ("zdt1", "zdt2", "zdt3", "zdt4", "zdt6", "dtlz1", "dtlz2", "dtlz3", "dtlz7", "wfg4", "wfg5", "wfg7")
ZDT1, ZDT2, ZDT3, ZDT4, ZDT6, DTLZ1, DTLZ2, DTLZ3, DTLZ7, WFG4, WFG5, WFG7 = range(len(NAMES))
compiled = numba.njit(cache=True, error_model="numpy")


@compiled
def _zdt(function, x):
    f1, tail = x[0], x[1:]
    g = 1 + 9 * tail.mean()
    if function == ZDT4:
        g = 1.0
        for value in tail:
            g += 10 + value**2 - 10 * math.cos(4 * math.pi * value)
    if function == ZDT6:
        f1, g = 1 - math.exp(-4 * f1) * math.sin(6 * math.pi * f1) ** 6, 1 + 9 * tail.mean() ** 0.25
    h = 1 - ((f1 / g) ** 2 if function in (ZDT2, ZDT6) else math.sqrt(f1 / g))
    return f1, g * h - (f1 * math.sin(10 * math.pi * f1) if function == ZDT3 else 0)


@compiled
def _dtlz(function, x):
    if function == DTLZ7:
        return x[0], 2 * (2 + 9 * x[1:].mean()) - x[0] * (1 + math.sin(3 * math.pi * x[0]))
    size = 1.0
    for value in x[1:]:
        gap = value - 0.5
        size += gap**2 if function == DTLZ2 else 100 * (1 + gap**2 - math.cos(20 * math.pi * gap))
    if function == DTLZ1:
        return size * x[0] / 2, size * (1 - x[0]) / 2
    return size * math.cos(x[0] * math.pi / 2), size * math.sin(x[0] * math.pi / 2)


@compiled
def _wfg(function, x):
    """Huband and others 2006. The three share a concave shape, and differ in their transformation."""
    position = distance = later_sum = 0.0
    for at in range(len(x) - 1, -1, -1):
        y = x[at] / (2 * at + 2)
        if function == WFG4:  # multimodal
            gap = (0.35 - y) / 0.7 if y <= 0.35 else (0.35 - y) / 1.3
            t = (1 + math.cos(122 * math.pi * (0.5 - gap)) + 40 * gap**2) / 12
        elif function == WFG5:  # deceptive
            t = np.float64(abs(y - 0.35) / 0.001)
            if t > 1:
                t = 0.05 + 0.95 * (y / 0.349 if y < 0.35 else (1 - y) / 0.649)
        elif at >= WFG_POSITIONS:  # shifted
            t = (0.35 - y) / 0.35 if y <= 0.35 else (y - 0.35) / 0.65
        else:  # biased by the later variables
            mean, middle = later_sum / (len(x) - 1 - at), 0.98 / 49.98
            t = y ** (0.02 + 49.98 * (middle - (1 - 2 * mean) * abs(math.floor(0.5 - mean) + middle)))
        later_sum += y
        if at < WFG_POSITIONS:
            position += t / WFG_POSITIONS
        else:
            distance += t / (len(x) - WFG_POSITIONS)
    return distance + 2 * math.sin(position * math.pi / 2), distance + 4 * math.cos(position * math.pi / 2)


@compiled
def _answer(function, questions, answers, count):
    for row in range(count):
        if function <= ZDT6:
            answers[row, 0], answers[row, 1] = _zdt(function, questions[row])
        elif function <= DTLZ7:
            answers[row, 0], answers[row, 1] = _dtlz(function, questions[row])
        else:
            answers[row, 0], answers[row, 1] = _wfg(function, questions[row])


class CompiledProblem(PymooProblem):
    """pymoo's problem of this name. Making one checks the compiled function against pymoo's."""

    def __init__(self, name):
        options = {"n_var": VARIABLES} | ({} if name.startswith("zdt") else {"n_obj": 2})
        options |= {"k": WFG_POSITIONS} if name.startswith("wfg") else {}
        super().__init__(build_named(name, options), name, options)
        self.function = NAMES.index(name)
        points = np.random.default_rng(0).uniform(self.lower, self.upper, (200, VARIABLES))
        np.testing.assert_allclose(self.compiled_objectives(points), self.evaluate(points)[0], atol=1e-8)

    def compiled_objectives(self, points):
        _answer(self.function, points, answers := np.empty((len(points), 2)), len(points))
        return answers


class _TrustingLoop(Loop):
    """It sees no evaluation, and would otherwise repeat the last ones."""

    def front(self, reported, solutions):
        return Front.of(reported, solutions)


class QuickMoead(Moead):
    """The product's search, calling the compiled function with no Python in between."""

    def run(self, problem, evaluations, seed):
        return self.drive(_TrustingLoop(problem, evaluations), seed)

    def _gene_genome(self, loop, genotype, population):
        genome, _ = super()._gene_genome(loop, genotype, population)
        answer = partial(_answer, loop.problem.function, genome.questions, genome.answers)
        return genome._replace(evaluator=id(answer)), answer
