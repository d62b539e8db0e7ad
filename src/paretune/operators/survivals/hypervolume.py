"""Survival by hypervolume contribution, as in SMS-EMOA (Beume, Naujoks and Emmerich 2007).

What only one point dominates lies in a small box, which few other points reach into (Bringmann and
Friedrich 2009). What they leave of the box is measured exactly where that is quick, and else sampled.
"""

import math

import numpy as np
from numba import uint64

from paretune.kernels.compiled import linked_kernel, step
from paretune.kernels.intrinsics import count_ones, trailing_zeros
from paretune.kernels.simd import DOUBLES, broadcast, less_bits, load_at, store_at
from paretune.kernels.simd_maths import counting_from, if_less, min_of_lanes, minimum, rint
from paretune.operators.survivals.pool import FREE_INDICES, FREE_NUMBERS, Pool, drop_one_by_one, scale_front

EXACT_OBJECTIVES = 4
SAMPLES = 1024
_EXACT_WORK = 2**18
_PRIMES = [n for n in range(2, 114) if all(n % divisor for divisor in range(2, n))]
_STRIDES = np.sqrt(_PRIMES) % 1  # of a Kronecker sequence, one per objective
_WORSE, _SIDES = 1, 2  # rows of `numbers`


@step
def _measure_box(pool: Pool, count: int, member: int) -> float:
    """Each side ends at the nearest point that is worse in that objective alone."""
    worse, width, volume = pool.numbers[_WORSE], pool.scaled.shape[1], 1.0
    for block in range(0, count, DOUBLES):
        times = if_less(
            counting_from(float(block - member)) * counting_from(float(block - member)), 0.5, 2.0, 0.0
        )
        for objective in range(len(pool.scaled)):
            others = load_at(pool.scaled, objective * width + block)
            times = if_less(pool.scaled[uint64(objective), uint64(member)], others, times + 1.0, times)
        store_at(worse, block, times)
    for objective in range(len(pool.scaled)):
        own, upper = pool.scaled[objective, member], broadcast(1 + pool.reference_offset)
        for block in range(0, count, DOUBLES):
            others = load_at(pool.scaled, objective * width + block)
            upper = minimum(
                if_less(load_at(worse, block), if_less(own, others, 1.5, 0.5), others, math.inf), upper
            )
        pool.numbers[_SIDES, objective] = min_of_lanes(upper)
        volume *= pool.numbers[_SIDES, objective] - own
    return volume


@step
def _list_intruders(pool: Pool, count: int, member: int) -> int:
    """Note the corner that each other point has in the box, as shares of its sides."""
    uppers, width, intruders = pool.numbers[_SIDES], pool.scaled.shape[1], 0
    for block in range(0, count, DOUBLES):
        inside = -1
        for objective in range(len(pool.scaled)):
            inside &= less_bits(load_at(pool.scaled, objective * width + block), uppers[uint64(objective)])
        while inside:
            other, inside = block + trailing_zeros(inside), inside & (inside - 1)
            pool.indices[FREE_INDICES, intruders], intruders = other, intruders + (other != member)
    for objective in range(len(pool.scaled)):
        values, shares = pool.scaled[objective], pool.numbers[FREE_NUMBERS + objective]
        per_side = 1 / (uppers[objective] - values[member])
        for place, other in enumerate(pool.indices[FREE_INDICES, :intruders]):
            shares[place] = max(values[other] - values[member], 0.0) * per_side
    return intruders


@step
def _free_share(pool: Pool, intruders: int) -> float:
    """Slices along the last two objectives leave staircases, as the intruders rise in the first."""
    xs, ys, zs = pool.numbers[FREE_NUMBERS], pool.numbers[FREE_NUMBERS + 1], pool.numbers[FREE_NUMBERS + 2]
    ws, has_fourth = pool.numbers[FREE_NUMBERS + 3], len(pool.scaled) > 3
    share, w = 0.0, 0.0
    while w < 1:
        z, next_w, volume = 0.0, 1.0, 0.0
        while z < 1:
            next_z, area, height = 1.0, 1.0, 1.0
            for place in range(intruders):
                if has_fourth and ws[place] > w:
                    next_w = min(next_w, ws[place])
                    continue
                next_z = min(next_z, zs[place] if zs[place] > z else 1.0)
                lowered = min(height, 1.0 if zs[place] > z else ys[place])
                area, height = area - (height - lowered) * (1 - xs[place]), lowered
            volume, z = volume + area * (next_z - z), next_z
        share, w = share + volume * (next_w - w), next_w
    return share


@step
def _sampled_free_share(pool: Pool, intruders: int) -> float:
    """No sample may be free. Half a one is added, so that the box's size still tells such points apart."""
    free, objectives = 0.5, len(pool.scaled)
    for first in range(0, SAMPLES, DOUBLES):
        for objective in range(objectives):
            turns = counting_from(float(first)) * _STRIDES[objective]
            store_at(pool.numbers[_WORSE], objective * DOUBLES, turns - rint(turns) + 0.5)
        uncovered = 2**DOUBLES - 1
        for place in range(intruders):
            escapes = 0
            for objective in range(objectives):
                samples = load_at(pool.numbers[_WORSE], objective * DOUBLES)
                escapes |= less_bits(samples, pool.numbers[uint64(FREE_NUMBERS + objective), uint64(place)])
            uncovered &= escapes
            if not uncovered:
                break
        free += count_ones(uncovered)
    return free / SAMPLES


@step
def _area_in_plane(pool: Pool, count: int, member: int) -> float:
    xs, ys, left, right = pool.scaled[0], pool.scaled[1], member - 1, member + 1
    while left > 0 and xs[left] == math.inf:
        left -= 1
    while right < count and xs[right] == math.inf:
        right += 1
    far = 1 + pool.reference_offset
    return (min(xs[right], far) - xs[member]) * ((min(ys[left], far) if left >= 0 else far) - ys[member])


@step(forceinline=False)
def contribution(pool: Pool, start: int, count: int, member: int) -> float:
    if len(pool.scaled) == 2:
        return _area_in_plane(pool, count, member)
    box = _measure_box(pool, count, member)
    if not box > 0:
        return 0.0
    intruders, objectives = _list_intruders(pool, count, member), len(pool.scaled)
    if objectives <= EXACT_OBJECTIVES and intruders ** (objectives - 1) <= _EXACT_WORK:
        return box * _free_share(pool, intruders)
    return box * _sampled_free_share(pool, intruders)


@linked_kernel
def thin_by_hypervolume(pool: Pool, start: int, end: int, keep: int) -> int:
    if end > keep:
        scale_front(pool, start, end, 0)
        drop_one_by_one(pool, start, end, keep, contribution)
    return 0
