"""One run of the fused kernel, which costs its test orders in place of the Loop."""

import numpy as np

from paretune.core.front import Front
from paretune.optimisers.decomposition.decomposing import Decomposing, solve
from paretune.optimisers.decomposition.genome import SLOTS
from paretune.optimisers.decomposition.journal import Journal
from paretune.optimisers.decomposition.orders import new_order_genome
from paretune.optimisers.loop import Loop
from paretune.problems.ordering.problem import OrderProblem

_JOURNAL = 2048


def search_orders(moead: Decomposing, problem: OrderProblem, loop: Loop, seed: int) -> Front:
    subproblems = moead.subproblems(loop)._replace(axes=(0.0,) * problem.objectives)
    population, schedule = len(subproblems.everyone), moead.schedule(subproblems, seed, SLOTS)
    genome = new_order_genome(problem.graph, population + _JOURNAL * bool(loop.archive), moead)
    orders = genome.orders[:, : problem.size]
    if loop.archive:
        archive, spent = loop.archive, 0
        costs, unread = np.zeros((_JOURNAL, problem.objectives)), np.zeros(1, np.int64)

        def read(count: int) -> None:
            nonlocal spent
            archive.add(np.arange(count) + spent + 1, costs[:count], orders[population:][:count])
            spent += count

        places = np.arange(population, population + _JOURNAL, dtype=np.uint32)
        solve(schedule, subproblems, genome, loop, journal=Journal(places, costs, unread, id(read)))
        read(unread[0])
        return loop.archived()
    solve(schedule, subproblems, genome, loop)
    front = Front.of(subproblems.objectives.T[subproblems.everyone], orders)
    return front._replace(solutions=front.solutions.astype(np.int32))
