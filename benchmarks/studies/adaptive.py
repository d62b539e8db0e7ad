"""`adaptive` against the paper's surrogates, for docs/surrogates.md: python -m benchmarks.studies.adaptive

Every run's objectives are kept in --out, so the study goes on where it stopped.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import beta

import paretune
from benchmarks.studies.landscape import show
from paretune.core.digests import derive_seed
from paretune.indicators.progress import performance
from paretune.optimisers.optimiser import Optimiser
from paretune.problems.bbob import FUNCTIONS, BbobProblem
from paretune.rating.standings import standings

TARGETS = {256: 512, 896: 1792}  # adaptive's evaluations, and those of the paper's surrogates


def play(problem, evaluations, seed):
    search = Optimiser.create({"kind": "surrogate_rvea", "surrogate": "adaptive"}).new_search(
        problem, evaluations, seed
    )
    while len(search.archive) < evaluations:
        search.tell(problem.evaluate_batch(search.propose(1)))
    return search.archive.targets()


def scores(folder, evaluations):
    """Hypervolume and distance by problem, after so many evaluations."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = {}
    for problem in map(BbobProblem, FUNCTIONS):
        if not (file := folder / f"{problem.name}.npy").exists():
            np.save(file, play(problem, max(TARGETS), derive_seed(1, problem.name, 1)))
        rows[problem.name] = performance(np.load(file)[:evaluations], *problem.corners())
    return pd.DataFrame.from_dict(rows, "index", columns=["hypervolume", "distance"])


def paper_surrogates(folder, evaluations):
    """Their scores at the first count in progress.csv that is no less than `evaluations`."""
    if not (folder / "progress.csv").exists():
        keys = {"evaluations": max(TARGETS.values()), "checkpoints": min(TARGETS), "runs": 1, "static": False}
        paretune.landscape(experiment="paper_landscape", out=folder, **keys)
    progress = pd.read_csv(folder / "progress.csv", index_col="problem")
    count = progress["evaluations"][progress["evaluations"] >= evaluations].min()
    by_surrogate = progress[progress["evaluations"] == count].groupby("surrogate")
    return {f"{name} at {count}": rows[["hypervolume", "distance"]] for name, rows in by_surrogate}


def tournament(adaptive, opponents):
    """One game per function, on hypervolume or else distance. The bound is Clopper and Pearson's."""
    scores = {name: own.loc[adaptive.index] for name, own in ({"adaptive": adaptive} | opponents).items()}
    losses = np.transpose([own["distance"] - own["hypervolume"] for own in scores.values()])
    result = standings(list(scores), losses[:, :, None, None])
    table = result.leaderboard[["player", "rating"]].round().set_index("player")
    table["median hypervolume"] = {name: own["hypervolume"].median() for name, own in scores.items()}
    table["median distance"] = {name: own["distance"].median() for name, own in scores.items()}
    pairs = result.pairs.query("player == 'adaptive'").set_index("opponent")
    wins = pairs["win_share"] * len(adaptive)
    bounds = pd.Series(np.nan_to_num(beta.ppf(0.025, wins, len(adaptive) - wins + 1)), wins.index)
    return table.assign(share=pairs["win_share"], bound=bounds, verdict=pairs["verdict"]).reset_index()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("outputs/adaptive"))
    parser.add_argument(
        "--baselines", type=Path, default=Path("outputs/adaptive-baselines"), help="a landscape job's folder"
    )
    options = parser.parse_args()
    for own, theirs in TARGETS.items():
        show(
            f"adaptive at {own}",
            tournament(scores(options.out, own), paper_surrogates(options.baselines, theirs)),
        )


if __name__ == "__main__":
    main()
