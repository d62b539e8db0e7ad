import numpy as np
import pytest
from pymoo.operators.crossover.sbx import cross_sbx
from pymoo.operators.mutation.pm import mut_pm
from scipy import stats

from paretune import Variables, Variation

COUNT, SIZE = 4000, 11
BOX = Variables.box(-1, 3, SIZE)
LOWER, UPPER = BOX.lower, BOX.upper


def children(*parents, box=BOX, **keys):
    designs, order = np.outer(parents, np.ones(len(box))), np.arange(4) % len(parents)
    keys = {"crossover": 1, "mutation": 0} | keys
    return Variation(**keys).children(box, designs, np.tile(order, (COUNT, 1)), seed=1)


def mutated(parent, **keys):
    return children(parent, crossover=0, mutation=1, **keys)


def are_alike(ours, theirs):
    return stats.ks_2samp(ours.ravel(), theirs.ravel()).pvalue > 0.001


@pytest.mark.parametrize(("first", "second", "index"), [(0.5, 1.5, 20), (2.9, -0.5, 2), (-1, 0, 0.5)])
def test_sbx_is_distributed_like_pymoos(first, second, index):
    parents, half = np.ones((2, COUNT, SIZE)) * [[[first]], [[second]]], np.full((COUNT, 1), 0.5)
    theirs = cross_sbx(
        parents, LOWER, UPPER, 2 * half * index, half, half, random_state=np.random.default_rng(1)
    )[0]
    assert are_alike(children(first, second, crossover_index=index), theirs)
    assert not are_alike(children(first, second, crossover_index=2 * index + 1), theirs)


def test_unbounded_sbx_crosses_half_the_variables_with_a_signed_spread():
    child = children(
        1, -1, box=Variables.box(-9, 9, SIZE), real_crossover="unbounded_sbx", crossover_index=20
    )
    np.testing.assert_allclose([(child != 1).mean(axis=0), 2 * (child < 0).mean(axis=0)], 0.5, atol=0.05)
    spread = np.abs(child[child != 1])
    assert (
        stats.kstest(spread, lambda beta: np.where(beta < 1, beta**21 / 2, 1 - beta**-21 / 2)).pvalue > 0.01
    )


@pytest.mark.parametrize(("name", "trial"), [("de", 0.5), ("de_rand", 1.5)])
@pytest.mark.parametrize("rate", [0, 0.3, 1])
def test_differential_evolution_crosses_one_gene_and_a_share_of_the_rest(name, trial, rate):
    child = children(0, 2.5, 0.5, 1, real_crossover=name, de_scale=0.25, de_rate=rate)
    assert np.isin(child, [0, trial]).all() and child.any(axis=1).all()
    np.testing.assert_allclose((child == trial).mean(axis=0), (1 + rate * (SIZE - 1)) / SIZE, atol=0.03)


def test_blend_is_even_around_the_parents():
    child = children(0.5, 1.5, real_crossover="blend", blend_alpha=0.25)
    assert stats.kstest(child.ravel(), "uniform", (0.25, 1.5)).pvalue > 0.001


@pytest.mark.parametrize(("parent", "index"), [(1, 20), (2.9, 5), (-1 + 1e-9, 20), (-0.999, 0)])
def test_polynomial_mutation_is_distributed_like_pymoos(parent, index):
    start, ones = np.full((COUNT, SIZE), float(parent)), np.ones(COUNT)
    theirs = mut_pm(start, LOWER, UPPER, ones * index, ones, False, random_state=np.random.default_rng(1))
    assert are_alike(mutated(parent, mutation_index=index, mutated_genes=SIZE), theirs)


@pytest.mark.parametrize(
    ("name", "law"), [("gaussian", stats.norm(1, 0.2)), ("uniform", stats.uniform(0.8, 0.4))]
)
def test_other_mutations_have_their_rate_and_their_steps(name, law):
    child = mutated(1, box=Variables.box(-1, 3, 70), real_mutation=name, mutation_width=0.05, mutated_genes=7)
    np.testing.assert_allclose((child != 1).mean(axis=0), 0.1, atol=0.02)
    assert stats.kstest(child[child != 1], law.cdf).pvalue > 0.001


def test_each_probability_decides_for_a_whole_child():
    crossed = children(0, 1, real_crossover="blend", crossover=0.3) != 0
    changed = children(0, crossover=0, mutation=0.6, mutated_genes=SIZE) != 0
    for cells, share in ((crossed, 0.3), (changed, 0.6)):
        assert cells.any(axis=1).mean() == pytest.approx(share, abs=0.03) == cells.all(axis=1).mean()


@pytest.mark.parametrize(
    ("repair", "low", "high"), [("clip", 3, 3), ("reflect", 2.5, 2.5), ("bounce", 2, 3), ("random", -1, 3)]
)
def test_a_repair_brings_back_a_value_of_3_5_that_came_from_2(repair, low, high):
    child = children(2, 3, 0, real_crossover="de", repair=repair)
    np.testing.assert_allclose(np.quantile(child, [0, 0.5, 1]), [low, (low + high) / 2, high], atol=0.05)
