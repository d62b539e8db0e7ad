"""python -m benchmarks.studies.algorithms FOLDER: each named algorithm against pymoo's, in our tournament.

pymoo's fronts are kept in the folder, so that the study resumes.
"""

import sys
from pathlib import Path

import numpy as np

from paretune import make_problem, tournament
from tests.optimisers import peers

POPULATION, EVALUATIONS, RUNS = 50, 5000, 11


def problems_by_kind():
    def named(*names):
        return [make_problem(name) for name in names]

    return {
        "real": named("zdt1", "zdt2", "zdt3", "zdt6", "dtlz1", "dtlz2", "dtlz7", "wfg4", "wfg9"),
        "binary": [peers.knapsack(100, 1), peers.leading_and_trailing(40)],
        "permutation": [peers.tour(30, 1), peers.schedule(30, 1)],
        "constrained": named("bnh", "osy", "tnk", "c2dtlz2"),
    }


def theirs(folder, name, problem):
    if not (file := folder / f"{name}-{problem.name}.npz").exists():
        np.savez(
            file, *(peers.pymoos_front(name, problem, POPULATION, EVALUATIONS, seed) for seed in range(RUNS))
        )
    return list(np.load(file).values())


def ours(name, problem):
    optimiser = peers.with_pymoos_settings(name, problem, POPULATION)
    return [optimiser.run(problem, EVALUATIONS, seed).objectives for seed in range(RUNS)]


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    kinds = problems_by_kind()
    print(f"| Our win share | {' | '.join(kinds)} |\n{'|---' * (1 + len(kinds))}|")
    for name in peers.ALGORITHMS:
        cells = []
        for problems in kinds.values():
            fronts = {
                "ours": {problem.name: ours(name, problem) for problem in problems},
                "pymoo": {problem.name: theirs(folder, name, problem) for problem in problems},
            }
            result = tournament(fronts).between("ours", "pymoo")
            cells.append(f"{result.win_share:.2f}, {result.verdict}")
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
