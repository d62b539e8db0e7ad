"""Crossover, mutation and bound repair of real and whole numbers. Crossover takes eight genes at once."""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import uint64

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import linked_kernel, step
from paretune.kernels.elementary import ROUGH, power
from paretune.kernels.intrinsics import trailing_zeros
from paretune.kernels.rng import normal, randint, random_lanes, uniform, uniform_lanes
from paretune.kernels.simd import DOUBLES, broadcast, less_bits, load_at, store_at
from paretune.kernels.simd_maths import absolute, counting_from, if_less, minimum
from paretune.operators.mutation_rate import GENES_AT_ONCE, Rate, mutated_genes

CROSSOVERS = ("sbx", "unbounded_sbx", "de", "de_rand", "blend")
MUTATIONS = ("polynomial", "gaussian", "uniform")
REPAIRS = ("clip", "reflect", "bounce", "random")
_SBX, _UNBOUNDED_SBX, _DE, _DE_RAND, _BLEND = range(5)
_POLYNOMIAL, _GAUSSIAN, _UNIFORM = range(3)
_CLIP, _REFLECT, _BOUNCE, _RANDOM = range(4)
_TINY = 1e-300
_NEAR_BOUND = 0.01


class NumberOperators(NamedTuple):
    bounds: Floats  # the lower and the upper ones, padded like the genes; then the last child's moves
    state: Array
    reals: int
    logarithms: int  # Those of whole numbers follow the reals, up to here.
    end: int  # of the other whole numbers
    crossover: int
    spread: float  # SBX's distribution index, DE's scale F, or blend's α
    de_rate: float
    mutation: int
    width: float  # polynomial mutation's distribution index, or another's width as a share of the range
    rate: Rate
    repair: int


@step
def _sbx(operators: NumberOperators, own: Any, other: Any, lower: Any, upper: Any) -> Any:
    """Deb and Agrawal 1995. Each gene crosses with probability 0.5, and then lands near either parent."""
    bits, exponent = random_lanes(operators.state), operators.spread + 1
    middle, half = (own + other) * 0.5, (own - other) * 0.5
    half = if_less(uniform_lanes(bits << uint64(63)), 0.5, half, 0.0 - half)
    mass = broadcast(2.0)  # Deb's α: twice the probability of β that keeps the child within its bounds
    if operators.crossover == _SBX:
        room = if_less(half, 0.0, middle - lower, upper - middle)
        mass -= power(minimum(absolute(half) / max(room, _TINY), 1.0), exponent, ROUGH)
    draw = uniform_lanes(bits) * mass
    beta = power(minimum(draw, 2.0 - draw), if_less(draw, 1.0, 1 / exponent, -1 / exponent), ROUGH)
    return if_less(uniform_lanes(bits << uint64(62)), 0.5, middle + beta * half, own)


@step
def _differential(operators: NumberOperators, rows: Floats, mating: np.void, start: int, forced: int) -> Any:
    """DE/current/1/bin, as in MOEA/D-DE, or DE/rand/1/bin. The gene `forced` always crosses."""
    own = load_at(rows[mating["first"]], start)
    base = load_at(rows[mating["fourth"]], start) if operators.crossover == _DE_RAND else own
    difference = load_at(rows[mating["second"]], start) - load_at(rows[mating["third"]], start)
    trial = base + difference * operators.spread
    if operators.de_rate == 1:
        return trial
    crossed = if_less(uniform_lanes(random_lanes(operators.state)), operators.de_rate, trial, own)
    return if_less(absolute(counting_from(float(start - forced))), 0.5, trial, crossed)


@step
def _blend(operators: NumberOperators, own: Any, other: Any) -> Any:
    """BLX-α (Eshelman and Schaffer 1993)."""
    share = uniform_lanes(random_lanes(operators.state)) * (1 + 2 * operators.spread) - operators.spread
    return own + share * (other - own)


@step
def _repaired(repair: int, state: Array, value: float, before: float, lower: float, upper: float) -> float:
    """A value within its bounds. `before` is the valid one that it came from."""
    bound = min(max(value, lower), upper)
    if value == bound or repair == _CLIP:
        return bound
    if repair == _REFLECT:
        value = 2 * bound - value
    elif repair == _BOUNCE:
        value = bound + uniform(state) * (before - bound)
    else:
        value = lower + uniform(state) * (upper - lower)
    return min(max(value, lower), upper)


