"""Surrogate-assisted runs beside pymoo's RVEA with NumPy surrogates, both extrapolated from single cycles."""

import subprocess
import sys
from functools import partial

import moocore
import numpy as np
from pymoo.core.problem import Problem
from pymoo.problems import get_problem
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

from benchmarks.harness import Row, cpu_seconds
from paretune.core.weights import even_weights
from paretune.optimisers.loop import Loop
from paretune.optimisers.optimiser import Optimiser
from paretune.optimisers.surrogate.exploration import Exploration
from paretune.problems.bbob import BbobProblem
from tests.optimisers.pymoo_rvea import pymoo_rvea
from tests.surrogates import plain

PROBLEM = BbobProblem(20)
SIZES = (32, 256, 2048, 8192)
CYCLES = 5
PYMOO = "pymoo's RVEA with NumPy surrogates"
MEMORY = """
import psutil
from paretune.optimisers.loop import Loop
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.bbob import BbobProblem
run = Optimiser.create({"kind": "surrogate_rvea", "surrogate": "lr_knn", "batch": 128})
run = Loop(problem := BbobProblem(20), 8192).steps(run.new_search(problem, 8192, 1))
print(max(psutil.Process().memory_info().rss for _ in run) / 1e6)
"""


def optimiser(surrogate, batch=1):
    return Optimiser.create({"kind": "surrogate_rvea", "surrogate": surrogate, "batch": batch})


def our_cycles(search):
    for _ in range(CYCLES):
        points = search.propose(1)
        search.tell(PROBLEM.evaluate_batch(points))


def pymoo_cycle(name, normalised, values):
    seen = []

    class Model(Problem):
        def _evaluate(self, points, out, *_, **__):
            out["F"] = getattr(plain, name)(normalised, values, points)
            seen.append(out["F"])

    # pymoo is spared the start from the whole archive, which would cost it several times as much.
    pymoo_rvea(Model(n_var=20, n_obj=2, xl=0.0, xu=1.0), normalised[-32:], 2000, 1e6, seed=1)
    NonDominatedSorting().do(np.vstack(seen))


def whole_run(name):
    """Our seconds and pymoo's, and the last search. Large batches grow a typical archive quickly."""
    seconds = []
    search = optimiser(name, batch=32).new_search(PROBLEM, SIZES[-1], seed=1)
    for spent in Loop(PROBLEM, SIZES[-1]).steps(search):
        if spent in SIZES:
            theirs = partial(pymoo_cycle, name, search.archive.normalised, search.archive.targets())
            seconds.append(cpu_seconds(partial(our_cycles, search), theirs))
    return np.trapezoid(seconds, SIZES, axis=0) / [CYCLES, 1], search


def distance_loop(name, search):
    queries, normalised = search.sample[0], search.archive.normalised
    left, right = np.ones((2, 1024, 1024), np.float32)
    ours, product = cpu_seconds(partial(search.model.predict, queries), lambda: left @ right)
    limit = product / 1024**3 * normalised.size * len(queries)
    return Row(f"{name}: 2000 predictions from 8192 points", ours, limit, "the float32 matrix-product limit")


def convergence(name, alpha):
    problem, distances = get_problem(name, n_var=10), []
    front = problem.pareto_front(*[even_weights(200, 3)] * (problem.n_obj > 2))
    for seed in range(31):
        start, seen = np.random.default_rng(seed).random((32, 10)), []
        problem.callback = lambda _, out, seen=seen: seen.append(out["F"].copy())
        pymoo_rvea(problem, start, 4000, alpha, seed)
        theirs = np.vstack(seen)
        _, ours = Exploration(32, 4000, alpha).explore(
            problem.evaluate, start, theirs[:32], problem.n_obj, seed
        )
        distances.append([moocore.igd_plus(values, front) for values in (ours, theirs)])
    return Row(f"RVEA on {name}", *np.median(distances, axis=0), "pymoo's RVEA", "median IGD+")


def run_seconds(name, evaluations, batch=1):
    optimiser(name).run(PROBLEM, 34, seed=1)
    return cpu_seconds(lambda: optimiser(name, batch).run(PROBLEM, evaluations, 1), repeats=1)[0]


def measure():
    total = np.zeros(2)
    for name in ("no_structure", "knn", "idw", "idwr", "lr_knn"):
        seconds, search = whole_run(name)
        total += seconds
        yield Row(f"{name}: a run of 8192", *seconds, PYMOO)
        if name in ("knn", "idw"):
            yield distance_loop(name, search)
    yield Row("all five", *total, PYMOO)
    megabytes = float(subprocess.check_output([sys.executable, "-c", MEMORY]))
    yield Row("lr_knn: a run of 8192", megabytes, 500, "the target", "MB")
    yield Row("kriging: a run of 256", run_seconds("kriging", 256), 30, "the target")
    # Batches of 8 have an eighth of the cycles but nearly every refit, so this errs on the slow side.
    yield Row("kriging: a run of 1792", 8 * run_seconds("kriging", 1792, batch=8), 600, "the target")
    each = run_seconds("adaptive", 1792) / 1792 * 1000
    yield Row("adaptive: an evaluation, over 1792", each, 50, "the target", "CPU ms")
    for name, alpha in (("zdt1", 1e6), ("zdt2", 1e6), ("dtlz2", 2.0)):
        yield convergence(name, alpha)
