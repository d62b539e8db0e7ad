"""The optimiser that is not ours, and the problems of the scenarios."""

import numba
import numpy as np

from paretune import Front, Moead, Optimiser, make_problem
from paretune.problems.ordering.generated import generate_system
from paretune.problems.ordering.problem import OrderProblem

PYGMO_SPACE = {
    "population": {"type": "integer", "range": [10, 200], "log": True},
    "weights": ["grid", "low_discrepancy", "random"],
    "decomposition": ["tchebycheff", "weighted", "bi"],
    "neighbours": {"type": "integer", "range": [3, 100], "log": True},
    "rate": [0.0, 1.0],
    "scale": [0.05, 1.0],
    "mutation_index": {"type": "real", "range": [1, 100], "log": True},
    "diversity": ["kept", "ignored"],
    "mating": {"type": "real", "range": [0, 1], "condition": 'diversity == "kept"'},
    "limit": {"type": "integer", "range": [1, 20], "log": True, "condition": 'diversity == "kept"'},
}
LONG_RUN, LONG_RUNS = 100_000, 4


class PygmoMoead(Optimiser):
    """pygmo's MOEA/D with its own defaults, on its own versions of ZDT and DTLZ."""

    population: int = 100
    weights: str = "grid"
    decomposition: str = "tchebycheff"
    neighbours: int = 20
    rate: float = 1.0
    scale: float = 0.5
    mutation_index: float = 20.0
    diversity: str = "kept"
    mating: float = 0.9
    limit: int = 2

    def run(self, problem, evaluations, seed):
        import pygmo

        number, size, seed = int(problem.name[-1]), len(problem.lower), seed % 2**32
        theirs = pygmo.zdt(number, size) if "zdt" in problem.name else pygmo.dtlz(number, size, 2)
        algorithm = pygmo.moead(
            gen=evaluations // self.population - 1,
            weight_generation=self.weights.replace("_", " "),
            decomposition=self.decomposition,
            neighbours=min(self.neighbours, self.population - 1),
            CR=self.rate,
            F=self.scale,
            eta_m=self.mutation_index,
            realb=self.mating,
            limit=self.limit,
            preserve_diversity=self.diversity == "kept",
            seed=seed,
        )
        population = pygmo.population(theirs, self.population, seed=seed)
        return Front.of(pygmo.algorithm(algorithm).evolve(population).get_f())


def _tour(cities, rng):
    """One round trip on two maps."""
    maps = rng.random((2, cities, 1, 2))
    first, second = np.linalg.norm(maps - maps.swapaxes(1, 2), axis=3)

    def lengths(order):
        one = other = 0.0
        for at in range(cities):
            one += first[order[at - 1], order[at]]
            other += second[order[at - 1], order[at]]
        return one, other

    return lengths


def _flow_shop(jobs, rng):
    """The makespan and the total tardiness on five machines."""
    times, due = rng.integers(1, 100, (jobs, 5)), rng.integers(200, 40 * jobs, jobs)

    def ends(order):
        free, tardiness = np.zeros(5), 0.0
        for job in order:
            end = 0.0
            for machine in range(5):
                end = free[machine] = max(end, free[machine]) + times[job, machine]
            tardiness += max(end - due[job], 0)
        return free[-1], tardiness

    return ends


def _assignment(size, rng):
    """Two flows between facilities, each times the distance between their places."""
    places, flows = rng.random((size, 1, 2)), rng.random((2, size, size)) ** 8
    distances = np.linalg.norm(places - places.swapaxes(0, 1), axis=2)

    def costs(order):
        one = other = 0.0
        for left in range(size):
            for right in range(left):
                one += flows[0, left, right] * distances[order[left], order[right]]
                other += flows[1, left, right] * distances[order[left], order[right]]
        return one, other

    return costs


def problem_named(name):
    """Those named like `tour30` are generated with that size. Real vectors have 10 variables."""
    kind = name.rstrip("0123456789")
    if kind == "system":
        return OrderProblem(generate_system(int(name[6:]), seed=1), name)
    if maker := {"tour": _tour, "shop": _flow_shop, "site": _assignment}.get(kind):
        size = int(name[4:])
        function = numba.njit(maker(size, np.random.default_rng(size)))
        return make_problem(function, name=name, variables={"order": {"type": "permutation", "size": size}})
    sizes = {"zdt": {"dimension": 10}, "dtlz": {"dimension": 10, "objectives": 2}, "wfg": {"dimension": 10}}
    return make_problem(name, **sizes.get(kind, {}))


def reference_front(problem):
    """The Pareto front, or for a generated problem the best of some long runs."""
    if not problem.name.startswith(("tour", "shop", "site", "system")):
        return problem.known_front().front.objectives
    optimisers = Moead(order_mutation="insertion"), Optimiser.create({"kind": "nsga2"})
    fronts = [o.run(problem, LONG_RUN, seed).objectives for o in optimisers for seed in range(LONG_RUNS)]
    return Front.of(np.vstack(fronts)).objectives
