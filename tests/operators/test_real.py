import numba
import numpy as np
import pytest
from scipy import stats

from paretune.kernels.rng import new_state
from paretune.operators.real import polynomial_mutation, sbx


@numba.njit
def vary(state, crossed, mutated, lower, upper):
    for row in range(len(mutated)):
        sbx(state, crossed[0, row], crossed[1, row], 20.0)
        polynomial_mutation(state, mutated[row], lower, upper, 0.1, 20.0)


@pytest.fixture(scope="module")
def children():
    crossed, mutated = np.ones((2, 2000, 40)) * [[[1]], [[-1]]], np.zeros((2000, 40))
    vary(new_state(1), crossed, mutated, np.full(40, -0.5), np.full(40, 0.5))
    return crossed, mutated


def test_sbx_crosses_half_the_variables_with_a_signed_spread(children):
    first, second = children[0]
    np.testing.assert_array_equal(first, -second)
    np.testing.assert_allclose([(first != 1).mean(axis=0), 2 * (first < 0).mean(axis=0)], 0.5, atol=0.07)
    spread = np.abs(first[first != 1])
    assert (
        stats.kstest(spread, lambda beta: np.where(beta < 1, beta**21 / 2, 1 - beta**-21 / 2)).pvalue > 0.01
    )


def test_mutation_has_its_rate_and_polynomial_steps(children):
    steps = children[1]
    np.testing.assert_allclose((steps != 0).mean(axis=0), 0.1, atol=0.025)
    assert stats.kstest(np.abs(steps[steps != 0]), lambda step: 1 - (1 - step) ** 21).pvalue > 0.01
