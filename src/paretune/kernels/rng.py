"""Random numbers for compiled code: SplitMix64 (Steele, Lea and Flood 2014) over an explicit state."""

import math
from typing import Any

import numpy as np
from numba import _helperlib, uint64

from paretune.core.arrays import Array
from paretune.kernels.compiled import step
from paretune.kernels.simd import DOUBLES
from paretune.kernels.simd_maths import counting_from, reinterpret

_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_BITS_OF_ONE = np.float64(1).view(np.uint64)


def new_state(seed: int) -> Array:
    return np.random.SeedSequence(seed).generate_state(1, np.uint64)


def seed_numba(seed: int) -> None:
    """The two generators that a user's compiled code draws from in this thread."""
    helpers: Any = _helperlib
    for state in (helpers.rnd_get_py_state_ptr(), helpers.rnd_get_np_state_ptr()):
        helpers.rnd_seed(state, seed)


@step
def scrambled(mixed: Any) -> Any:
    mixed = (mixed ^ (mixed >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> uint64(27))) * uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> uint64(31))


@step
def random_bits(state: Array) -> int:
    state[0] += _GAMMA
    return scrambled(state[0])


@step
def random_lanes(state: Array) -> Any:
    """The next eight results of `random_bits`, as one vector."""
    counters = counting_from(uint64(1)) * _GAMMA + state[0]
    state[0] += uint64(DOUBLES) * _GAMMA
    return scrambled(counters)


@step
def uniform_lanes(bits: Any) -> Any:
    """Numbers in [0, 1) from the top 52 bits of each lane."""
    return reinterpret((bits >> uint64(12)) ^ _BITS_OF_ONE) - 1.0


@step
def uniform(state: Array) -> float:
    """A number in [0, 1)."""
    return float(np.int64(random_bits(state) >> uint64(11))) * 2.0**-53


@step
def normal(state: Array) -> float:
    """By Box and Muller's transform."""
    return math.sqrt(-2 * math.log(1 - uniform(state))) * math.cos(2 * math.pi * uniform(state))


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
