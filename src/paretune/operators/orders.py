"""Crossover and mutation of the permutations among a child's genes."""

from typing import NamedTuple

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import linked_kernel, step
from paretune.kernels.rng import scrambled, two_randints, uniform
from paretune.operators.permutation import insert, order_crossover, partially_mapped

CROSSOVERS = ("pmx", "ox", "lox")
MUTATIONS = ("swap", "insertion", "inversion")
_PMX, _OX, _LOX = range(3)
_SWAP, _INSERTION, _INVERSION = range(3)


class OrderOperators(NamedTuple):
    starts: Array  # of each permutation, and then the end of the last
    places: Array  # scratch: a child's places, each parent's, and the second one's order
    marks: Array
    state: Array
    crossover: int
    mutation: int
    rate: float  # the probability of one move in each permutation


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
def _cross(operators: OrderOperators, order: Floats, donor: Floats) -> None:
    places = operators.places
    _to_places(order, places[1])
    _to_places(donor, places[2])
    for position in range(len(donor)):
        places[3, position] = donor[position]
    one_cut, other_cut = two_randints(operators.state, len(order))
    low, high = min(one_cut, other_cut), max(one_cut, other_cut)
    if operators.crossover == _PMX:
        partially_mapped(places[0], places[1], places[2], places[3], low, high, operators.marks)
    else:
        order_crossover(places[0], places[1], places[3, : len(order)], low, high, operators.crossover == _LOX)
    _to_order(places[0], order)


@step
def _move(operators: OrderOperators, order: Floats) -> None:
    source, target = two_randints(operators.state, len(order))
    if operators.mutation == _INSERTION:
        _to_places(order, operators.places[0])
        insert(operators.places[0], int(order[source]), target)
        _to_order(operators.places[0], order)
        return
    low, high = min(source, target), max(source, target)
    for offset in range(1 if operators.mutation == _SWAP else (high - low + 1) // 2):
        order[low + offset], order[high - offset] = order[high - offset], order[low + offset]


@linked_kernel
def vary_orders(operators: OrderOperators, rows: Floats, matings: Array) -> int:
    state, starts = operators.state, operators.starts
    for mating in matings:
        child, parent, mate = rows[mating["child"]], rows[mating["first"]], rows[mating["second"]]
        for gene in range(starts[0], starts[-1]):
            child[gene] = parent[gene]
        state[0] = scrambled(~mating["crossover_seed"])  # The other genes have their own streams.
        for block in range(len(starts) - 1 if mating["is_crossed"] else 0):
            _cross(
                operators, child[starts[block] : starts[block + 1]], mate[starts[block] : starts[block + 1]]
            )
        state[0] = scrambled(~mating["mutation_seed"])
        for block in range(len(starts) - 1):
            if uniform(state) < operators.rate:
                _move(operators, child[starts[block] : starts[block + 1]])
    return 0
