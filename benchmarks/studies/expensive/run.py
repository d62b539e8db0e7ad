"""Play what results.csv lacks: python -m benchmarks.studies.expensive.run PLAYER ... It goes seed by seed."""

import argparse
from itertools import product
from pathlib import Path
from tempfile import gettempdir

import pandas as pd
from filelock import FileLock

from benchmarks.studies.expensive import peers
from benchmarks.studies.expensive.problems import HELD_OUT, PROBLEMS
from benchmarks.studies.expensive.trial import Trial
from paretune.optimisers.optimiser import Optimiser

RESULTS = Path(__file__).with_name("results.csv")
KEY = ["player", "problem", "seed", "budget"]


def ours(**settings):
    def play(trial):
        optimiser = Optimiser.create({"kind": "surrogate_rvea", **settings})
        search = optimiser.new_search(trial.problem, trial.budget, trial.seed)
        while left := trial.budget - sum(len(one.X) for one in trial.seen):
            search.tell(trial.evaluate(search.ask(left)))

    return play


PLAYERS = {
    "paretune": ours(),
    "batches_of_8": ours(batch=8),
    "adaptive": ours(surrogate="adaptive"),
    "botorch": peers.botorch,
    "botorch_tutorial": lambda trial: peers.botorch(trial, 128, 10, 512, 200, 1),
    "gp_sampler": peers.gp_sampler,
    "tpe": peers.tpe,
    "random": peers.random,
}


def read_results():
    return pd.read_csv(RESULTS) if RESULTS.exists() else pd.DataFrame(columns=KEY)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="+", choices=PLAYERS)
    parser.add_argument("--budget", type=int, default=100)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--problems", nargs="+", choices=PROBLEMS, default=HELD_OUT, help="the held-out half")
    options = parser.parse_args()
    for seed, player, name in product(options.seeds, options.players, options.problems):
        key = [player, name, seed, options.budget]
        if key not in read_results()[KEY].to_numpy().tolist():
            PLAYERS[player](trial := Trial(name, options.budget, seed))
            row = pd.DataFrame([dict(zip(KEY, key, strict=True)) | trial.results()])
            with FileLock(Path(gettempdir(), "paretune-expensive.lock")):
                rows = pd.concat([read_results(), row]).sort_values(KEY)
                rows.to_csv(RESULTS, index=False, float_format="%.4g")
            print(*row.round(4).iloc[0], flush=True)


if __name__ == "__main__":
    main()
