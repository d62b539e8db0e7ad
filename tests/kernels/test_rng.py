import numba
import numpy as np
import pytest
from scipy.stats import chisquare, kstest

from paretune.kernels.rng import new_state, randint, random_bits, shuffle, two_randints, uniform


@numba.njit
def fill(state, rows):
    for row in rows:
        row[0], row[1] = uniform(state), randint(state, 7)
        row[2], row[3] = two_randints(state, 5)
        shuffle(state, row[4:])
    return rows


def draws(seed):
    return fill(new_state(seed), np.tile(np.arange(8.0), (20_000, 1)))


def test_the_bits_are_those_of_splitmix64():
    draw, state = numba.njit(lambda state: random_bits(state)), np.zeros(1, np.uint64)
    assert [draw(state), draw(state)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@pytest.mark.parametrize(("columns", "outcomes"), [([1], 7), ([2, 3], 20), ([4, 5, 6, 7], 24)])
def test_every_outcome_is_equally_likely(columns, outcomes):
    counts = np.unique(draws(1)[:, columns], axis=0, return_counts=True)[1]
    assert len(counts) == outcomes
    assert chisquare(counts).pvalue > 0.001


def test_uniform_numbers_and_distinct_pairs():
    rows = draws(2)
    assert kstest(rows[:, 0], "uniform").pvalue > 0.001
    assert (rows[:, 2] != rows[:, 3]).all()
