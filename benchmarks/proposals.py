"""What the default expensive search takes to propose a point."""

import numpy as np

from benchmarks.harness import Row, cpu_seconds
from paretune import make_problem
from paretune.optimisers.optimiser import Optimiser

EVALUATIONS, PROPOSALS = 1000, 24


def search_after(problem, points):
    search = Optimiser.create("surrogate_rvea").new_search(problem, 0, 1)
    search.begin_with(problem.evaluate_batch(points))
    return search


def measure():
    for objectives in (2, 3, 4):
        problem = make_problem("dtlz2", dimension=20, objectives=objectives)
        points = np.random.default_rng(1).random((EVALUATIONS, 20))
        # As in a run, they close in on the front.
        points[:, objectives - 1 :] += (0.5 - points[:, objectives - 1 :]) * np.linspace(0, 0.9, EVALUATIONS)[
            :, None
        ]
        search_after(problem, points[:20]).propose(1)
        search, case = (
            search_after(problem, points),
            f"{objectives} objectives, 20 variables, 1000 evaluations",
        )

        def go_on(search=search, problem=problem):
            for _ in range(PROPOSALS):
                search.tell(problem.evaluate_batch(search.propose(1)))

        first = cpu_seconds(lambda search=search: search.propose(1), repeats=1)[0]
        yield Row(f"{case}: the first proposal, as in AskTell", first, 0.2, "the target")
        yield Row(
            f"{case}: a proposal in a run", cpu_seconds(go_on, repeats=1)[0] / PROPOSALS, 0.2, "the target"
        )
