"""The held-out comparison of docs/adaptive.md: python -m benchmarks.studies.adaptive [part ...]

Every run's objectives are kept in --out, so the study goes on where it stopped.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import beta

import paretune
from benchmarks.studies import adaptive_players as players
from benchmarks.studies.landscape import show
from paretune.core.digests import derive_seed
from paretune.indicators.progress import performance
from paretune.problems.bbob import FUNCTIONS, BbobProblem
from paretune.rating.standings import standings

TARGETS = {256: 512, 896: 1792}  # adaptive's evaluations, and those of the paper's surrogates
SHORT = 256
PYSAMOO_BUDGET = 96  # It needs many minutes for one run of 256.
EVERY_BASE_ONCE = (10, 18, 25, 31, 36)  # functions that together hold each of the ten base functions
ABLATED = FUNCTIONS[::3]
AS_GOOD = 0.45


class Runs:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def scores(self, name, play, evaluations, functions=FUNCTIONS, at=None):
        """Hypervolume and distance by problem, after the first `at` evaluations."""
        rows = {}
        for problem in map(BbobProblem, functions):
            file = self.folder / f"{name} {evaluations} {problem.name}.npy"
            if not file.exists():
                np.save(file, play(problem, evaluations, derive_seed(1, problem.name, 1)))
            rows[problem.name] = performance(np.load(file)[:at], *problem.corners())
        return pd.DataFrame.from_dict(rows, "index", columns=["hypervolume", "distance"])

    def adaptive(self, at, functions=FUNCTIONS):
        return self.scores("adaptive", players.ours(), max(TARGETS), functions, at)


def paper_surrogates(folder, evaluations):
    """Their scores at the first count in progress.csv that is no less than `evaluations`."""
    if not (folder / "progress.csv").exists():
        keys = {"evaluations": max(TARGETS.values()), "checkpoints": SHORT, "runs": 1, "static": False}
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


def run_part(part, runs, options):
    if part == "targets":
        for own, theirs in TARGETS.items():
            adaptive, opponents = runs.adaptive(own), paper_surrogates(options.baselines, theirs)
            show(f"adaptive at {own}", tournament(adaptive, opponents))
            for fewest in range(64, own + 1, 32):
                if tournament(runs.adaptive(fewest), opponents)["bound"].min() >= AS_GOOD:
                    print(f"\nIt is first as good at {fewest} evaluations.")
                    break
    if part == "ablation":
        opponents = {name: runs.scores(name, play, SHORT, ABLATED) for name, play in players.ABLATION.items()}
        paper = paper_surrogates(options.baselines, SHORT)[f"lr_knn at {SHORT}"]
        show(
            "Ablation", tournament(runs.adaptive(SHORT, ABLATED), opponents | {"lr_knn, better_half": paper})
        )
    if part == "peers":
        for count in TARGETS:
            opponents = {"NSGA-II": runs.scores("nsga2", players.nsga2, max(TARGETS), at=count)}
            show(f"At {count}", tournament(runs.adaptive(count), opponents))
        opponents = {"TPE": runs.scores("tpe", players.tpe, SHORT, EVERY_BASE_ONCE)}
        show(f"At {SHORT}, on five functions", tournament(runs.adaptive(SHORT, EVERY_BASE_ONCE), opponents))
    if part == "pysamoo":
        play = players.pysamoo(options.peer_python)
        peer = runs.scores("pysamoo", play, PYSAMOO_BUDGET, EVERY_BASE_ONCE)
        adaptive = runs.adaptive(PYSAMOO_BUDGET, EVERY_BASE_ONCE)
        show(f"At {PYSAMOO_BUDGET}", tournament(adaptive, {"SSA-NSGA-II": peer}))
        show("By function", adaptive.join(peer.add_suffix(" of SSA-NSGA-II")).reset_index())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["targets", "ablation", "peers"], help="also pysamoo")
    parser.add_argument("--out", type=Path, default=Path("outputs/adaptive"))
    parser.add_argument(
        "--baselines", type=Path, default=Path("outputs/adaptive-baselines"), help="a landscape job's folder"
    )
    parser.add_argument("--peer-python", help="an interpreter that has pysamoo and coco-experiment")
    options = parser.parse_args()
    for part in options.parts:
        run_part(part, Runs(options.out), options)


if __name__ == "__main__":
    main()
