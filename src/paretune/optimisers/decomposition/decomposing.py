"""The keys of decomposition, and one run of it."""

from typing import Annotated, Literal

import numpy as np

from paretune.core.front import Front
from paretune.core.settings import key
from paretune.operators.mating import MATING
from paretune.operators.population import MOST_MEMBERS
from paretune.operators.selection import Mating, Neighbours
from paretune.optimisers.decomposition.genes import GeneGenome
from paretune.optimisers.decomposition.genome import SLOTS, Lookahead
from paretune.optimisers.decomposition.journal import Journal
from paretune.optimisers.decomposition.search import NEVER, Genome, Schedule, evolve, new_schedule
from paretune.optimisers.decomposition.subproblems import Subproblems, decompose
from paretune.optimisers.evolution.evolutionary import Evolutionary
from paretune.optimisers.loop import Loop


def solve(
    schedule: Schedule, subproblems: Subproblems, genome: Genome, loop: Loop, journal: Journal | None = None
) -> None:
    """Spend the loop's budget, and note the population's front at its checkpoints."""

    def stop(spent: int) -> None:
        members = subproblems.everyone[:spent]
        feasible = members[subproblems.violations[members] <= 0]
        loop.noted[spent] = Front.of(subproblems.objectives.T[feasible]).objectives

    stopping = schedule._replace(stops=np.array([*loop.stops, NEVER]), stop=id(stop))
    evolve(stopping, subproblems, genome, loop.budget, journal)


class Decomposing(Evolutionary):
    neighbours: Neighbours = 20
    mating: Mating = 0.9
    replacements: Annotated[int, key("most members that one child replaces", ge=1, le=MOST_MEMBERS)] = 2
    scalarising: Annotated[
        Literal["tchebycheff", "weighted_sum", "pbi"], key("tchebycheff, weighted_sum or pbi")
    ] = "tchebycheff"
    penalty: Annotated[float, key("pbi's price for distance from the weight's direction", ge=0)] = 5.0
    normalise: Annotated[bool, key("divide each objective by its range in the population")] = False

    def subproblems(self, loop: Loop) -> Subproblems:
        """A population beyond the budget is cut to it, which makes the run a random search."""
        population = min(self.population, loop.budget)
        return decompose(population, loop.problem.objectives, self.neighbours, self.scalarising, self.penalty)

    def schedule(self, subproblems: Subproblems, seed: int, slots: int) -> Schedule:
        return new_schedule(
            subproblems, seed, self.mating, self.crossover, self.replacements, self.normalise, slots
        )

    def solve_subproblems(self, loop: Loop, seed: int) -> Front:
        subproblems = self.subproblems(loop)
        population = len(subproblems.everyone)
        batch = min(self.n_offsprings or 1, population)
        evaluations = self.evaluations_in(loop, max(batch, SLOTS))
        slots = max(SLOTS, 2 ** (batch - 1).bit_length())
        if batch > 1 or evaluations.evaluator.native[0]:
            lookahead = Lookahead(slots, batch, waits=False, breeds_again=False)
        else:
            lookahead = Lookahead(slots, SLOTS, waits=True, breeds_again=True)
        schedule, genotype = self.schedule(subproblems, seed, slots), evaluations.genotype
        rows = evaluations.new_rows(slots + population)
        rows[slots:, : genotype.size] = genotype.genes(self.first_designs(loop.problem, population, seed))
        genome = GeneGenome(
            rows, lookahead, self.breeder(genotype), evaluations.evaluator, np.zeros(1, MATING)
        )
        if evaluations.has_archive:  # That is then noted in place of the population.
            evolve(schedule, subproblems, genome, loop.budget, None)
        else:
            solve(schedule, subproblems, genome, loop)
        return evaluations.front(rows[slots:])
