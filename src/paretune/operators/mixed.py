"""Sampling, crossover and mutation for any mix of variables. Each type gets the operators that suit it.

Genes are a design's columns on their search scales, sorted into reals, whole numbers, categories and
permutations. Reals and whole numbers get SBX and polynomial mutation, and categories get uniform crossover
and a draw among the other levels.
"""

from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.core.variables import Variables
from paretune.kernels.compiled import kernel, step
from paretune.kernels.rng import randint, shuffle, two_randints, uniform
from paretune.kernels.simd import LANES, aligned
from paretune.operators.permutation import insert, order_crossover, partially_mapped
from paretune.operators.real import clip, polynomial_mutation, sbx

_REAL, _WHOLE, _CATEGORY, _PERMUTATION = range(4)
_GROUPS = {"real": _REAL, "integer": _WHOLE, "ordinal": _WHOLE, "categorical": _CATEGORY, "binary": _CATEGORY}


class Variation(NamedTuple):
    """The genes' layout, and the operators' settings."""

    lower: Floats
    upper: Floats
    ends: Array  # of the reals, the whole numbers, the categories, and then of each permutation
    before: Floats  # scratch: the whole numbers before a mutation
    places: Array  # scratch for permutations: a child's places, each parent's, and the second one's order
    marks: Array
    crossover_index: float
    mutation_index: float
    gene_rate: float  # the probability that a gene outside permutations mutates
    move_rate: float  # the probability of one move in each permutation
    uses_ox: bool
    uses_insertion: bool


class Genotype:
    """The map between designs and genes."""

    def __init__(self, variables: Variables) -> None:
        self._variables = variables
        groups = np.array([_GROUPS.get(kind, _PERMUTATION) for kind in variables.types.tolist()])
        groups[variables.is_log] = _REAL  # A whole number's logarithm is rounded only as a design.
        self._order = np.argsort(groups, kind="stable")
        self._columns = np.argsort(self._order)
        self._sizes = [columns.stop - columns.start for columns in variables.permutations]
        self._ends = np.cumsum([*np.bincount(groups, minlength=4)[:3], *self._sizes])
        self.lower, self.upper = variables.search_lower[self._order], variables.search_upper[self._order]
        self.outside_permutations = int(self._ends[_CATEGORY])

    def designs(self, genes: Floats) -> Floats:
        return genes if self._variables.are_plain else self._variables.from_search(genes[:, self._columns])

    def variation(
        self,
        crossover_index: float,
        mutation_index: float,
        gene_rate: float,
        move_rate: float = 1.0,
        uses_ox: bool = True,
        uses_insertion: bool = True,
    ) -> Variation:
        longest = -(-max([1, *self._sizes]) // LANES) * LANES
        scratch = np.zeros(len(self.lower)), aligned((4, longest), np.uint32), np.zeros(longest, np.int64)
        rates = map(float, (crossover_index, mutation_index, gene_rate, move_rate))
        return Variation(self.lower, self.upper, self._ends, *scratch, *rates, uses_ox, uses_insertion)  # type: ignore[arg-type, call-arg]


@step
def _round(variation: Variation, genes: Floats, end: int) -> None:
    for gene in range(variation.ends[_REAL], end):
        genes[gene] = np.rint(min(max(genes[gene], variation.lower[gene] + 0.5), variation.upper[gene] - 0.5))


@step
def _to_places(order: Floats, places: Array) -> None:
    for item in range(len(order), len(places)):
        places[item] = 0
    for position in range(len(order)):
        places[int(order[position])] = position


@step
def _to_order(places: Array, order: Floats) -> None:
    for item in range(len(order)):
        order[places[item]] = item


@step
def sample(state: Array, variation: Variation, genes: Floats) -> None:
    """Fill `genes` at random."""
    ends = variation.ends
    for gene in range(ends[_CATEGORY]):
        genes[gene] = variation.lower[gene] + uniform(state) * (variation.upper[gene] - variation.lower[gene])
    _round(variation, genes, ends[_CATEGORY])
    for block in range(_PERMUTATION, len(ends)):
        order = genes[ends[block - 1] : ends[block]]
        for item in range(len(order)):
            order[item] = item
        shuffle(state, order)


@step
def _cross_orders(state: Array, variation: Variation, order: Floats, donor: Floats) -> None:
    places = variation.places
    _to_places(order, places[1])
    _to_places(donor, places[2])
    for position in range(len(donor)):
        places[3, position] = donor[position]
    one_cut, other_cut = two_randints(state, len(order))
    low, high = min(one_cut, other_cut), max(one_cut, other_cut)
    if variation.uses_ox:
        order_crossover(places[0], places[1], places[3, : len(order)], low, high)
    else:
        partially_mapped(places[0], places[1], places[2], places[3], low, high, variation.marks)
    _to_order(places[0], order)


@step
def crossover(state: Array, variation: Variation, child: Floats, other: Floats) -> None:
    """Turn a copy of a parent into its child with a copy of the `other`, which is spoilt."""
    ends = variation.ends
    sbx(state, child[: ends[_WHOLE]], other[: ends[_WHOLE]], variation.crossover_index)
    clip(child[: ends[_WHOLE]], variation.lower, variation.upper)
    _round(variation, child, ends[_WHOLE])
    for gene in range(ends[_WHOLE], ends[_CATEGORY]):
        child[gene] = other[gene] if uniform(state) < 0.5 else child[gene]
    for block in range(_PERMUTATION, len(ends)):
        _cross_orders(
            state, variation, child[ends[block - 1] : ends[block]], other[ends[block - 1] : ends[block]]
        )


@step
def mutate(state: Array, variation: Variation, genes: Floats) -> None:
    ends, lower, upper = variation.ends, variation.lower, variation.upper
    for gene in range(ends[_REAL], ends[_WHOLE]):
        variation.before[gene] = genes[gene]
    polynomial_mutation(
        state, genes[: ends[_WHOLE]], lower, upper, variation.gene_rate, variation.mutation_index
    )
    for gene in range(ends[_REAL], ends[_WHOLE]):
        shift = genes[gene] - variation.before[gene]
        if shift != 0 and -1 < shift < 1:  # Rounding would mostly undo it.
            genes[gene] = variation.before[gene] + (1.0 if shift > 0 else -1.0)
    _round(variation, genes, ends[_WHOLE])
    for gene in range(ends[_WHOLE], ends[_CATEGORY]):
        levels = int(upper[gene] - lower[gene])
        if levels > 1 and uniform(state) < variation.gene_rate:
            genes[gene] = (int(genes[gene]) + 1 + randint(state, levels - 1)) % levels
    for block in range(_PERMUTATION, len(ends)):
        if uniform(state) < variation.move_rate:
            order = genes[ends[block - 1] : ends[block]]
            source, target = two_randints(state, len(order))
            if variation.uses_insertion:
                _to_places(order, variation.places[0])
                insert(variation.places[0], int(order[source]), target)
                _to_order(variation.places[0], order)
            else:
                order[source], order[target] = order[target], order[source]


@kernel(allocates=False)
def sample_rows(state: Array, variation: Variation, genes: Floats) -> None:
    for row in genes:
        sample(state, variation, row)


@kernel(allocates=False)
def cross_rows(state: Array, variation: Variation, children: Floats, others: Floats) -> None:
    for row in range(len(children)):
        crossover(state, variation, children[row], others[row])


@kernel(allocates=False)
def mutate_rows(state: Array, variation: Variation, genes: Floats) -> None:
    for row in genes:
        mutate(state, variation, row)
