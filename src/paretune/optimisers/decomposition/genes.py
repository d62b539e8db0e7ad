"""Genes of any type as a genome, for any problem."""

from typing import NamedTuple

import numpy as np
from numba import uint64

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import implements, step
from paretune.kernels.rng import randint
from paretune.operators.genotype import copy_row
from paretune.operators.variation import Breeder, vary
from paretune.optimisers.decomposition.genome import (
    Lookahead,
    breed,
    choose_further_parents,
    evaluate,
    keep,
    lookahead_of,
    parents_of,
    place_first,
)
from paretune.optimisers.evolution.evaluator import Evaluator, evaluate_rows


class GeneGenome(NamedTuple):
    rows: Floats  # the slots, and then the members, which start with the first designs
    lookahead: Lookahead
    breeder: Breeder
    evaluator: Evaluator
    mating: Array  # scratch for one


@implements(lookahead_of, GeneGenome)
def _lookahead_of(genome: GeneGenome) -> Lookahead:
    return genome.lookahead


@implements(place_first, GeneGenome)
def _place_first(genome: GeneGenome, slot: int, member: int, state: Array) -> None:
    copy_row(genome.rows[genome.lookahead.slots + member], genome.rows[slot])


@step
def _another(turn: np.void, pool: Array, state: Array) -> int:
    """A member that is no parent yet, if a few draws find one."""
    for _ in range(8):
        member = pool[randint(state, len(pool))]
        if member != turn["first"] and member != turn["second"] and member != turn["third"]:
            break
    return member


@implements(choose_further_parents, GeneGenome)
def _choose_further_parents(genome: GeneGenome, turn: np.void, pool: Array, state: Array) -> None:
    """Differential evolution varies the subproblem's own member, by the difference of the two drawn."""
    turn["third"] = turn["fourth"] = turn["first"]
    if genome.breeder.parents > 2:
        turn["first"] = turn["subproblem"]
    if genome.breeder.parents > 3:
        turn["fourth"] = _another(turn, pool, state)


@implements(parents_of, GeneGenome)
def _parents_of(genome: GeneGenome, turn: np.void) -> tuple[int, ...]:
    return turn["first"], turn["second"], turn["third"], turn["fourth"]


@implements(breed, GeneGenome)
def _breed(genome: GeneGenome, slot: int, turn: np.void, state: Array) -> None:
    mating, first = genome.mating[0], genome.lookahead.slots
    mating["child"], mating["is_crossed"] = slot, turn["is_crossed"]
    mating["first"], mating["second"] = first + turn["first"], first + turn["second"]
    mating["third"], mating["fourth"] = first + turn["third"], first + turn["fourth"]
    mating["crossover_seed"], mating["mutation_seed"] = (
        turn["seed"],
        turn["seed"] ^ uint64(0x5555555555555555),
    )
    vary(genome.breeder, genome.rows, genome.mating)


@implements(evaluate, GeneGenome)
def _evaluate(genome: GeneGenome, slots: Array, objectives: Floats, violations: Floats) -> None:
    evaluate_rows(genome.evaluator, genome.rows, slots)
    for slot in slots:
        values = genome.rows[slot][genome.evaluator.violation_at :]
        violations[slot] = values[0]
        for objective in range(len(objectives)):
            objectives[objective, slot] = values[objective + 1]


@implements(keep, GeneGenome)
def _keep(genome: GeneGenome, slot: int, members: Array) -> None:
    for member in members:
        copy_row(genome.rows[slot], genome.rows[genome.lookahead.slots + member])
