"""Sorting and searching without branches that the processor would have to guess."""

import math
from typing import NamedTuple

import numpy as np
from numba import uint64

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import step
from paretune.kernels.intrinsics import count_ones, trailing_zeros
from paretune.kernels.simd import DOUBLES, aligned, broadcast, less_bits, load_at, padded, store_at
from paretune.kernels.simd_maths import min_of_lanes, minimum

_BLOCK = 64
_ALL_LANES = 2**DOUBLES - 1


class Sorter(NamedTuple):
    keys: Floats  # the input, and two rows to merge between
    places: Array


def new_sorter(capacity: int) -> Sorter:
    width = padded(capacity) + DOUBLES
    return Sorter(aligned((3, width), np.float64), np.zeros((3, width), np.uint32))


@step
def _sort_block(sorter: Sorter, start: int, end: int, side: int) -> None:
    """A key's place is the number of smaller ones, plus the equal ones that were placed before it."""
    keys, taken, sorted_keys, places = (
        sorter.keys[0],
        sorter.places[0],
        sorter.keys[side],
        sorter.places[side],
    )
    for item in range(uint64(start), uint64(end)):
        taken[item] = 0
    for item in range(uint64(start), uint64(end)):
        smaller = start
        for block in range(start, end, DOUBLES):
            smaller += count_ones(less_bits(load_at(keys, block), keys[item]))
        place = uint64(smaller) + taken[uint64(smaller)]
        taken[uint64(smaller)] += 1
        sorted_keys[place], places[place] = keys[item], item


@step
def _merge(sorter: Sorter, side: int, start: int, middle: int, end: int) -> None:
    keys, places = sorter.keys[side], sorter.places[side]
    merged_keys, merged_places = sorter.keys[3 - side], sorter.places[3 - side]
    left, right = uint64(start), uint64(middle)
    for place in range(uint64(start), uint64(end)):
        takes_right = (left == uint64(middle)) | ((right < uint64(end)) & (keys[right] < keys[left]))
        source = right if takes_right else left
        merged_keys[place], merged_places[place] = keys[source], places[source]
        left, right = left + uint64(not takes_right), right + uint64(takes_right)


@step(forceinline=False)
def argsort(sorter: Sorter, count: int) -> None:
    """Sort the first keys of `sorter.keys[0]`, stably. `sorter.places[1]` then lists where they were."""
    store_at(sorter.keys, count, broadcast(math.inf))
    side, width = 1, _BLOCK
    while width < count:
        side, width = 3 - side, 2 * width
    for start in range(0, count, _BLOCK):
        _sort_block(sorter, start, min(start + _BLOCK, count), side)
    width = _BLOCK
    while width < count:
        for start in range(0, count, 2 * width):
            _merge(sorter, side, start, min(start + width, count), min(start + 2 * width, count))
        side, width = 3 - side, 2 * width


@step
def argmin(values: Floats, count: int) -> int:
    """The first place of the least value. Up to a multiple of eight, infinity must follow the values."""
    lowest = broadcast(math.inf)
    for block in range(0, count, DOUBLES):
        lowest = minimum(load_at(values, block), lowest)
    least = min_of_lanes(lowest)
    for block in range(0, count, DOUBLES):
        equal = less_bits(least, load_at(values, block)) ^ _ALL_LANES
        if equal:
            return block + trailing_zeros(equal)
    return 0
