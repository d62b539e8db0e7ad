"""python -m benchmarks.studies.design FOLDER: a designed algorithm against the five defaults.

It is tuned on every other problem of a suite. On the rest, it gets half of the defaults' evaluations.
"""

import sys
from pathlib import Path

import paretune
from paretune.problems.catalogue import SETS, Catalogue

DEFAULTS = ("nsga2", "nsga3", "sms_emoa", "rvea", "moead")
BUDGET, RUNS = 3000, 15


def suites():
    """The problems, and the defaults' evaluations."""
    yield "benchmarks", [*SETS["zdt"], *SETS["dtlz"], *SETS["wfg"]], 25_000
    engineering = Catalogue(Path, False, False).resolve("jmetal:re", {})
    yield "re", [f"jmetal:{problem.name}" for problem in engineering], 5000


def fronts_of(optimiser, problems, evaluations):
    optimiser = paretune.Optimiser.create(optimiser)
    return {
        problem.name: [optimiser.run(problem, evaluations, seed).objectives for seed in range(RUNS)]
        for problem in problems
    }


def main(folder):
    designs = {}
    for suite, names, evaluations in suites():
        keys = {"optimiser": "moea", "tuner": "race", "budget": BUDGET, "store": folder / "store"}
        tuned = paretune.tune(names[::2], evaluations // 2, 5, out=folder / suite, **keys)
        print(f"\n{suite}: {tuned.finding}\n")
        designs[f"designed on {suite}"] = tuned.optimiser
        unseen = list(map(paretune.make_problem, names[1::2]))
        known = {
            problem.name: found.front.objectives for problem in unseen if (found := problem.known_front())
        }
        defaults = {name: fronts_of(name, unseen, evaluations) for name in DEFAULTS}
        for name, design in designs.items():
            standings = paretune.tournament(
                defaults | {name: fronts_of(design, unseen, evaluations // 2)}, reference=known
            )
            print(
                standings.leaderboard, standings.pairs[standings.pairs.player == name], sep="\n", flush=True
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
