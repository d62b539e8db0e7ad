"""The one generational loop: select, vary, evaluate and survive. Its parts are linked in at run time."""

import math
from typing import NamedTuple

import numpy as np

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import kernel, step
from paretune.kernels.linking import call
from paretune.kernels.rng import new_state, random_bits
from paretune.kernels.simd import DOUBLES, broadcast, less_bits, load_at, padded, store_at
from paretune.kernels.simd_maths import absolute, multiply_add, sum_of_lanes
from paretune.operators.genotype import Genotype
from paretune.operators.mating import MATING
from paretune.operators.population import Population, new_population
from paretune.operators.selection import Selection, Selector, gather_deck, select_parents
from paretune.operators.survival import Judge, Survival
from paretune.operators.survivals.pool import forget
from paretune.operators.variation import Breeder, Variation, draw_variation, vary
from paretune.optimisers.evolution.evaluator import Evaluator, evaluate_rows

_TRIES_FOR_NEW = 30  # A small space may have nothing new left.


class Generations(NamedTuple):
    population: Population
    selector: Selector
    breeder: Breeder
    judge: Judge
    keep: int
    matings: Array  # one for each child of a generation
    hash_weights: Floats  # of the genes; none if duplicates are welcome
    hashes: Floats  # by row, and then by place in `members`


def new_generations(
    rows: Floats,
    genotype: Genotype,
    objectives: int,
    parts: tuple[Selection, Variation, Survival],
    keep: int,
    offspring: int,
    eliminates_duplicates: bool,
    seed: int,
) -> Generations:
    """`rows` starts with the first population, and has room for it or `keep` members, and the offspring."""
    (selection, variation, survival), state = parts, new_state(seed)
    population = new_population(rows, genotype.violation_at, objectives)
    weights = np.zeros(genotype.violation_at * eliminates_duplicates)
    if eliminates_duplicates:
        widths = np.where(genotype.upper > genotype.lower, genotype.upper - genotype.lower, np.inf)
        weights[: genotype.size] = np.random.default_rng(0).uniform(1, 2, genotype.size) / widths
    return Generations(
        population,
        selection.selector(population, state),
        variation.breeder(genotype),
        survival.judge(population, keep, state),
        keep,
        np.zeros(offspring, MATING),
        weights,
        np.zeros((2, padded(len(rows)) + DOUBLES)),
    )


def restart(run: Generations, seed: int) -> None:
    """Make it as it was when new, but for the contents of its rows."""
    run.selector.state[:], run.population.members[:] = new_state(seed), np.arange(len(run.population.members))
    forget(run.judge.pool)


@step
def _hash(run: Generations, row: int) -> float:
    """A random projection of the genes. Two that differ by no more than rounding count as equal."""
    genes, total = run.population.rows[row], broadcast(0.0)
    for start in range(0, len(run.hash_weights), DOUBLES):
        total = multiply_add(load_at(genes, start), load_at(run.hash_weights, start), total)
    run.hashes[0, row] = sum_of_lanes(total)
    return run.hashes[0, row]


@step
def _admit_new(run: Generations, size: int, end: int) -> int:
    """Move the children up to `end` that are new next to the first `size` members, and count all those."""
    members, hashes = run.population.members, run.hashes[1]
    for child in range(size, end):
        value, equal = _hash(run, members[child]), 0
        store_at(hashes, size, broadcast(math.inf))
        for block in range(0, size, DOUBLES):
            equal |= less_bits(absolute(load_at(hashes, block) - value), 1e-300)
        if not equal:
            members[size], members[child], hashes[size], size = members[child], members[size], value, size + 1
    return size


@step
def _mate(run: Generations, size: int, start: int, end: int) -> None:
    """Fill the rows of the members from `start` to `end` with children of the first `size`."""
    matings, state = run.matings[: end - start], run.selector.state
    for child, mating in enumerate(matings):
        if child % 2 and run.breeder.parents == 2:
            sibling = matings[child - 1]
            mating["first"], mating["second"] = sibling["second"], sibling["first"]
            mating["is_crossed"], mating["crossover_seed"] = sibling["is_crossed"], sibling["crossover_seed"]
            mating["mutation_seed"] = random_bits(state)
        else:
            select_parents(run.selector, run.population, size, run.breeder.parents, mating)
            draw_variation(state, run.breeder, mating)
        mating["child"] = run.population.members[start + child]
    vary(run.breeder, run.population.rows, matings)


@step
def _breed(run: Generations, size: int) -> None:
    gather_deck(run.selector, run.population, size)
    for member in range(size if len(run.hash_weights) else 0):
        run.hashes[1, member] = run.hashes[0, run.population.members[member]]
    start, end, tries = size, size + len(run.matings), 0
    while start < end and tries < _TRIES_FOR_NEW:
        _mate(run, size, start, end)
        start, tries = _admit_new(run, start, end) if len(run.hash_weights) else end, tries + 1


@step
def _typical_violation(population: Population, size: int) -> float:
    """The geometric mean among the infeasible members that succeeded."""
    total, count = 0.0, 0
    for row in population.members[:size]:
        violation = population.rows[row, population.violation_at]
        if 0 < violation < math.inf:
            total, count = total + math.log(violation), count + 1
    return math.exp(total / count) if count else 0.0


@kernel(allocates=False)
def evolve(
    run: Generations, evaluator: Evaluator, size: int, is_evaluated: bool, children: int, lenient_until: float
) -> int:
    """Evolve the first `size` rows until so many children are evaluated, and count the last survivors.

    Until the share `lenient_until` of them, a shrinking violation still counts as feasible.
    """
    population, (pool, rule), spent = run.population, run.judge, 0
    start, count, tolerance = size if is_evaluated else 0, size, 0.0
    for row in range(size if len(run.hash_weights) else 0):
        _hash(run, row)
    while True:
        evaluate_rows(evaluator, population.rows, population.members[start:count])
        if not spent and lenient_until:
            tolerance = _typical_violation(population, size)
        progress = spent / max(children, 1)
        allowed = tolerance * (1 - progress / lenient_until) ** 2 if progress < lenient_until else 0.0
        size = call(rule, (population, pool, count, run.keep, progress, allowed))
        if spent == children:
            return size
        _breed(run, size)
        start, count = size, size + min(len(run.matings), children - spent)
        spent += count - start
