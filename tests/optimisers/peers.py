"""pymoo's algorithms with its own operators, and problems of each kind. The benchmarks use them too."""

import numpy as np
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.algorithms.moo.rvea import RVEA
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.core.problem import Problem
from pymoo.decomposition.tchebicheff import Tchebicheff
from pymoo.operators.crossover.ox import OrderCrossover
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.operators.mutation.bitflip import BitflipMutation
from pymoo.operators.mutation.inversion import InversionMutation
from pymoo.operators.mutation.pm import PM
from pymoo.operators.sampling.rnd import BinaryRandomSampling, PermutationRandomSampling
from pymoo.optimize import minimize

from paretune import Optimiser, make_problem
from paretune.core.weights import even_weights
from paretune.optimisers.pymoo_bridge import seeded_ties

ALGORITHMS = {"nsga2": NSGA2, "nsga3": NSGA3, "sms_emoa": SMSEMOA, "rvea": RVEA, "moead": MOEAD}
NEIGHBOURS = 10


def knapsack(items, seed):
    """The most of two profits, for at most half of the weight."""
    weight, *profits = np.random.default_rng(seed).integers(10, 100, (3, items))

    def values(x):
        return (*(x @ profit for profit in profits), x @ weight - weight.sum() / 2)

    options = {"variables": {"x": {"type": "binary", "size": items}}, "constraints": 1, "maximise": [1, 2]}
    return make_problem(values, name=f"knapsack{items}", vectorised=True, **options)


def leading_and_trailing(bits):
    def values(x):
        return -np.cumprod(x, axis=1).sum(axis=1), -np.cumprod(~x[:, ::-1], axis=1).sum(axis=1)

    variables = {"x": {"type": "binary", "size": bits}}
    return make_problem(values, name=f"lotz{bits}", variables=variables, vectorised=True)


def tour(cities, seed):
    """One round trip on two maps."""
    maps = np.random.default_rng(seed).random((2, cities, 2))

    def values(x):
        return [np.linalg.norm(own[x] - own[np.roll(x, 1, axis=1)], axis=2).sum(axis=1) for own in maps]

    variables = {"x": {"type": "permutation", "size": cities}}
    return make_problem(values, name=f"tour{cities}", variables=variables, vectorised=True)


def schedule(jobs, seed):
    """The total and the greatest lateness of jobs on one machine."""
    rng = np.random.default_rng(seed)
    lengths, weights, due = (
        rng.integers(1, 20, jobs),
        rng.integers(1, 9, jobs),
        rng.integers(0, 8 * jobs, jobs),
    )

    def values(x):
        ends = lengths[x].cumsum(axis=1)
        return (ends * weights[x]).sum(axis=1) / (10 * jobs), (ends - due[x]).max(axis=1)

    variables = {"x": {"type": "permutation", "size": jobs}}
    return make_problem(values, name=f"schedule{jobs}", variables=variables, vectorised=True)


class _Theirs(Problem):
    """pymoo's MOEA/D takes no constraints, so it gets a penalty that puts feasibility first."""

    def __init__(self, ours, penalises):
        self.ours, self.penalty = ours, 1e9 * penalises
        constraints = bool(ours.constraint_names) and not penalises
        super().__init__(len(ours.lower), ours.objectives, int(constraints), xl=ours.lower, xu=ours.upper)

    def _evaluate(self, x, out, *_, **__):
        objectives, violation = self.ours.evaluate(x)
        out["F"] = objectives + self.penalty * (violation + (violation > 0))[:, None]
        if self.n_ieq_constr:
            out["G"] = violation


def pymoos_front(name, problem, population, evaluations, seed):
    kind, operators = problem.variables.types[0], {}
    crossover = 0.9 if name in ("nsga2", "sms_emoa") else 1.0
    mutation = 1.0 if name == "moead" else 0.9
    if kind == "binary":
        operators = {"sampling": BinaryRandomSampling(), "crossover": UniformCrossover(prob=crossover)}
        operators["mutation"] = BitflipMutation(prob=mutation)
    elif kind == "permutation":
        operators = {"sampling": PermutationRandomSampling(), "crossover": OrderCrossover(prob=crossover)}
        operators["mutation"] = InversionMutation(prob=mutation**0.5)  # It draws against this twice.
    elif name == "moead":
        operators = {"crossover": SBX(prob=1.0, eta=20), "mutation": PM(prob=1.0, eta=20)}
    if name == "moead":
        operators |= {"n_neighbors": NEIGHBOURS, "prob_neighbor_mating": 1.0, "decomposition": Tchebicheff()}
    size = (
        population if name in ("nsga2", "sms_emoa") else even_weights(population, problem.objectives).copy()
    )
    with seeded_ties(seed):
        theirs, end = _Theirs(problem, name == "moead"), ("n_gen", evaluations // population)
        result = minimize(theirs, ALGORITHMS[name](size, **operators), end, seed=seed)
    objectives, violation = problem.evaluate(result.pop.get("X"))
    return objectives[violation <= 0]


def with_pymoos_settings(name, problem, population, **changes):
    settings = {"kind": name, "population": population}
    if name == "moead":  # pymoo's replaces any number, but only neighbours, wherever the parents came from.
        settings |= {
            "neighbours": NEIGHBOURS,
            "mating": 1,
            "replacements": population,
            "real_crossover": "sbx",
        }
        settings |= {"order_crossover": "lox", "order_mutation": "inversion"}
        settings["mutation"] = 1.0 if problem.variables.permutations else 0.2
    return Optimiser.create(settings | changes)
