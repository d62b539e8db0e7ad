import numpy as np
import pytest
from pymoo.operators.crossover.ox import ox as linear_ox

from paretune.kernels.compiled import kernel
from paretune.operators.permutation import insert, order_crossover, partially_mapped
from tests.optimisers.decomposition.plain import ox, pmx

SIZES = [2, 5, 16, 17, 70, 700]


def padded(row):
    return np.pad(row, (0, -len(row) % 16)).astype(np.uint16)


def cases(size):
    """Parents that are unrelated, shifted against each other, or equal, with two cuts."""
    random = np.random.default_rng(size)
    for case in range(12 if size > 100 else 150):
        first = random.permutation(size)
        second = [random.permutation(size), np.roll(first, random.integers(-3, 4))][case % 2]
        yield first.tolist(), second.tolist(), *sorted(random.choice(size, 2, replace=False).tolist())


@pytest.fixture(scope="module")
def apply():
    def all_four(children, places, donor_places, donor, low, high, marks):
        partially_mapped(children[0], places, donor_places, donor, low, high, marks)
        order_crossover(children[1], places, donor, low, high, False)
        order_crossover(children[3], places, donor, low, high, True)
        insert(children[2], donor[low], high)

    with pytest.MonkeyPatch.context() as patch:  # The cache would not notice edits to the steps.
        patch.setattr("paretune.kernels.compiled._cache_on_disk", lambda *_: None)
        compiled = kernel(all_four)

    def orders(first, second, low, high):
        places, marks = padded(np.argsort(first)), np.zeros(len(first), np.int64)
        children = np.tile(places, (4, 1))
        compiled(children, places, padded(np.argsort(second)), np.uint16(second), low, high, marks)
        children = children[:, : len(first)]
        assert (np.sort(children) == range(len(first))).all()
        return np.argsort(children).tolist()

    return orders


@pytest.mark.parametrize("size", SIZES)
def test_operators_equal_their_plain_definitions(size, apply):
    for first, second, low, high in cases(size):
        moved = [unit for unit in first if unit != second[low]]
        moved.insert(high, second[low])
        linear = linear_ox(second, first, (low, high)).tolist()
        expected = [pmx(first, second, low, high), ox(first, second, low, high), moved, linear]
        assert apply(first, second, low, high) == expected
