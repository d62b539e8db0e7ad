"""Crossover and mutation of bits and categories."""

from typing import NamedTuple

import numpy as np
from numba import uint64

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import linked_kernel, step
from paretune.kernels.intrinsics import trailing_zeros
from paretune.kernels.rng import randint, random_bits, scrambled, two_randints, uniform
from paretune.operators.mutation_rate import GENES_AT_ONCE, Rate, mutated_genes

CROSSOVERS = ("uniform", "one_point", "two_point")
_UNIFORM, _ONE_POINT, _TWO_POINT = range(3)


class CategoryOperators(NamedTuple):
    levels: Array  # of each of these genes
    state: Array
    start: int
    crossover: int
    rate: Rate


@step
def _cross(operators: CategoryOperators, child: Floats, mate: Floats) -> None:
    state, size = operators.state, len(child)
    if operators.crossover == _UNIFORM or size == 1:
        coins = uint64(0)
        for gene in range(size):
            coins = coins >> uint64(1) if gene % 64 else random_bits(state)
            child[gene] = mate[gene] if coins & uint64(1) else child[gene]
        return
    if operators.crossover == _TWO_POINT and size > 2:
        one_cut, other_cut = two_randints(state, size - 1)
    else:
        one_cut, other_cut = randint(state, size - 1), size - 1
    for gene in range(min(one_cut, other_cut) + 1, max(one_cut, other_cut) + 1):
        child[gene] = mate[gene]


@step
def _mutate(operators: CategoryOperators, child: Floats) -> None:
    """A gene takes one of its other levels, which flips a bit."""
    for start in range(0, len(child), GENES_AT_ONCE):
        genes = mutated_genes(operators.state, operators.rate, len(child) - start)
        while genes:
            gene, genes = start + trailing_zeros(genes), genes & (genes - 1)
            levels = operators.levels[gene]
            child[gene] = (np.int64(child[gene]) + 1 + randint(operators.state, levels - 1)) % levels


@linked_kernel
def vary_categories(operators: CategoryOperators, rows: Floats, matings: Array) -> int:
    state, start, end = operators.state, operators.start, operators.start + len(operators.levels)
    for mating in matings:
        child, parent = rows[mating["child"]][start:end], rows[mating["first"]][start:end]
        for gene in range(len(child)):
            child[gene] = parent[gene]
        if mating["is_crossed"]:
            state[0] = scrambled(mating["crossover_seed"])  # The numbers have used the seed itself.
            _cross(operators, child, rows[mating["second"]][start:end])
        state[0] = mating["mutation_seed"]
        if uniform(state) < operators.rate[0]:
            state[0] = scrambled(mating["mutation_seed"])
            _mutate(operators, child)
    return 0
