"""The compiled algorithms beside pygmo's, pymoors' and pymoo's, with the same settings.

pygmo and pymoors are no dependencies. Install them to have their rows.
"""

import importlib
import itertools
import statistics
import sys
from functools import partial

import moocore
import numpy as np

from benchmarks.harness import Row, cpu_seconds
from paretune import Moead, Nsga2, Optimiser, make_problem

EVALUATIONS = 25_000
PROBLEMS = [(f"zdt{number}", 2) for number in (1, 2, 3, 4, 6)]
PROBLEMS += [(f"dtlz{number}", objectives) for number in range(1, 8) for objectives in (2, 3, 5)]
DIMENSIONS, POPULATIONS = (10, 30, 100), (20, 100, 500)


def installed(name):
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        print(f"{name} is not installed, so its rows are skipped.", file=sys.stderr)


def pygmo_front(pygmo, algorithm, name, objectives, dimension, population, seed):
    """With its own C++ problems. Its MOEA/D has differential evolution."""
    number, generations = int(name[-1]), EVALUATIONS // population - 1
    problem = pygmo.zdt(number, dimension) if "zdt" in name else pygmo.dtlz(number, dimension, objectives)
    if algorithm == "nsga2":
        search = pygmo.nsga2(generations, cr=0.9, eta_c=15, m=1 / dimension, eta_m=20, seed=seed)
    else:
        weights = "grid" if objectives == 2 else "low discrepancy"
        search = pygmo.moead(generations, weights, neighbours=min(20, population - 1), seed=seed)
    return pygmo.algorithm(search).evolve(pygmo.population(problem, population, seed=seed)).get_f()


def like_pygmos(algorithm, population):
    if algorithm == "nsga2":
        return Nsga2(population=population, mutation=1)
    return Moead(
        population=population, neighbours=min(20, population - 1), real_crossover="de", repair="bounce"
    )


class Race:
    """Two functions of a seed that give objectives. Each timing has a seed of its own."""

    def __init__(self, ours, theirs, repeats=3):
        self.fronts = [], []

        def run(side, solve):
            self.fronts[side].append(solve(len(self.fronts[side])))

        ours(0)  # It loads the kernels.
        seconds = cpu_seconds(partial(run, 0, ours), partial(run, 1, theirs), repeats=repeats)
        self.costs = [1e6 * one / EVALUATIONS for one in seconds]

    def gaps(self, problem):
        """Median IGD+, to the Pareto front or else to the best of both sides."""
        known = problem.known_front()
        union = moocore.filter_dominated(np.vstack([*self.fronts[0], *self.fronts[1]]))
        reference = known.front.objectives if known else union
        return [np.median([moocore.igd_plus(front, reference) for front in side]) for side in self.fronts]


def objectives_of(optimiser, problem, seed):
    return optimiser.run(problem, EVALUATIONS, seed).objectives


def beside_pygmo(pygmo, algorithm):
    costs, gaps = {}, []
    for (name, objectives), dimension, population in itertools.product(PROBLEMS, DIMENSIONS, POPULATIONS):
        problem = make_problem(
            name, dimension=dimension, **({} if "zdt" in name else {"objectives": objectives})
        )
        race = Race(
            partial(objectives_of, like_pygmos(algorithm, population), problem),
            partial(pygmo_front, pygmo, algorithm, name, objectives, dimension, population),
        )
        costs[f"{name}, {objectives} objectives, {dimension} variables, population {population}"] = race.costs
        gaps.append(np.add(race.gaps(problem), 1e-4))
    order = sorted(costs, key=lambda cell: costs[cell][1] / costs[cell][0])
    for cell in (*order[:3], order[-1]):
        which = "best" if cell == order[-1] else "worst"
        yield Row(f"{algorithm}, {which}: {cell}", *costs[cell], "pygmo", "CPU µs per evaluation")
    means = [statistics.geometric_mean(side) for side in zip(*costs.values(), strict=True)]
    yield Row(f"{algorithm}: geometric mean of {len(costs)} cells", *means, "pygmo", "CPU µs per evaluation")
    reached = sum(theirs >= 4 * ours for ours, theirs in costs.values())
    yield Row(f"{algorithm}: cells at four times pygmo's speed", reached, len(costs), "all cells", "cells")
    yield Row(f"{algorithm}: fronts", *np.exp(np.log(gaps).mean(axis=0)), "pygmo", "geometric mean IGD+")


def numpy_zdt1(X):
    g = 1 + 9 * X[:, 1:].mean(axis=1)
    return np.column_stack([X[:, 0], g - np.sqrt(X[:, 0] * g)])


def beside_pymoors(pymoors):
    def theirs(seed):
        search = pymoors.Nsga2(
            sampler=pymoors.RandomSamplingFloat(min=0, max=1),
            crossover=pymoors.SimulatedBinaryCrossover(distribution_index=15),
            mutation=pymoors.GaussianMutation(gene_mutation_rate=1 / 30, sigma=0.1),
            fitness_fn=numpy_zdt1,
            constraints_fn=pymoors.Constraints(lower_bound=0.0, upper_bound=1.0),
            num_vars=30,
            population_size=100,
            num_offsprings=100,
            num_iterations=EVALUATIONS // 100 - 1,
            mutation_rate=0.9,
            crossover_rate=0.9,
            verbose=False,
            seed=seed,
        )
        search.run()
        return search.population.fitness

    problem = make_problem(numpy_zdt1, lower=0, upper=1, dimension=30, vectorised=True)
    race = Race(partial(objectives_of, Nsga2(real_mutation="gaussian"), problem), theirs, repeats=7)
    yield Row("nsga2 on a NumPy ZDT1", *race.costs, "pymoors", "CPU µs per evaluation")
    yield Row("nsga2 on a NumPy ZDT1: fronts", *race.gaps(make_problem("zdt1")), "pymoors", "median IGD+")


def beside_pymoo():
    for algorithm, name in itertools.product(("nsga2", "nsga3", "rvea", "sms_emoa"), ("zdt1", "dtlz2")):
        problem = make_problem(name)
        ours, theirs = map(Optimiser.create, (algorithm, {"kind": "pymoo", "algorithm": algorithm}))
        race = Race(partial(objectives_of, ours, problem), partial(objectives_of, theirs, problem))
        yield Row(f"{algorithm} on {name}", *race.costs, "pymoo", "CPU µs per evaluation")
        yield Row(f"{algorithm} on {name}: fronts", *race.gaps(problem), "pymoo", "median IGD+")


def measure():
    if pygmo := installed("pygmo"):
        yield from beside_pygmo(pygmo, "nsga2")
        yield from beside_pygmo(pygmo, "moead")
    if pymoors := installed("pymoors"):
        yield from beside_pymoors(pymoors)
    yield from beside_pymoo()
