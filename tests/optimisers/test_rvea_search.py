import moocore
import numpy as np
import pytest
from pymoo.problems import get_problem
from scipy.stats import mannwhitneyu

from paretune.core.weights import even_weights
from paretune.optimisers.surrogate.exploration import Exploration
from tests.optimisers.pymoo_rvea import pymoo_rvea


# With two objectives pymoo halves the penalty, so those use the default α, which leaves none.
@pytest.mark.parametrize(("name", "alpha"), [("zdt1", 1e6), ("zdt2", 1e6), ("dtlz2", 2.0)])
def test_converges_as_well_as_pymoos(name, alpha):
    problem, ours, theirs = get_problem(name, n_var=8), [], []
    front = problem.pareto_front(*[even_weights(200, 3)] * (problem.n_obj > 2))
    for seed in range(5):
        start, seen = np.random.default_rng(seed).random((32, 8)), []
        problem.callback = lambda _, out, seen=seen: seen.append(out["F"].copy())
        pymoo_rvea(problem, start, 4000, alpha, seed)
        theirs.append(moocore.igd_plus(np.vstack(seen), front))
        search = Exploration(32, 4000, alpha)
        _, values = search.explore(problem.evaluate, start, problem.evaluate(start), problem.n_obj, seed)
        ours.append(moocore.igd_plus(values, front))
    # Runs vary tenfold, so five settle little. The benchmark compares the medians of many.
    assert mannwhitneyu(ours, theirs, alternative="greater").pvalue > 0.05
    assert np.median(ours) < 0.02


@pytest.mark.parametrize(("population", "evaluations"), [(32, 2000), (5, 33), (8, 3)])
def test_spends_its_budget_in_the_box_even_on_a_flat_landscape(population, evaluations):
    asked = []

    def flat(points):
        asked.append(points.copy())
        return np.ones((len(points), 2))

    start = np.random.default_rng(0).random((50, 4)).round()
    points, _ = Exploration(population, evaluations, 1e6).explore(flat, start, np.ones((50, 2)), 2, seed=0)
    np.testing.assert_array_equal(points, np.vstack(asked))
    assert len(points) == evaluations
    assert ((points >= 0) & (points <= 1)).all()


def test_rescaling_spreads_the_search_over_objectives_of_unlike_size():
    def line(points):
        return np.column_stack([points[:, 0], 1e3 * (1 - points[:, 0] + points[:, 1])])

    start = np.random.default_rng(0).random((32, 2))
    points, _ = Exploration(32, 2000, 1e6).explore(line, start, line(start), 2, seed=0)
    assert np.histogram(points[-500:, 0], bins=5, range=(0, 1))[0].min() > 30
