"""The default against `adaptive` on bbob-biobj: python -m benchmarks.studies.expensive.bbob [FUNCTION ...]"""

import sys

import pandas as pd

from benchmarks.studies.expensive.tables import show
from paretune.indicators.progress import performance
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.bbob import FUNCTIONS, BbobProblem

EVALUATIONS = 256


def play(function, surrogate):
    problem = BbobProblem(function)
    front = Optimiser.create({"kind": "surrogate_rvea", "surrogate": surrogate}).run(problem, EVALUATIONS, 1)
    hypervolume, distance = performance(front.objectives, *problem.corners())
    return hypervolume - distance


def main():
    functions = list(map(int, sys.argv[1:])) or FUNCTIONS
    table = pd.DataFrame(
        {name: {one: play(one, name) for one in functions} for name in ("gaussian_process", "adaptive")}
    )
    show("Hypervolume, or else the distance below 0", pd.concat([table, table.agg(["median"])]))
    print("The default wins", (table["gaussian_process"] > table["adaptive"]).sum(), "of", len(table))


if __name__ == "__main__":
    main()
