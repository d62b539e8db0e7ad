"""Genes of any type as a genome, for any problem that is evaluated in Python."""

import math
from typing import NamedTuple

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import implements, step
from paretune.kernels.intrinsics import call_python
from paretune.operators import mixed
from paretune.optimisers.decomposition.genome import evaluate, inherit, keep, mutate, randomise, recombine


class GeneGenome(NamedTuple):
    members: Floats  # [member, gene]
    children: Floats  # [slot, gene]
    mate: Floats  # a copy of the second parent, which crossover spoils
    variation: mixed.Variation
    evaluator: int  # the `id` of a Python function that fills a number of rows of `answers`
    questions: Floats  # genes to evaluate
    answers: Floats  # the objectives of each, then its violation


@step
def _copy(source: Floats, target: Floats) -> None:
    for variable in range(len(source)):
        target[variable] = source[variable]


@implements(randomise, GeneGenome)
def _randomise(genome: GeneGenome, slot: int, state: Array) -> None:
    mixed.sample(state, genome.variation, genome.children[slot])


@implements(inherit, GeneGenome)
def _inherit(genome: GeneGenome, slot: int, parent: int) -> None:
    _copy(genome.members[parent], genome.children[slot])


@implements(recombine, GeneGenome)
def _recombine(genome: GeneGenome, slot: int, first: int, second: int, state: Array) -> None:
    _copy(genome.members[first], genome.children[slot])
    _copy(genome.members[second], genome.mate)
    mixed.crossover(state, genome.variation, genome.children[slot], genome.mate)


@implements(mutate, GeneGenome)
def _mutate(genome: GeneGenome, slot: int, state: Array) -> None:
    mixed.mutate(state, genome.variation, genome.children[slot])


@implements(evaluate, GeneGenome)
def _evaluate(genome: GeneGenome, slots: Array, objectives: Floats, violations: Floats) -> None:
    for row, slot in enumerate(slots):
        _copy(genome.children[slot], genome.questions[row])
    call_python(genome.evaluator, len(slots))
    for row, slot in enumerate(slots):
        _copy(genome.answers[row, :-1], objectives[:, slot])
        violations[slot] = max(genome.answers[row, -1], 0.0)
        for value in genome.answers[row]:
            if not math.isfinite(value):
                violations[slot] = math.inf


@implements(keep, GeneGenome)
def _keep(genome: GeneGenome, slot: int, members: Array) -> None:
    for member in members:
        _copy(genome.children[slot], genome.members[member])
