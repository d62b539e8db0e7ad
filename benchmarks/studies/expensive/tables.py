"""The tables of docs/adaptive.md, from results.csv: python -m benchmarks.studies.expensive.tables"""

import numpy as np
import pandas as pd

from benchmarks.studies.expensive.problems import HELD_OUT, PROBLEMS
from benchmarks.studies.expensive.run import read_results
from benchmarks.studies.expensive.trial import COUNTS

LEAST = 0.001  # The best known hypervolumes are no more exact than this.


def show(title, table):
    print(f"\n{title}\n", table.to_csv(sep="|", float_format="%.3g"), sep="\n")


def by_problem(results, column, summary="median"):
    """A column for each player. Of two runs with one seed, the longer counts."""
    runs = (
        results.dropna(subset=column)
        .sort_values("budget")
        .groupby(["problem", "player", "seed"])[column]
        .last()
    )
    table = runs.groupby(["problem", "player"]).agg(summary).unstack()
    return table.loc[[name for name in PROBLEMS if name in table.index]]


def ratios(table):
    """Ours over each other's, as geometric means by kind, on the problems that both have."""
    table = table.loc[list(HELD_OUT)]
    best = table[["botorch", "gp_sampler"] if "botorch" in table else ["gp_sampler"]].min(axis=1)
    each = table.assign(best_peer=best).rdiv(table["paretune"], axis=0).drop(columns="paretune")
    groups = [*each.groupby(lambda name: HELD_OUT[name][0], sort=False), ("all", each)]
    return pd.DataFrame({kind: np.exp(np.log(own).mean()) for kind, own in groups}).T


def main():
    results = read_results()
    for count in COUNTS:
        table = by_problem(results, f"at_{count}").clip(lower=LEAST)
        show(f"Median shortfall at {count}", table)
        show(f"Ours over theirs at {count}", ratios(table))
        show(f"Seeds at {count}", by_problem(results, f"at_{count}", "count").agg(["min", "max"]))
    seconds = by_problem(results, "seconds").drop(columns="random")
    show("CPU time of a proposal, ours over theirs", ratios(seconds))
    show("In seconds", seconds.loc[list(HELD_OUT)].agg(["min", "median", "max"]))
    show("Share of evaluations that failed", by_problem(results, "failed").filter(like="failing", axis=0))


if __name__ == "__main__":
    main()
