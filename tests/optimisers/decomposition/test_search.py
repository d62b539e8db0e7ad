import numpy as np
import pytest
from pymoo.decomposition.pbi import PBI
from pymoo.decomposition.tchebicheff import Tchebicheff
from pymoo.decomposition.weighted_sum import WeightedSum
from scipy.spatial.distance import cdist
from scipy.stats import ttest_ind

from paretune.core.weights import even_weights
from paretune.optimisers.decomposition.genome import SLOTS
from paretune.optimisers.decomposition.orders import new_order_genome
from paretune.optimisers.decomposition.search import evolve
from paretune.optimisers.decomposition.subproblems import nearest_weights
from paretune.optimisers.loop import Loop
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.ordering.generated import generate_system
from paretune.problems.ordering.problem import OrderProblem
from tests.optimisers.decomposition import plain

PROBLEM = OrderProblem(generate_system(24, 1), "small")


def last_population(evaluations, seed, **settings):
    moead = Optimiser.create({"kind": "moead", **settings})
    subproblems = moead.subproblems(Loop(PROBLEM, 10**6))._replace(axes=(0.0, 0.0))
    genome = new_order_genome(PROBLEM.graph, moead.population, moead)
    evolve(moead.schedule(subproblems, seed, SLOTS), subproblems, genome, evaluations)
    members = slice(moead.population)
    objectives, values = subproblems.objectives[:, members], subproblems.values[members]
    return subproblems._replace(objectives=objectives, values=values), genome.orders[:, : PROBLEM.size]


@pytest.mark.parametrize(
    "settings",
    [
        {"population": 2},
        {"population": 10, "mutation": 1, "crossover": 0.5},
        {"population": 600},
        {"normalise": True, "scalarising": "pbi", "order_crossover": "ox", "order_mutation": "insertion"},
        {"replacements": 100, "mating": 0},
    ],
)
def test_a_speculating_population_holds_repaired_orders_with_their_costs(settings):
    for evaluations in (601, 1500, 4000):
        subproblems, ahead = last_population(evaluations, 1, **settings)
        repaired, costs = PROBLEM.evaluate(ahead)
        assert (repaired == ahead).all()
        assert (costs == subproblems.objectives.T).all()


def test_populations_are_distributed_like_those_of_a_plain_moead():
    settings = {"population": 16, "crossover": 0.7, "mutation": 0.5, "neighbours": 6, "mating": 0.8}

    def summaries(populations):
        return [[*np.mean(v, axis=0), *v[0], *v[-1], len(np.unique(v, axis=0))] for v in populations]

    def least_p_value(**change):
        runs = (last_population(160, seed, **settings | change)[0].objectives.T for seed in range(1000))
        return ttest_ind(summaries(runs), expected, equal_var=False).pvalue.min()

    expected = summaries(plain.moead(PROBLEM.system, 160, s, **settings, replacements=2) for s in range(250))
    assert least_p_value() > 0.001
    for change in ({"replacements": 1}, {"crossover": 0.3}, {"mating": 0.2}):  # The test has power.
        assert least_p_value(**change) < 0.001


@pytest.mark.parametrize(
    ("name", "library"),
    [("tchebycheff", Tchebicheff()), ("weighted_sum", WeightedSum()), ("pbi", PBI(theta=3))],
)
def test_scalarised_values_equal_pymoo(name, library):
    subproblems, _ = last_population(500, 1, scalarising=name, penalty=3, normalise=True)
    gaps = (subproblems.objectives.T - subproblems.ideal) * subproblems.scale
    expected = library.do(gaps, np.maximum(even_weights(100, 2), 1e-4), _type="one_to_one").ravel()
    assert subproblems.values == pytest.approx(expected, abs=1e-6)


def test_normalising_divides_by_the_range_at_the_start_of_a_generation():
    before, _ = last_population(300, 1, normalise=True)
    after, _ = last_population(301, 1, normalise=True)
    assert 1 / after.scale == pytest.approx(before.objectives.max(axis=1) - before.ideal)


@pytest.mark.parametrize(("count", "objectives", "size"), [(100, 2, 20), (7, 2, 7), (30, 2, 5), (50, 4, 9)])
def test_neighbours_are_the_nearest_weights(count, objectives, size):
    distances = cdist(*[even_weights(count, objectives)] * 2)
    chosen = np.take_along_axis(distances, nearest_weights(count, objectives, size), axis=1)
    assert np.sort(chosen) == pytest.approx(np.sort(distances)[:, :size])