@step
def _cross(operators: NumberOperators, rows: Floats, mating: np.void, is_sibling: bool) -> None:
    child, parent, mate = rows[mating["child"]], rows[mating["first"]], rows[mating["second"]]
    lowers, uppers, state = operators.bounds[0], operators.bounds[1], operators.state
    state[0] = mating["crossover_seed"]
    forced = randint(state, operators.end)
    for start in range(0, operators.end, DOUBLES):
        own, lower, upper = load_at(parent, start), load_at(lowers, start), load_at(uppers, start)
        if not mating["is_crossed"]:
            genes = own
        elif (
            is_sibling and operators.crossover == _UNBOUNDED_SBX
        ):  # Without bounds, their moves are opposite.
            genes = own - load_at(operators.bounds[2], start)
        elif operators.crossover <= _UNBOUNDED_SBX:
            genes = _sbx(operators, own, load_at(mate, start), lower, upper)
            store_at(operators.bounds[2], start, genes - own)
        elif operators.crossover == _BLEND:
            genes = _blend(operators, own, load_at(mate, start))
        else:
            genes = _differential(operators, rows, mating, start, forced)
        outside = 0 if operators.repair == _CLIP else less_bits(genes, lower) | less_bits(upper, genes)
        store_at(child, start, genes if outside else minimum(max(genes, lower), upper))
        while outside:
            gene, outside = uint64(start + trailing_zeros(outside)), outside & (outside - 1)
            child[gene] = _repaired(
                operators.repair, state, child[gene], parent[gene], lowers[gene], uppers[gene]
            )


@step
def _polynomial_shift(draw: float, position: float, index: float) -> float:
    """Deb's bounded δ for a gene at `position`, both as shares of its range."""
    folded, room, exponent = 2 * min(draw, 1 - draw), position if draw < 0.5 else 1 - position, index + 1
    if room * exponent < _NEAR_BOUND:  # Single precision would lose such steps, and they are nearly uniform.
        return math.copysign((1 - folded) * room, draw - 0.5)
    beyond = np.float32(1 - room) ** np.float32(exponent)
    return math.copysign(
        1 - np.float32(folded + (1 - folded) * beyond) ** np.float32(1 / exponent), draw - 0.5
    )


@step(forceinline=False)
def _round(
    operators: NumberOperators, child: Floats, gene: np.uint64, before: float, least_step: float
) -> None:
    """Where rounding would lead back to `before`, take the step. At a bound, it goes the other way."""
    value, lower, upper = child[gene], operators.bounds[0, gene], operators.bounds[1, gene]
    is_logarithm = gene < uint64(operators.logarithms)
    if is_logarithm:
        value, before, lower, upper = math.exp(value), math.exp(before), math.exp(lower), math.exp(upper)
    lower, upper = np.rint(lower + 0.5), np.rint(upper - 0.5)
    value = min(max(np.rint(value), lower), upper)
    if value == np.rint(before):
        value += least_step if lower <= value + least_step <= upper else -least_step * (lower < upper)
    child[gene] = math.log(value) if is_logarithm else value + 0.0


@step
def _mutate_gene(operators: NumberOperators, child: Floats, gene: np.uint64) -> None:
    state, before = operators.state, child[gene]
    lower, upper = operators.bounds[0, gene], operators.bounds[1, gene]
    if operators.mutation == _POLYNOMIAL:
        shift = _polynomial_shift(
            uniform(state), (before - lower) / max(upper - lower, _TINY), operators.width
        )
    else:
        shift = operators.width * (
            normal(state) if operators.mutation == _GAUSSIAN else 2 * uniform(state) - 1
        )
    shift *= upper - lower
    child[gene] = _repaired(operators.repair, state, before + shift, before, lower, upper)
    if gene >= uint64(operators.reals):
        _round(operators, child, gene, before, math.copysign(1.0, shift))


@step
def _mutate(operators: NumberOperators, child: Floats) -> None:
    """The state's first draw decides for the whole child, whatever the type of its genes."""
    if uniform(operators.state) < operators.rate[0]:
        for start in range(0, operators.end, GENES_AT_ONCE):
            genes = mutated_genes(operators.state, operators.rate, operators.end - start)
            while genes:
                _mutate_gene(operators, child, uint64(start + trailing_zeros(genes)))
                genes &= genes - 1


@linked_kernel
def vary_numbers(operators: NumberOperators, rows: Floats, matings: Array) -> int:
    """It may overwrite the genes that follow the numbers, so it comes first."""
    for at, mating in enumerate(matings):
        is_sibling = at > 0 and matings[at - 1]["crossover_seed"] == mating["crossover_seed"]
        _cross(operators, rows, mating, is_sibling)
    for mating in matings:
        child, operators.state[0] = rows[mating["child"]], mating["mutation_seed"]
        for gene in range(uint64(operators.reals), uint64(operators.end)):
            _round(operators, child, gene, child[gene], 0.0)
        _mutate(operators, child)
    return 0
