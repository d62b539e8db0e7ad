"""Random numbers for compiled code: SplitMix64 (Steele, Lea and Flood 2014) over an explicit state."""

import numpy as np
from numba import uint64

from paretune.core.arrays import Array
from paretune.kernels.compiled import step


def new_state(seed: int) -> Array:
    return np.random.SeedSequence(seed).generate_state(1, np.uint64)


@step
def random_bits(state: Array) -> int:
    state[0] += uint64(0x9E3779B97F4A7C15)
    mixed = state[0]
    mixed = (mixed ^ (mixed >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> uint64(27))) * uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> uint64(31))


@step
def uniform(state: Array) -> float:
    """A number in [0, 1)."""
    return float(np.int64(random_bits(state) >> uint64(11))) * 2.0**-53


@step
def _scaled(bits: int, bound: int) -> np.int64:
    return np.int64((bits * uint64(bound)) >> uint64(32))


@step
def randint(state: Array, bound: int) -> np.int64:
    """An integer in [0, bound)."""
    return _scaled(random_bits(state) >> uint64(32), bound)


@step
def two_randints(state: Array, bound: int) -> tuple[int, int]:
    """Two distinct integers in [0, bound)."""
    bits = random_bits(state)
    first, second = _scaled(bits >> uint64(32), bound), _scaled(bits & uint64(0xFFFFFFFF), bound - 1)
    return first, second + (second >= first)


@step
def shuffle(state: Array, items: Array) -> None:
    for last in range(len(items) - 1, 0, -1):
        other = randint(state, last + 1)
        items[last], items[other] = items[other], items[last]
