"""Crossover and mutation of orders. They work on places: the position of each unit."""

import numpy as np

from paretune.core.arrays import Array
from paretune.kernels.compiled import step
from paretune.kernels.intrinsics import trailing_zeros
from paretune.kernels.simd import LANES, broadcast, less_bits, load_at, store_at
from paretune.kernels.simd_shuffles import total

# A mark lists units: its low bits flag them within a block of lanes, and the rest say where that starts.
_FLAGS = 2**LANES - 1


@step
def _pop_unit(marks: Array, count: np.uint64) -> tuple[np.uint64, np.uint64]:
    """Take a unit from the last mark. Returns it, and how many marks remain."""
    last = count - np.uint64(1)
    mark = marks[last]
    marks[last] = rest = mark & (mark - 1)
    return np.uint64((mark >> LANES) + trailing_zeros(mark)), last + np.uint64(rest & _FLAGS != 0)


@step
def _take_segment(
    child: Array, places: Array, donor_places: Array, low: int, high: int, marks: Array
) -> tuple[np.uint64, int]:
    """Give the units of the donor's segment their places there, and mark the units that they displace.

    Returns the number of marks, and the sum of the positions that fall vacant, as a lane wraps it.
    """
    count, vacancies, length = np.uint64(0), broadcast(child.dtype.type(0)), high - low + 1
    for start in range(0, len(child), LANES):
        own, donors = load_at(places, start), load_at(donor_places, start)
        was_inside, arrives = own - low < length, donors - low < length
        store_at(child, start, own + (donors - own) * arrives)
        vacancies += own * (arrives > was_inside)
        displaced = less_bits(arrives, was_inside)
        marks[count] = start << LANES | displaced
        count += np.uint64(displaced != 0)
    return count, total(vacancies)


@step
def partially_mapped(
    child: Array, places: Array, donor_places: Array, donor_order: Array, low: int, high: int, marks: Array
) -> None:
    """PMX (Goldberg and Lingle 1985): a parent's `places`, with the donor's segment from `low` to `high`.

    A displaced unit moves to where its displacer was, again and again until it is outside the segment.
    Such chains are few but long. So two advance at once, and the last unit takes the last vacancy.
    """
    count, vacancies = _take_segment(child, places, donor_places, low, high, marks)
    if count == 0:
        return
    width = np.uint64(high - low)
    unit, count = _pop_unit(marks, count)
    position = places[unit]
    while count:
        rival, count = _pop_unit(marks, count)
        rival_position = places[rival]
        while max(np.uint64(position - low), np.uint64(rival_position - low)) <= width:
            position, rival_position = places[donor_order[position]], places[donor_order[rival_position]]
        child[unit], child[rival] = position, rival_position
        settled = np.uint64(position - low) > width
        vacancies -= position if settled else rival_position
        unit, position = rival if settled else unit, rival_position if settled else position
    child[unit] = vacancies


@step
def order_crossover(
    child: Array, places: Array, donor_order: Array, low: int, high: int, is_linear: bool
) -> None:
    """OX (Davis 1985): a parent's units from `low` to `high` stay. The rest follow in the donor's order.

    They follow from after the segment, or in linear OX (Falkenauer and Bouffouix 1991) from the start.
    """
    size = len(donor_order)
    first = 0 if is_linear else high + 1
    free = first % size
    for turn in range(first, first + size):
        free = high + 1 if is_linear and free == low else free
        unit = donor_order[turn if turn < size else turn - size]
        stays = low <= places[unit] <= high
        child[unit] = places[unit] if stays else free
        free += not stays
        free = free if free < size else 0


@step
def insert(places: Array, unit: int, position: int) -> None:
    """Move a unit to a position, and shift the units in between."""
    origin = np.int64(places[unit])
    low, length, shift = min(origin, position), abs(origin - position) + 1, 1 if position < origin else -1
    for start in range(0, len(places), LANES):
        block = load_at(places, start)
        store_at(places, start, block + (block - low < length) * shift)
    places[unit] = position
